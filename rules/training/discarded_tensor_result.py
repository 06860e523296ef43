"""The result of an out-of-place tensor operation is thrown away.

`x.to(device)`, `x.clamp(0, 1)` and `torch.clamp(x, 0, 1)` return a new tensor and leave `x` as it
was. As a statement of its own, such a call does nothing. The slip is easy because a Module's
`.to()` does work in place.

The same goes for a layer: in `forward`, `self.dropout(x)` on its own drops nothing.

Methods that other objects have too, such as `.to`, `.cuda`, `.reshape`, `.view` and `.detach`,
count only on a value that is known to be a tensor, or that is used as one and is a loader's item,
an argument of `forward` or a model's output.

Quiet: `inplace=True`, `copy=False` and `out=`; the body of a `try` or of `raises`, where the call
is a probe; the last line of a notebook cell, which is displayed; reductions and products, which
have no in-place form to be confused with; an operation that could not have changed anything, such
as `detach` of a tensor with no graph.

It is a warning where the call may have had nothing to do: `view_as` and `reshape_as`; a cast or a
move that a later one overrules; a move of a buffer or an argument of `forward` to another
argument's device. So is a layer's result in a package of tests.

Assign the result, or call the in-place method, whose name ends in an underscore.

Reported in huggingface/transformers#35162.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.layers.batches import PER_BATCH, runs_per_batch
from mlint.domains.layers.effects import pure_layers_run_by
from mlint.domains.layers.fixtures import is_in_test_package
from mlint.domains.layers.tensors import (
    is_batch_data,
    is_there_already,
    moves_with_model,
    needs_no_gradient,
)
from mlint.facts import layers, torch_api
from mlint.facts.names import table
from mlint.toolkit import (
    UNTYPED,
    Binding,
    Class,
    Construct,
    Discards,
    Fix,
    Has,
    Report,
    Result,
    Scope,
    Under,
    argument,
    bindings_of,
    called,
    can_follow,
    constant,
    cst,
    dotted,
    has_unpacking,
    infer,
    is_displayed,
    is_module,
    is_probe,
    is_tensor,
    last_word,
    method,
    method_name,
    number,
    parent,
    prepend,
    query,
    quote,
    receiver,
    rule,
    scope_of,
    span_of,
    types_of,
    uses_of,
)

_ALSO_ON_OTHERS = table("add expand log subtract t type")  # sets, loggers and the like
_SITE = Discards(torch_api.TRANSFORMS, torch_api.ACTIVATIONS)
_SITE_OF_LAYERS = Has(Construct.DISCARDED_APPLICATION) & Under(PER_BATCH)


@rule("ML501", "discarded-tensor-result", on=_SITE | _SITE_OF_LAYERS, fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    for statement in scope.all(cst.Expr):
        call = statement.value
        if not isinstance(call, cst.Call):
            continue
        tensor, is_fixable, name = _unchanged_tensor(call), True, _name(call)
        doubt = _doubt(call) if tensor else ""
        if not tensor and runs_per_batch(scope) and (applied := pure_layers_run_by(call)):
            tensor, name = call.args[0].value, quote(call.func).strip("`")
            is_fixable = all(each.operation in layers.ALTERING_LAYERS for each in applied)
            doubt = ", which matters outside tests" if is_in_test_package(call) else ""
        if not tensor or _may_write(call) or is_probe(call) or _changes_nothing(call):
            continue
        if not is_displayed(statement):
            yield Report(
                call,
                f"`{name}` does not change {quote(tensor)}, and its result is lost{doubt}",
                "assign the result",
                fix=_assignment(call, tensor) if is_fixable else None,
                level="warning" if doubt else None,
            )


def _doubt(call: cst.Call) -> str:
    name, subject = method_name(call), receiver(call)
    if name in ("view_as", "reshape_as") and not isinstance(subject, cst.Call):
        return ", which matters if the shapes differ"
    if _is_cast(call) and any(_casts_later(each, call) for each in scope_of(call).calls):
        return ", which matters until it is cast again"
    if _is_move(call) and isinstance(subject, cst.Name) and _is_only_moved_later(subject):
        return ", which matters until it is moved again"
    target = call.args[0].value if name == "to" and len(call.args) == 1 else None
    if isinstance(target, cst.Attribute) and target.attr.value == "device":
        is_of_input = dotted(target.value) in {each.name for each in scope_of(call).parameters[1:]}
        if is_of_input and subject and moves_with_model(subject):
            return ", which matters if the devices differ"
    return ""


def _is_cast(call: cst.Call) -> bool:
    if method_name(call) != "to":
        return method_name(call) in ("bfloat16", "double", "float", "half")
    given = last_word(call.args[0].value) if len(call.args) == 1 else ""
    return "float" in given or given == "dtype"


def _is_move(call: cst.Call) -> bool:
    return method_name(call) in ("to", "cpu", "cuda") and not _is_cast(call)


def _is_only_moved_later(name: cst.Name) -> bool:
    reads = [each for binding in bindings_of(name) for each in uses_of(binding) if each is not name]
    kept = (each for each in scope_of(name).calls if not isinstance(parent(each), cst.Expr))
    moved = {receiver(each) for each in kept if _is_move(each)}
    later = [each for each in reads if can_follow(each, name)]
    return bool(later) and moved.issuperset(later)


def _casts_later(other: cst.Call, call: cst.Call) -> bool:
    """Whether `other` casts the same variable, and keeps the result."""
    name = dotted(receiver(call))
    if not name or not _is_cast(other) or dotted(receiver(other)) != name:
        return False
    return isinstance(parent(other), cst.Assign) and can_follow(other, call, same_pass=True)


def _name(call: cst.Call) -> str:
    """With an import's alias undone."""
    return called(call).rpartition(".")[2] or last_word(call.func)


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


