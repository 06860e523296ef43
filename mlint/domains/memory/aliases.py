"""Whose memory a tensor or an array lies in: a view of `infer`, with each function taken ALONE."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from mlint.domains.memory.arrays import (
    is_array,
    is_declared_array,
    is_out_of_reach,
    is_unsure_frame,
    may_have_dtype,
)
from mlint.domains.memory.operations import (
    ARRAY,
    TENSOR,
    Form,
    View,
    conversion,
    index_sharing,
    is_set,
    is_sure_to_copy,
    view_of,
)
from mlint.domains.memory.owners import Alias, Owner, own_memory, part_of_another
from mlint.facts import sharing as facts
from mlint.facts.sharing import Sharing
from mlint.facts.torch_api import TENSOR as TENSOR_TYPE
from mlint.facts.torch_api import result_type
from mlint.semantic.definitions import function_of
from mlint.semantic.flow import Binding
from mlint.semantic.memo import query, remembered
from mlint.semantic.scopes import Scope, body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Function
from mlint.values.annotations import named_types
from mlint.values.containers import entries, first_entries
from mlint.values.frames import bound_operand, runs_of
from mlint.values.inference import infer
from mlint.values.keys import subscript_key
from mlint.values.kinds import is_tensor
from mlint.values.model import (
    ALONE,
    SHALLOW,
    Argument,
    At,
    Constant,
    Container,
    Frame,
    Instance,
    Operand,
    Outside,
    Part,
    Result,
    Unknown,
    Value,
)
from mlint.values.names import origins, self_attribute

Aliases = tuple[Alias, ...]

_MAX_ALIASES = 24
# What these give lies in the object that they are called on.
_FETCHES = (".get", ".values", ".items", ".parameters", ".buffers", ".state_dict")


def aliases(node: cst.BaseExpression, form: Form) -> list[Alias]:
    """The memory that `node` can lie in, taking it to be a tensor or an array as `form` says."""
    found = _of_operand(At(node, ALONE), form)
    return _seen_from(node, form, found) if found else []


def bridged(node: cst.BaseExpression, form: Form) -> list[Alias]:
    """The aliases of `node` that have crossed between NumPy and torch."""
    return [alias for alias in aliases(node, form) if alias.bridge]


def held_aliases(node: cst.BaseExpression, form: Form) -> list[Alias]:
    """Those of what it holds, if it is a container."""
    containers = [each for each in infer(node, ALONE) if isinstance(each, Container)]
    held = [alias for each in containers for alias in _held(each, form, each.node is node)]
    return _seen_from(node, form, held) if held else []


def _seen_from(node: cst.BaseExpression, form: Form, found: Iterable[Alias]) -> list[Alias]:
    home = scope_of(node).outermost
    return [
        each
        for alias in found
        if not (form is TENSOR and alias.bridge and _is_said_to_be_array(alias.bridge))
        for each in _traced_to(home, alias)
    ]


def _traced_to(home: Scope, alias: Alias) -> list[Alias]:
    """A context forgets a long way through helpers. Within one file, it can be gone back."""
    helper = alias.parameter.step.scope.outermost if alias.parameter else home
    if helper is home or not alias.parameter:
        return [alias]
    if helper.outline is not home.outline or not alias.bridge or alias.is_guess:
        return []
    given = _given_by(home, alias.parameter, alias.original_form)
    return [
        each._replace(bridge=alias.bridge, is_certain=False, is_cast=alias.is_cast, is_whole=False)
        for each in sorted(given, key=lambda each: each.root.rank)
    ]


@query(start=frozenset())
def _given_by(home: Scope, parameter: Binding, form: Form) -> frozenset[Alias]:
    """What `home` is given, and hands on to this parameter through any number of helpers."""
    found: set[Alias] = set()
    for given, _ in arguments_for(parameter):
        for alias in _of_operand(At(given, ALONE), form):
            if alias.parameter and alias.parameter.step.scope.outermost is home:
                found.add(Alias(alias.owner, Argument(alias.parameter), alias.parameter))
            elif alias.parameter:
                found |= _given_by(home, alias.parameter, form)
    return frozenset(found)


def arguments_for(parameter: Binding) -> Iterator[tuple[cst.BaseExpression, cst.Call]]:
    """What each call in its own file passes for it."""
    function = function_of(parameter.step.scope)
    if function and isinstance(parameter.target, cst.Param):
        for frame in runs_of(function, None):
            given = bound_operand(parameter.target, frame)
            if isinstance(given, At) and frame.invocation:
                yield given.node, frame.invocation.call


@query(start=False)
def _is_said_to_be_array(bridge: Result) -> bool:
    """By the annotation of a helper that returns it."""
    context = bridge.context
    while isinstance(context, Frame) and context.invocation:
        body = body_of(context.code) if isinstance(context.code, Function) else None
        declared = getattr(body.node, "returns", None) if body else None
        if declared and named_types(declared.annotation) == {"numpy.ndarray"}:
            return True
        context = context.invocation.context
    return False


@query(start=())
def _held(value: Value, form: Form, is_new: bool) -> Aliases:
    """One that `is_new` has had nothing put in yet."""
    if not isinstance(value, Container):
        return ()
    found: list[Alias] = []
    for entry in first_entries(value) if is_new else entries(value):
        found += _of_operand(entry.operand, form)
        found += (alias for inner in infer(entry.operand) for alias in _held(inner, form, is_new))
    return _limited(found)


def _of_operand(operand: Operand, form: Form) -> Aliases:
    values = infer(operand)
    if len(values) == 1:
        found = _of_value(values[0], form)
    else:
        found = _limited([alias for value in values for alias in _of_value(value, form)])
    return tuple(_in_part(found)) if found and _is_picked(operand) else found


def _is_picked(operand: Operand) -> bool:
    """Whether it is one of several items, so that each evaluation may give another."""
    return isinstance(operand, At) and _is_item(operand.node)


@remembered
def _is_item(node: cst.BaseExpression) -> bool:
    return any(
        (isinstance(each, Binding) and each.kind == "element")
        or (isinstance(each, cst.Subscript) and not isinstance(subscript_key(each, SHALLOW), str))
        for each in origins(node)
    )


def _limited(found: Iterable[Alias]) -> Aliases:
    ranked = list(dict.fromkeys(found))
    if len(ranked) > 1:
        ranked.sort(key=lambda alias: (not alias.bridge, alias.owner))
    return tuple(ranked[:_MAX_ALIASES])


def _in_part(found: Iterable[Alias]) -> list[Alias]:
    return [alias._replace(is_whole=False) for alias in found]


@query(start=())
def _of_value(value: Value, form: Form) -> Aliases:
    if isinstance(value, Argument):
        return (Alias(Owner.BORROWED, value, parameter=value.binding),)
    if isinstance(value, Part):
        return _limited(_attribute(value, form) if value.attribute else _item(value, form))
    if isinstance(value, Result):
        return _limited(_result(value, form))
    return (own_memory(value),) if isinstance(value, Instance) and value.invocation else ()


def _attribute(part: Part, form: Form) -> list[Alias]:
    views = facts.TENSOR_ATTRIBUTES if form is TENSOR else facts.ARRAY_ATTRIBUTES
    if self_attribute(part.node):
        return [Alias(Owner.BORROWED, part)]
    wholes = _of_value(part.whole, form)
    if part.attribute in views:
        return [a._replace(is_frame=a.is_frame or part.attribute == "values") for a in wholes]
    if not wholes:
        return [Alias(Owner.UNKNOWN, part)]
    return [part_of_another(part, whole) for whole in wholes if not whole.bridge]


def _item(part: Part, form: Form) -> list[Alias]:
    if isinstance(part.whole, Container | Constant | Instance) or _is_batch(part):
        return [Alias(Owner.UNKNOWN, part, is_whole=False)]
    if sharing := index_sharing(part.node):
        wholes = _of_value(part.whole, form) or [Alias(Owner.UNKNOWN, part)]
        return _in_part(alias.through(sharing) for alias in wholes)
    return [Alias(Owner.PRIVATE if is_sure_to_copy(part.node) else Owner.UNKNOWN, part)]


def _is_batch(part: Part) -> bool:
    """A loader collates each batch anew."""
    whole = part.whole
    name = whole.binding.name if isinstance(whole, Argument) else getattr(whole, "attribute", "")
    return "loader" in name.lower() and not isinstance(part.node, cst.Subscript)


def _result(result: Result, form: Form) -> Iterable[Alias]:
    name, subject = result.operation, result.subject
    if form is TENSOR and (view := conversion(result)):
        return [] if is_out_of_reach(result) else _converted(result, view)
    if subject is None:
        return [own_memory(result)]
    if isinstance(result.node, cst.AugAssign):
        return _of_operand(subject, form)
    if name in _FETCHES:
        return _in_part(_of_operand(subject, form))
    if form is ARRAY and name == ".numpy":
        return [alias._replace(bridge=result) for alias in _of_operand(subject, TENSOR)]
    if not (view := view_of(result, form)):
        return [own_memory(result)]
    found = _of_operand(view.source, form)
    if name in facts.TENSOR_READERS and _is_seen_as_tensor(view.source):
        found = tuple(alias._replace(bridge=result) for alias in _of_operand(view.source, TENSOR))
    elif name == ".to_numpy":
        found = tuple(alias._replace(is_frame=True) for alias in found)
    elif name == ".requires_grad_" or is_set(result, "requires_grad"):
        found = tuple(alias._replace(is_leaf=True) for alias in found)
    return _through(view, found) or [own_memory(result)]


def _is_seen_as_tensor(operand: Operand) -> bool:
    return bool(infer(operand).made_by((".cpu", ".detach"))) or is_tensor(operand)


def _through(view: View, found: Iterable[Alias]) -> list[Alias]:
    """A cast to another dtype than the memory is known to have is a copy."""
    if not view.dtype:
        return [alias.through(view.sharing) for alias in found]
    return [
        alias.through(view.sharing)._replace(dtype=view.dtype)
        for alias in found
        if alias.dtype in ("", view.dtype)
        if not alias.array or may_have_dtype(alias.array, view.dtype)
    ]


def _unread(value: Value, bridge: Result) -> Aliases:
    """`from_numpy` takes only arrays, so what cannot be worked out is one."""
    is_unread = isinstance(value, Unknown) or (isinstance(value, Outside) and "." in value.name)
    return (
        (Alias(Owner.UNKNOWN, bridge),) if is_unread and bridge.operation in facts.BRIDGES else ()
    )


def _converted(bridge: Result, view: View) -> list[Alias]:
    needs_evidence = bridge.operation not in facts.BRIDGES
    tensors = _of_operand(view.source, TENSOR) if needs_evidence else ()
    if tensors := tuple(alias for alias in tensors if alias.bridge):
        # A typed constructor raises for a tensor of another type, so it never casts one.
        is_typed = facts.CONVERTERS[bridge.operation] is Sharing.CAST
        return list(tensors) if is_typed else _through(view, tensors)
    found: list[Alias] = []
    for value in infer(view.source):
        if isinstance(value, Result) and result_type(value.operation) == TENSOR_TYPE:
            continue
        is_seen = is_declared_array(view.source) or is_array(value)
        is_guess = needs_evidence and (not is_seen or is_unsure_frame(value, view.source))
        array = None if bridge.operation == "torch.frombuffer" else value
        found += (
            alias._replace(bridge=bridge, array=array, is_guess=is_guess, is_cast=False)
            for alias in _of_value(value, ARRAY) or _unread(value, bridge)
            if not is_guess or alias.may_be_array
        )
    if needs_evidence and isinstance(bridge.node, cst.Call) and is_set(bridge, "requires_grad"):
        found = [alias._replace(is_leaf=True) for alias in found]
    return _through(view, _in_part(found) if _is_picked(view.source) else found)
