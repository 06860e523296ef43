"""The result of an out-of-place tensor operation is thrown away.

`x.to(device)`, `x.clamp(0, 1)` and `torch.clamp(x, 0, 1)` return a new tensor and leave `x` as it
was. As a statement of its own, such a call does nothing. The slip is easy because a Module's
`.to()` does work in place.

Methods that other objects have too, such as `.to`, `.cuda`, `.reshape`, `.view` and `.detach`,
count only on a value that is known to be a tensor. Quiet: `inplace=True`, `copy=False` and `out=`;
the body of a `try` or of `raises`, where the call is a probe; the last line of a notebook cell,
which is displayed; reductions and products, which have no in-place form to be confused with.

Assign the result, or call the in-place method, whose name ends in an underscore.

Reported in huggingface/transformers#35162.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlint.domains.training.updates import spelled_name
from mlint.facts import torch_api
from mlint.toolkit import (
    UNTYPED,
    Discards,
    Fix,
    Report,
    Scope,
    ancestors,
    argument,
    bindings_of,
    called,
    constant,
    cst,
    dotted,
    enclosing_tries,
    has_unpacking,
    is_tensor,
    method_name,
    number,
    parent,
    prepend,
    quote,
    receiver,
    rule,
    scope_of,
    span_of,
    types_of,
    uses_of,
)

_EXPECTS_FAILURE = re.compile(r"(?i)raises|warns|^assert|^suppress$")
_CELL_MARK = re.compile(r"# ?(%%|In\[)")


@rule(
    "ML501",
    "discarded-tensor-result",
    on=Discards(torch_api.TRANSFORMS, torch_api.ACTIVATIONS),
    fixes="unsafe",
)
def check(scope: Scope) -> Iterator[Report]:
    for statement in scope.all(cst.Expr):
        call = statement.value
        if not isinstance(call, cst.Call) or not (tensor := _unchanged_tensor(call)):
            continue
        if _may_write(call) or _is_probe(call) or _is_displayed(statement):
            continue
        yield Report(
            call,
            f"`{spelled_name(call)}` does not change {quote(tensor)}, and its result is lost",
            "assign the result",
            fix=_assignment(statement, tensor),
        )


def _unchanged_tensor(call: cst.Call) -> cst.BaseExpression | None:
    """The variable, attribute or item that `call` looks as if it changed."""
    package, _, name = called(call).rpartition(".")
    if package == "torch.nn.functional":
        subject = argument(call, 0, "input") if name in torch_api.ACTIVATIONS else None
    elif package == "torch":
        subject = argument(call, 0, "input") if name in torch_api.TRANSFORMS else None
    else:
        subject = receiver(call) if _is_tensor_method(call) else None
    while isinstance(subject, cst.Call) and _is_link(method_name(subject)):
        if method_name(subject).endswith("_") and method_name(call) in torch_api.MOVES:
            return None  # The statement has done its work, and the cast is only idle.
        subject = receiver(subject)
    return subject if isinstance(subject, cst.Name | cst.Attribute | cst.Subscript) else None


def _is_link(name: str) -> bool:
    return name.removesuffix("_") in torch_api.TENSOR_METHODS


def _is_tensor_method(call: cst.Call) -> bool:
    name, subject = method_name(call), receiver(call)
    if name not in torch_api.TRANSFORMS or not subject or (name == "type" and not call.args):
        return False
    if is_tensor(subject):
        return True
    # A function of another library has a qualified name; a name that nothing binds has a `?`.
    is_foreign = called(call) and not called(call).startswith("?")
    return name in torch_api.ONLY_ON_TENSORS and not is_foreign and types_of(subject) == UNTYPED


def _may_write(call: cst.Call) -> bool:
    if has_unpacking(call) and called(call).startswith("torch."):
        return True
    if called(call).startswith("torch.nn.functional.") and any(
        not given.keyword and number(given.value) is None for given in call.args[1:]
    ):
        return spelled_name(call) in torch_api.TAKES_INPLACE
    inplace = argument(call, None, "inplace")
    return bool(
        (inplace and constant(inplace) is not False)
        or argument(call, None, "out")
        or argument(call, None, "copy")
    )


def _is_probe(call: cst.Call) -> bool:
    if any(statement.handlers for statement in enclosing_tries(call)):
        return True
    items = (
        i.item for outer in ancestors(call) if isinstance(outer, cst.With) for i in outer.items
    )
    return any(isinstance(i, cst.Call) and _EXPECTS_FAILURE.search(spelled_name(i)) for i in items)


def _is_displayed(statement: cst.Expr) -> bool:
    """Whether it can be the last line of a cell. A notebook's cells end in a blank line."""
    line, outline = parent(statement), scope_of(statement).outline
    if not line or not isinstance(parent(line), cst.Module):
        return False
    for text in outline.lines[span_of(statement).end_line :]:
        if _CELL_MARK.match(text) or (not text.strip() and outline.path.endswith(".ipynb")):
            return True
        if text.strip() and not text.startswith("#"):
            break
    return False


def _assignment(statement: cst.Expr, tensor: cst.BaseExpression) -> Fix | None:
    """Only where rebinding the name is what carries the new value on."""
    if not dotted(tensor) or torch_api.PARAMETER in types_of(tensor):
        return None
    if isinstance(tensor, cst.Name):
        bindings, scope = bindings_of(tensor), scope_of(tensor)
        if not bindings or any(b.step.scope is not scope for b in bindings):
            return None
        line = span_of(statement).end_line
        if not any(span_of(use).line > line for b in bindings for use in uses_of(b)):
            return None
    elif isinstance(tensor, cst.Attribute):
        is_view = tensor.attr.value in torch_api.TENSOR_ATTRIBUTES - {"data", "grad"}
        if is_view or not is_tensor(tensor):
            return None
    edit = prepend(statement.value, f"{dotted(tensor)} = ")
    return Fix(f"Assign the result to `{dotted(tensor)}`", (edit,), safe=False)