def _root(node: cst.BaseExpression) -> cst.BaseExpression:
    """The `x` of `x.detach().cpu()`."""
    while isinstance(node, cst.Call) and _is_link(method_name(node)):
        node = receiver(node) or node
    return node


def _is_link(name: str) -> bool:
    return name.removesuffix("_") in torch_api.TENSOR_METHODS


def _is_tensor_method(call: cst.Call) -> bool:
    name, subject = method_name(call), receiver(call)
    if name not in torch_api.TRANSFORMS or not subject or (name == "type" and not call.args):
        return False
    if is_tensor(subject) or (name not in _ALSO_ON_OTHERS and is_batch_data(_root(subject))):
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
        return _name(call) in torch_api.TAKES_INPLACE
    inplace = argument(call, None, "inplace")
    return bool(
        (inplace and constant(inplace) is not False)
        or argument(call, None, "out")
        or argument(call, None, "copy")
    )


def _changes_nothing(call: cst.Call) -> bool:
    name, subject = method_name(call), receiver(call)
    if not subject or name not in ("detach", "to", "cuda"):
        return False
    values = infer(subject)
    if name == "detach":
        return isinstance(subject, cst.Name | cst.Attribute) and needs_no_gradient(values)
    return not isinstance(subject, cst.Call) and all(
        isinstance(each, Result) and _is_placing(each) and is_there_already(call, each.node)
        for each in values
    )


def _is_placing(result: Result) -> bool:
    return result.operation in (".to", ".cuda") or torch_api.is_factory(result.operation)


def _assignment(call: cst.Call, tensor: cst.BaseExpression) -> Fix | None:
    """Only where rebinding the name is what carries the new value on."""
    if not dotted(tensor) or torch_api.PARAMETER in types_of(tensor):
        return None
    if isinstance(tensor, cst.Name):
        bindings, scope = bindings_of(tensor), scope_of(tensor)
        if not bindings or any(b.step.scope is not scope for b in bindings):
            return None
        if max(map(_last_use, bindings)) <= span_of(call).end_line:
            return None
    elif isinstance(tensor, cst.Attribute) and not _can_be_set(tensor, _name(call)):
        return None
    edit = prepend(call, f"{dotted(tensor)} = ")
    return Fix(f"Assign the result to `{dotted(tensor)}`", (edit,), safe=False)


@query()
def _last_use(binding: Binding) -> int:
    return max((span_of(use).line for use in uses_of(binding)), default=0)


def _can_be_set(tensor: cst.Attribute, operation: str) -> bool:
    name = tensor.attr.value
    if name in torch_api.TENSOR_ATTRIBUTES:
        # A gradient must stay like its tensor, and what needs one cannot hold whole numbers.
        refused = torch_api.TO_WHOLE_NUMBERS | (
            torch_api.MOVES | torch_api.RESHAPES if name == "grad" else set()
        )
        return name in ("data", "grad") and operation not in refused and is_tensor(tensor)
    classes = [each for each in types_of(tensor.value) if isinstance(each, Class)]
    is_fixed = any(
        method(cls, name) or (name in cls.fields and not is_module(cls)) for cls in classes
    )
    return is_tensor(tensor) and not is_fixed
