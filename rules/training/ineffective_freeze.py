"""An assignment that was meant to freeze weights only sets an unused attribute.

`requires_grad` belongs to tensors. On a Module, `layer.requires_grad = False` makes a new attribute
that nothing reads, and the weights go on training. So does a misspelling on a tensor, such as
`require_grad`, and so does assigning to the method `requires_grad_`.

Quiet: Parameters and other tensors; `self.requires_grad = option`, and any such attribute that the
file reads back; a Module whose parameters the same function also sets properly; a misspelt
`True` on a new Parameter, which is trained anyway.

Call `requires_grad_(False)`, which Modules and tensors both have.

Reported in CSCYQJ/MICCAI23-ProtoContra-SFDA#18.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlint.facts.torch_api import REQUIRES_GRAD_SLIPS
from mlint.toolkit import (
    UNTYPED,
    Class,
    Edit,
    Fix,
    Kind,
    Report,
    Scope,
    Sets,
    Span,
    Store,
    append,
    attribute_reads,
    bindings_of,
    called,
    constant,
    cst,
    dotted,
    is_self,
    is_tensor,
    kind_of,
    method_name,
    origins,
    outer_span,
    owner_of,
    parent,
    project_classes,
    query,
    quote,
    receiver,
    rule,
    scope_of,
    self_attribute,
    span_of,
    types_of,
    walk,
)


@rule("ML505", "ineffective-freeze", on=Sets("requires_grad", REQUIRES_GRAD_SLIPS), fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    for store in scope.stores:
        target = store.target
        if not isinstance(target, cst.Attribute) or not (problem := _problem(target, store.value)):
            continue
        if dotted(target.value) not in _properly_set(scope):
            yield Report(
                target,
                f"{problem}, so this does not change what is trained",
                "call `requires_grad_(...)`",
                fix=_as_call(target, store),
            )


def _problem(target: cst.Attribute, value: cst.BaseExpression) -> str:
    name, subject = target.attr.value, target.value
    if name != "requires_grad" and name not in REQUIRES_GRAD_SLIPS:
        return ""
    if is_self(subject) and (constant(value) is not False or _is_read(target)):
        return ""
    if name == "requires_grad":
        is_module = _is_module(subject) and not _has_own_setting(subject)
        return f"{quote(subject)} is a Module, which ignores `requires_grad`" if is_module else ""
    is_torch = is_tensor(subject) or _is_module(subject)
    if not is_torch and (types_of(subject) != UNTYPED or not isinstance(constant(value), bool)):
        return ""
    if name == "requires_grad_":
        return f"the method `requires_grad_` of {quote(subject)} is overwritten, not called"
    if _is_read(target) or (constant(value) is True and _is_trained_anyway(subject)):
        return ""
    return f"`{name}` is not `requires_grad`, and torch never reads it"


def _is_trained_anyway(node: cst.BaseExpression) -> bool:
    """Whether this function has made it as a Parameter that needs gradients."""
    stored = [s.value for s in scope_of(node).stores if dotted(s.target) == dotted(node)]
    return all(
        isinstance(made, cst.Call) and called(made) == "torch.nn.Parameter" and len(made.args) == 1
        for value in stored or [node]
        for made in origins(value)
    )


def _is_module(node: cst.BaseExpression) -> bool:
    """Or something that is called or put in a mode, which no tensor can be."""
    if types_of(node) != UNTYPED or not dotted(node):
        return kind_of(node) is Kind.MODULE
    scope, name = scope_of(node), self_attribute(node)
    cls = owner_of(scope)
    uses = attribute_reads(cls, name) if cls and name else _spellings(scope).get(dotted(node), ())
    return any(_is_used_as_module(use) for use in uses if _is_same_value(use, node))


def _is_used_as_module(use: cst.CSTNode) -> bool:
    outer = parent(use)
    if isinstance(outer, cst.Attribute):
        return outer.attr.value in ("eval", "train", "parameters", "load_state_dict")
    return isinstance(outer, cst.Call)


def _is_same_value(use: cst.CSTNode, node: cst.BaseExpression) -> bool:
    are_names = isinstance(use, cst.Name) and isinstance(node, cst.Name)
    return not are_names or bindings_of(use) == bindings_of(node)  # type: ignore[arg-type]


@query()
def _spellings(scope: Scope) -> dict[str | None, list[cst.CSTNode]]:
    found: dict[str | None, list[cst.CSTNode]] = {}
    for node in (*scope.all(cst.Name), *scope.all(cst.Attribute)):
        if _is_used_as_module(node):
            found.setdefault(dotted(node), []).append(node)
    return found


def _is_read(target: cst.Attribute) -> bool:
    """Whether the attribute is the project's own setting."""
    scope, name = scope_of(target), target.attr.value
    if name == "requires_grad":
        cls = owner_of(scope)
        return bool(cls and attribute_reads(cls, name))
    reads = rf"^[^#\n]*(\.{name}\b(?!\s*=[^=])|attr\(.*['\"]{name}['\"])"
    return name != "requires_grad_" and bool(re.search(reads, scope.outline.text, re.MULTILINE))


def _has_own_setting(node: cst.BaseExpression) -> bool:
    classes = [c for cls in types_of(node) if isinstance(cls, Class) for c in project_classes(cls)]
    return any(
        "requires_grad" in cls.members or attribute_reads(cls, "requires_grad") for cls in classes
    )


@query()
def _properly_set(scope: Scope) -> frozenset[str]:
    """What gets `requires_grad_()`, or a loop that sets `requires_grad` on its parameters."""
    subjects = [receiver(call) for call in scope.calls if method_name(call) == "requires_grad_"]
    for store in scope.stores:
        target = store.target
        if isinstance(target, cst.Attribute) and target.attr.value == "requires_grad":
            subjects += [target.value] if is_tensor(target.value) else []
    names = (subject for subject in subjects if isinstance(subject, cst.Name))
    loops = [
        b.value for name in names for b in bindings_of(name) if b.kind == "element" and b.value
    ]
    calls = (node for each in loops for node in walk(each) if isinstance(node, cst.Call))
    subjects += [receiver(call) for call in calls if method_name(call).endswith("parameters")]
    return frozenset(filter(None, map(dotted, subjects)))


def _as_call(target: cst.Attribute, store: Store) -> Fix | None:
    statement = parent(store.value)
    if not isinstance(statement, cst.Assign) or len(statement.targets) > 1 or store.path:
        return None
    if target.lpar or (not kind_of(target.value) and not _is_module(target.value)):
        return None
    name, value = span_of(target), outer_span(store.value)
    gap = Span(name.end_line, name.end_column - len(target.attr.value), value.line, value.column)
    edits = (Edit(gap, "requires_grad_("), append(store.value, ")"))
    return Fix("Call `requires_grad_`", edits, safe=False)
