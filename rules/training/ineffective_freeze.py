"""An assignment that was meant to freeze weights only sets an unused attribute.

`requires_grad` belongs to tensors. On a Module, `layer.requires_grad = False` makes a new attribute
that nothing reads, and the weights go on training. So does a misspelling on a tensor, such as
`require_grad`, and so does assigning to the method `requires_grad_`. On `weight.data`, or on an
item of `state_dict()`, it changes only a detached view. Setting it to True is a warning, since most
weights are trained anyway. So is freezing a child that its Module never uses.

Quiet: Parameters and other tensors; `self.requires_grad = option`, and any such attribute that the
file reads back; a Module whose parameters the same function also sets properly; a misspelling that
asks for what the tensor has already.

Call `requires_grad_(False)`, which Modules and tensors both have.

Reported in CSCYQJ/MICCAI23-ProtoContra-SFDA#18.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.layers.registration import is_in_constructor, is_used
from mlint.domains.layers.state import is_frozen, is_parameter
from mlint.domains.layers.tensors import is_module_by_use, needs_no_gradient
from mlint.facts.names import table
from mlint.facts.torch_api import REQUIRES_GRAD_SLIPS
from mlint.toolkit import (
    UNKNOWN,
    UNTYPED,
    Class,
    Edit,
    Fix,
    Instance,
    Kind,
    Outline,
    Report,
    Scope,
    Sets,
    Span,
    Store,
    append,
    argument,
    attribute_reads,
    before,
    bindings_of,
    called,
    constant,
    constants,
    cst,
    dotted,
    infer,
    is_self,
    is_target,
    is_tensor,
    kind_of,
    laid_out,
    last_word,
    method_name,
    outer_span,
    owner_of,
    parent,
    project_classes,
    query,
    quote,
    receiver,
    rule,
    scope_of,
    scopes_with,
    self_attribute,
    span_of,
    string,
    types_of,
    walk,
)

_FLOAT_LEAVES = table("empty eye ones rand randn zeros FloatTensor Tensor", "torch.")
_INTO_A_MAPPING = table("[] .items .values")


@rule("ML505", "ineffective-freeze", on=Sets("requires_grad", REQUIRES_GRAD_SLIPS), fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    for store in scope.stores:
        target = store.target
        if not isinstance(target, cst.Attribute) or not (problem := _problem(target, store.value)):
            continue
        if dotted(target.value) in _properly_set(scope) and not _is_detached_view(target.value):
            continue
        doubt = _doubt(target.value, store.value)
        yield Report(
            target,
            f"{problem}, so this does not change what is trained{doubt}",
            "set it on the Parameter itself"
            if _is_detached_view(target.value)
            else "call `requires_grad_(...)`",
            fix=_as_call(target, store),
            level="warning" if doubt else "error",
        )


def _doubt(subject: cst.BaseExpression, wanted: cst.BaseExpression) -> str:
    if constant(wanted) is True and not _is_untrained(subject):
        return ", which matters if it was frozen"
    scope = scope_of(subject)
    cls = owner_of(scope)
    # An inherited `forward` may use it out of sight.
    is_in_sight = cls and "forward" in cls.members and is_in_constructor(scope)
    if is_in_sight and isinstance(subject, cst.Attribute) and self_attribute(subject):
        return "" if is_used(subject) else ", which matters once something uses it"
    return ""


def _problem(target: cst.Attribute, value: cst.BaseExpression) -> str:
    name, subject = target.attr.value, target.value
    if name != "requires_grad" and name not in REQUIRES_GRAD_SLIPS:
        return ""
    wanted = constant(value)
    if is_self(subject) and (wanted is not False or _is_read(target)):
        return ""
    if name == "requires_grad":
        if wanted is False and _is_detached_view(subject):
            return f"{quote(subject)} is a detached view of the Parameter"
        is_module = is_module_by_use(subject) and not _has_own_setting(subject)
        return f"{quote(subject)} is a Module, which ignores `requires_grad`" if is_module else ""
    is_torch = is_tensor(subject) or is_module_by_use(subject)
    if not is_torch and (types_of(subject) != UNTYPED or not isinstance(wanted, bool)):
        return ""
    if wanted is False and _is_untrained(subject):
        return ""
    if name == "requires_grad_":
        return f"the method `requires_grad_` of {quote(subject)} is overwritten, not called"
    if _is_read(target) or (wanted is True and _is_trained(subject)):
        return ""
    return f"`{name}` is not `requires_grad`, and torch never reads it"


def _is_detached_view(node: cst.BaseExpression) -> bool:
    if isinstance(node, cst.Attribute) and node.attr.value == "data":
        return kind_of(node.value) is Kind.PARAMETER or last_word(node.value) in ("weight", "bias")
    wholes = before(infer(node), _INTO_A_MAPPING)
    return wholes.all_made_by([".state_dict"]) and not any(
        getattr(getattr(each, "node", None), "args", ()) for each in wholes
    )


def _is_trained(node: cst.BaseExpression) -> bool:
    values = infer(node)
    return all(isinstance(v, Instance) and is_parameter(v) and not is_frozen(v) for v in values)


def _is_untrained(node: cst.BaseExpression) -> bool:
    values = infer(node)
    frozen = (isinstance(v, Instance) and is_parameter(v) and is_frozen(v) for v in values)
    return all(frozen) or needs_no_gradient(values)


def _is_read(target: cst.Attribute) -> bool:
    """Whether the attribute is the project's own setting."""
    scope, name = scope_of(target), target.attr.value
    if name == "requires_grad":
        cls = owner_of(scope)
        return bool(cls and attribute_reads(cls, name))
    if name == "requires_grad_":
        return False
    lookups = (
        string(argument(call, 1))
        for function in ("getattr", "hasattr")
        for each in scopes_with(scope.outline, function)
        for call in each.calls
        if called(call) == function
    )
    return bool(_reads(scope.outline, name)) or name in lookups


@query(start=())
def _reads(outline: Outline, name: str) -> tuple[cst.Attribute, ...]:
    found = (
        node for scope in scopes_with(outline, name) for node in scope.attributes.get(name, ())
    )
    return tuple(node for node in found if not is_target(node))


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
    subject = target.value
    if laid_out(target).lpar or _is_detached_view(subject) or not _takes_the_call(subject):
        return None
    # torch takes nothing but a bool, and the attribute will no longer be there to read.
    if any(each is not UNKNOWN and not isinstance(each, bool) for each in constants(store.value)):
        return None
    reads = _reads(scope_of(target).outline, target.attr.value)
    if any(
        last_word(each.value) == last_word(subject) and not isinstance(parent(each), cst.Call)
        for each in reads
    ):
        return None
    name, value = span_of(target), outer_span(store.value)
    gap = Span(name.end_line, name.end_column - len(target.attr.value), value.line, value.column)
    edits = (Edit(gap, "requires_grad_("), append(store.value, ")"))
    return Fix("Call `requires_grad_`", edits, safe=False)


def _takes_the_call(node: cst.BaseExpression) -> bool:
    """A tensor that is computed from others refuses it, and so does one of whole numbers."""
    if kind_of(node) is not Kind.TENSOR:
        return kind_of(node) is Kind.PARAMETER or is_module_by_use(node)
    return infer(node).all_made_by(_FLOAT_LEAVES) and not any(
        each.invocation and each.invocation.operand(None, "dtype")
        for each in infer(node).made_by(_FLOAT_LEAVES)
    )
