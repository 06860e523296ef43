"""One step of a value's way forward: the use that is made of it, or the next spot that has it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from mlint.facts import passing, torch_api
from mlint.facts.names import table
from mlint.semantic.bindings import binding_at, global_reads, is_target, uses_of
from mlint.semantic.definitions import function_of
from mlint.semantic.flow import Binding, parent
from mlint.semantic.scopes import body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.syntax.targets import parameters_of, unpacked
from mlint.syntax.trees import dotted, last_word
from mlint.values.attributes import stores_before
from mlint.values.classes import attribute_reads
from mlint.values.frames import (
    bound_operand,
    frames_of,
    method_context,
    positional_parameters,
    runs_of,
    with_room_for_a_call,
)
from mlint.values.inference import infer
from mlint.values.keys import key_of, keys_meet, subscript_key
from mlint.values.model import (
    EACH,
    SHALLOW,
    At,
    Container,
    Context,
    Frame,
    Instance,
    Key,
    Outside,
    is_alone,
)
from mlint.values.names import called

Role = Literal[
    "called",  # `node` is the call
    "read",  # the attribute, which may be a method that is called or a target
    "indexed",  # the subscript, which may be a target
    "iterated",  # the loop, or whatever unpacks or copies its items
    "operand",  # the operation, comparison, augmented assignment, or subscript that it indexes
    "passed",  # the call
    "stored",  # the attribute, item or global that is assigned
    "returned",  # the return, yield or lambda
    "tested",  # the value itself, on which a branch depends; only among the `influences`
    "lost",  # There is too much to follow.
]


class Use(NamedTuple):
    role: Role
    node: cst.CSTNode
    value: At  # the expression that has the value there
    keys: tuple[Key, ...] = ()  # If any, `value` is a container that holds it under these.
    is_followed: bool = False  # What becomes of it from here is among the uses too.


class Spot(NamedTuple):
    node: cst.BaseExpression
    context: Context
    keys: tuple[Key, ...] = ()

    def use(self, role: Role, node: cst.CSTNode, is_followed: bool = False) -> Use:
        return Use(role, node, At(self.node, self.context), self.keys, is_followed)


_Moves: TypeAlias = Iterator["Use | Spot"]
_ONLY_LOOKING = table("callable hasattr id isinstance len print repr str type")
_SAME_OBJECT = torch_api.MOVES | torch_api.RETURNS_SELF
_COPIES = passing.SEQUENCE_COPIES | passing.MAPPINGS
_MIXES = passing.REGROUPINGS | passing.CHAINS


def _stays_in(context: Context) -> bool:
    return context is SHALLOW or is_alone(context)


def moves_from(place: Spot) -> _Moves:
    node, context, keys = place
    outer = parent(node)
    if isinstance(outer, cst.Call):
        yield place.use("called", outer)
    elif isinstance(outer, cst.Arg):
        yield from _given(place, outer)
    elif isinstance(outer, cst.Attribute):
        yield from _read(place, outer)
    elif isinstance(outer, cst.Subscript):
        if not keys or is_target(outer):
            yield place.use("indexed", outer)
        elif isinstance(outer.slice[0].slice, cst.Slice):
            yield Spot(outer, context, (EACH, *keys[1:]))
        elif keys_meet(subscript_key(outer, context), keys[0]):
            yield Spot(outer, context, keys[1:])
    elif isinstance(outer, cst.Assign):
        for target in outer.targets:
            yield from _unpacked(target, target.target, place)
    elif isinstance(outer, cst.AnnAssign | cst.NamedExpr | cst.WithItem):
        yield from _named(outer, place)
    elif isinstance(outer, cst.For | cst.CompFor):
        if keys:
            yield from _unpacked(outer, outer.target, place._replace(keys=keys[1:]))
        else:
            yield place.use("iterated", outer)
    elif isinstance(outer, cst.Return | cst.Yield | cst.Lambda):
        yield from _returned(place, outer)
    elif isinstance(outer, cst.IfExp | cst.BooleanOperation | cst.Await):
        if getattr(outer, "test", None) is not node:
            yield Spot(outer, context, keys)
    elif outer:
        yield from _boxed(place, outer)


def _boxed(place: Spot, outer: cst.CSTNode) -> _Moves:
    """Into a display or a comprehension, or else to an operator."""
    node, context, keys = place
    holder = parent(outer)
    if isinstance(outer, cst.Element) and isinstance(holder, cst.Tuple | cst.List | cst.Set):
        is_plain = all(isinstance(each, cst.Element) for each in holder.elements)
        index = next(n for n, each in enumerate(holder.elements) if each is outer)
        yield Spot(holder, context, (index if is_plain else EACH, *keys))
    elif isinstance(outer, cst.DictElement) and isinstance(holder, cst.Dict):
        if outer.value is node:
            yield Spot(holder, context, (key_of(outer.key, context), *keys))
    elif isinstance(outer, cst.StarredElement | cst.StarredDictElement):
        if keys and isinstance(holder, cst.BaseExpression):
            yield Spot(holder, context, (EACH, *keys[1:]))
        else:
            yield place.use("iterated", holder or outer)
    elif isinstance(outer, cst.BaseComp):
        if getattr(outer, "key", None) is not node:
            yield Spot(outer, context, (EACH, *keys))
    elif keys and isinstance(outer, cst.BinaryOperation):
        yield Spot(outer, context, (EACH, *keys[1:]))
    elif keys and isinstance(outer, cst.AugAssign) and outer.value is node:
        yield from _put_into(outer.target, outer.target, place._replace(keys=keys[1:]), EACH)
    elif isinstance(outer, cst.AugAssign | cst.BinaryOperation | cst.UnaryOperation):
        yield place.use("operand", outer)
        if isinstance(outer, cst.AugAssign) and outer.target is node:
            yield from (each for each in moves_into(node, place) if isinstance(each, Spot))
    elif isinstance(outer, cst.Comparison | cst.ComparisonTarget):
        yield place.use("operand", outer if isinstance(outer, cst.Comparison) else holder or outer)
    elif isinstance(outer, cst.Index | cst.Slice) and holder:
        yield place.use("operand", parent(holder) or holder)


def _read(place: Spot, attribute: cst.Attribute) -> _Moves:
    name, call, keys = attribute.attr.value, parent(attribute), place.keys
    if not isinstance(call, cst.Call):
        yield place.use("read", attribute)
    elif keys and name in ("values", "items", "get", "pop", "copy"):
        held = {"values": (EACH,), "items": (EACH, 1), "copy": keys[:1]}.get(name, ())
        yield Spot(call, place.context, (*held, *keys[1:]))
    else:
        yield place.use("read", attribute, is_followed=name in _SAME_OBJECT)
        if name in _SAME_OBJECT:
            yield Spot(call, place.context, keys)


def _named(holder: cst.AnnAssign | cst.NamedExpr | cst.WithItem, place: Spot) -> _Moves:
    if isinstance(holder, cst.WithItem):
        if holder.asname:
            yield from _unpacked(holder, holder.asname.name, place)
    elif holder.value is place.node:
        yield from moves_into(holder.target, place)
        if isinstance(holder, cst.NamedExpr):
            yield place._replace(node=holder)


def _unpacked(statement: cst.CSTNode, targets: cst.BaseExpression, place: Spot) -> _Moves:
    keys = place.keys
    for target, _, path in unpacked(targets, None):
        if len(path) > len(keys):
            yield place.use("iterated", statement)
        elif all(keys_meet(EACH if i is None else i, k) for i, k in zip(path, keys, strict=False)):
            rest = (EACH,) if path and path[-1] is None else ()
            yield from moves_into(target, place._replace(keys=(*rest, *keys[len(path) :])))


def moves_into(target: cst.BaseExpression, place: Spot) -> _Moves:
    if isinstance(target, cst.Subscript):
        yield from _put_into(target.value, target, place, subscript_key(target, place.context))
    elif isinstance(target, cst.Attribute):
        onward = list(_attribute_reads(target, place))
        yield place.use("stored", target, is_followed=bool(onward))
        yield from onward
    elif binding := binding_at(target):
        if binding.name in binding.step.scope.flow.outer_names:
            yield place.use("stored", target)
        yield from _reads(binding, place.context, place.keys)


def _reads(binding: Binding, context: Context, keys: tuple[Key, ...]) -> Iterator[Spot]:
    scope = binding.step.scope
    for name in uses_of(binding):
        inner = function_of(scope_of(name)) if scope_of(name) is not scope else None
        is_closure = inner and isinstance(context, Frame)
        yield Spot(
            name, Frame(inner, None, context, None) if inner and is_closure else context, keys
        )
    is_global = not scope.is_function or scope.flow.outer_names.get(binding.name) == "global"
    if is_global and context is not SHALLOW and "#" not in binding.variable:
        yield from (Spot(name, None, keys) for name in global_reads(scope.outline, binding.name))


def _attribute_reads(target: cst.Attribute, place: Spot) -> Iterator[Spot]:
    if _stays_in(place.context):
        return
    name, scope = target.attr.value, scope_of(target)
    for node in scope.attributes.get(name, ()):
        if dotted(node) == dotted(target) and not is_target(node) and _may_read(node, target):
            yield Spot(node, place.context, place.keys)
    for holder in infer(target.value, place.context):
        if isinstance(holder, Instance) and isinstance(holder.cls, Class):
            for read in attribute_reads(holder.cls, name):
                if scope_of(read) is not scope and _may_read(read, target):
                    yield Spot(read, method_context(scope_of(read), holder), place.keys)


def _may_read(read: cst.Attribute, target: cst.Attribute) -> bool:
    """Not if its own function is certain to have stored something else there."""
    stores, is_certain = stores_before(read)
    return not is_certain or any(store.target is target for store in stores)


def _put_into(holder: cst.BaseExpression, node: cst.CSTNode, place: Spot, key: Key) -> _Moves:
    """`node` is the call or the target that puts the value there."""
    is_shallow = place.context is SHALLOW
    values = infer(holder, place.context).present
    boxes = [
        At(value.node, value.context)
        for value in values
        if isinstance(value, Container) and isinstance(value.node, cst.BaseExpression)
        if not is_shallow or scope_of(value.node).outermost is scope_of(holder).outermost
    ]
    if len(boxes) < len(values) or not values:
        yield place.use("passed" if isinstance(node, cst.Call) else "stored", node)
    yield from (
        Spot(box, SHALLOW if is_shallow else context, (key, *place.keys)) for box, context in boxes
    )


def _given(place: Spot, given: cst.Arg) -> _Moves:
    call, (_, context, keys) = parent(given), place
    if not isinstance(call, cst.Call) or (function := called(call)) in _ONLY_LOOKING:
        return
    name, index = last_word(call.func), next(n for n, a in enumerate(call.args) if a is given)
    if not index and _is_transparent(call):
        yield Spot(call, context, keys)
    elif given.keyword and function in passing.MAPPINGS:
        yield Spot(call, context, (given.keyword.value, *keys))
    elif (held := _regrouped(function, index, keys)) is not None:
        yield Spot(call, context, held) if keys else place.use("iterated", call)
    elif name in passing.ADDS_ONE and not function and isinstance(call.func, cst.Attribute):
        yield from _added(call, call.func.value, place, keys)
    elif name in passing.ADDS_MANY and keys and isinstance(call.func, cst.Attribute):
        yield from _added(call, call.func.value, place, keys[1:])
    else:
        yield from _passed(place, call, index)


def _is_transparent(call: cst.Call) -> bool:
    """Also where a variable picks one of several, such as `weight_norm` and `spectral_norm`."""
    functions = infer(call.func, SHALLOW).present
    names = (each.name if isinstance(each, Outside) else "" for each in functions)
    return bool(functions) and all(name in passing.TRANSPARENT for name in names)


def _regrouped(function: str, index: int, keys: tuple[Key, ...]) -> tuple[Key, ...] | None:
    if function in _COPIES:
        return keys
    if function in _MIXES:
        return (EACH, *keys[1:])
    if function in passing.ZIPS or function == "enumerate":
        return (EACH, index + (function == "enumerate"), *keys[1:])
    return keys[1:] if function == "next" else None


def _added(
    call: cst.Call, holder: cst.BaseExpression, place: Spot, keys: tuple[Key, ...]
) -> _Moves:
    if place.context is not SHALLOW and frames_of(call, place.context):
        yield from _passed(place, call, 0)
    else:
        yield from _put_into(holder, call, place._replace(keys=keys), EACH)


def _passed(place: Spot, call: cst.Call, index: int) -> _Moves:
    node, context, keys = place
    if _stays_in(context):
        yield place.use("passed", call)
        return
    context = with_room_for_a_call(context)
    frames = frames_of(call, context)
    entered = [list(_parameter_reads(At(node, context), frame, keys)) for frame in frames]
    yield place.use("passed", call, is_followed=bool(frames) and all(map(any, entered)))
    yield from (each for reads in entered for each in reads if isinstance(each, Spot))
    if called(call) in passing.WRAPPERS and not index:
        yield Spot(call, place.context, keys)
    elif last_word(call.func) in passing.PREPARING_METHODS and not frames:
        yield Spot(call, place.context, (index, *keys) if len(call.args) > 1 else keys)


def _parameter_reads(given: At, frame: Frame, keys: tuple[Key, ...]) -> Iterator[Spot | bool]:
    """True first, if there is a parameter for it."""
    body = body_of(frame.code) if isinstance(frame.code, Function) else None
    code = body.node if body else frame.code
    if not isinstance(code, cst.FunctionDef | cst.Lambda) or not frame.invocation:
        return
    for parameter in parameters_of(code.params):
        if not (binding := binding_at(parameter)):
            continue
        if parameter.star == "*":
            extra = frame.invocation.positional[len(positional_parameters(parameter, frame)) :]
            if given in extra:
                yield True
                yield from _reads(binding, frame, (extra.index(given), *keys))
        elif not parameter.star and bound_operand(parameter, frame) == given:
            yield True
            yield from _reads(binding, frame, keys)


def _returned(place: Spot, statement: cst.Return | cst.Yield | cst.Lambda) -> _Moves:
    context, function = place.context, function_of(scope_of(statement))
    code = statement if isinstance(statement, cst.Lambda) else function
    frames: tuple[Frame, ...] = ()
    if isinstance(context, Frame) and context.invocation and context.code is code:
        frames = (context,)
    elif isinstance(code, Function) and not _stays_in(context):
        frames = runs_of(code, context.receiver if isinstance(context, Frame) else None)
    yield place.use("returned", statement, is_followed=bool(frames))
    keys = (EACH, *place.keys) if isinstance(statement, cst.Yield) else place.keys
    for invocation in filter(None, (frame.invocation for frame in frames)):
        yield Spot(invocation.call, invocation.context, keys)
