"""Calls as the value model sees them: what they run, with which arguments, and who makes them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from mlint.base.dispatch import by_class
from mlint.facts import passing, torch_api
from mlint.semantic.bindings import bindings_of
from mlint.semantic.definitions import function_of
from mlint.semantic.flow import Binding, parent
from mlint.semantic.memo import memo, query, remembered
from mlint.semantic.scopes import Scope, body_of, scope_of, scopes_with
from mlint.semantic.suppliers import MAX_CROSSINGS, call_names
from mlint.semantic.symbols import ancestry, class_attribute, global_symbols, heirs
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.syntax.trees import last_word
from mlint.values.inference import attribute_of, infer
from mlint.values.model import (
    ALONE,
    MAX_CALLS,
    MAX_ENCLOSURE,
    SHALLOW,
    UNKNOWN_VALUE,
    At,
    Context,
    Definition,
    Frame,
    Instance,
    Invocation,
    Key,
    Operand,
    Outside,
    Part,
    Partial,
    Routine,
    Value,
    invocations_of,
    is_alone,
)

# What is called in the end, and with what.
Target: TypeAlias = tuple[Value, Invocation]

_MAX_CALLERS = 16
_MAX_WRAPPERS = 6
_PLAINLY_TENSOR_METHODS = torch_api.TENSOR_METHODS - torch_api.MOVES
_PLAIN_METHODS = _PLAINLY_TENSOR_METHODS | passing.BUILT_IN_METHODS


@by_class
def spread(value: Value) -> list[tuple[Key, Operand]] | None:
    """What `*value` or `**value` supplies, if that is certain. `containers` knows."""
    return None


def invocation_of(call: cst.Call, context: Context) -> Invocation:
    """It is no query: in `xs.insert(*xs)` it lies on a cycle, and has no least answer."""
    positional: list[Operand] = []
    keywords: list[tuple[str, Operand]] = []
    is_open = is_shifted = False
    for given in call.args:
        if given.keyword:
            keywords.append((given.keyword.value, At(given.value, context)))
        elif not given.star:
            positional += [] if is_shifted else [At(given.value, context)]
        elif (entries := _unpacked(given.value, context)) is None:
            is_open, is_shifted = True, is_shifted or given.star == "*"
        elif given.star == "**":
            keywords += [(str(key), operand) for key, operand in entries]
        elif not is_shifted:
            positional += [operand for _, operand in entries]
    return Invocation(call, context, tuple(positional), tuple(keywords), is_open)


def _unpacked(node: cst.BaseExpression, context: Context) -> list[tuple[Key, Operand]] | None:
    values = () if context is SHALLOW else infer(node, context)
    return spread(values[0]) if len(values) == 1 else None


@query(start=())
def targets(call: cst.Call, context: Context) -> tuple[Target, ...]:
    """What `call` can run, seen through `partial`, wrappers and `__call__`."""
    invocation = invocation_of(call, context)
    if _is_taken_at_its_word(call, _PLAIN_METHODS):
        assert isinstance(call.func, cst.Attribute)
        return ((Part(call.func, UNKNOWN_VALUE, call.func.attr.value, None), invocation),)
    found: list[Target] = []
    for value in infer(call.func, context):
        found += unwrapped(value, invocation)
    return tuple(found)


def is_tensor_operation(call: cst.Call) -> bool:
    return _is_taken_at_its_word(call, _PLAINLY_TENSOR_METHODS)


def _is_taken_at_its_word(call: cst.Call, methods: frozenset[str]) -> bool:
    """As `x.view(...)` is, which spares working out `x` for most calls there are."""
    function = call.func
    if not isinstance(function, cst.Attribute) or function.attr.value not in methods:
        return False
    if isinstance(function.value, cst.Call):
        return last_word(function.value.func) != "super"
    holders = infer(function.value, SHALLOW)
    return not any(
        isinstance(each, Outside | Definition)
        or (isinstance(each, Instance) and not each.operation)
        for each in holders
    )


def unwrapped(value: Value, invocation: Invocation, depth: int = 0) -> Iterator[Target]:
    inner = _called_instead(value, invocation) if depth < _MAX_WRAPPERS else None
    if inner is None:
        yield value, invocation
        return
    if isinstance(value, Partial):
        invocation = _joined(value.invocation, invocation)
    for each in inner:
        yield from unwrapped(each, invocation, depth + 1)


def _called_instead(value: Value, invocation: Invocation) -> tuple[Value, ...] | None:
    if isinstance(value, Partial):
        return (value.function,)
    if isinstance(value, Part) and value.attribute == "forward":
        return (value.whole,) if isinstance(value.whole, Instance) else None
    if not isinstance(value, Instance):
        return None
    if isinstance(value.cls, Class):
        names = (name for name in ("__call__", "forward") if class_attribute(value.cls, name))
        at = At(invocation.call, invocation.context)
        return next((attribute_of(value, name, at) for name in names), None)
    if value.invocation and value.cls in passing.WRAPPERS:
        return infer(value.invocation.operand(0, passing.WRAPPERS[value.cls]))
    return None


def _joined(partial: Invocation, call: Invocation) -> Invocation:
    positional = partial.positional[1:] + call.positional
    is_open = partial.is_open or call.is_open
    return Invocation(
        call.call, call.context, positional, call.keywords + partial.keywords, is_open
    )


def frame_of(target: Target) -> Frame | None:
    """The run of the project's code that a call starts: `__init__` for a class."""
    value, invocation = target
    if isinstance(value, Definition) and isinstance(value.symbol, Class):
        found = class_attribute(value.symbol, "__init__")
        function = next((each for each in found if isinstance(each, Function)), None)
        built = built_by(value.symbol, invocation)
        return enter(Routine(function, built, None), invocation) if function else None
    return enter(value, invocation) if isinstance(value, Routine) else None


def built_by(cls: Class, invocation: Invocation) -> Instance:
    """A part of its own class has no arguments, or such parts would nest without end."""
    is_nested = cls in _classes_being_built(invocation.context)
    return Instance(cls, invocation.call, None if is_nested else invocation)


@remembered
def _classes_being_built(context: Context) -> frozenset[Class | str]:
    """Of the constructors that are running, and of those that ran to build their objects."""
    if not isinstance(context, Frame):
        return frozenset()
    found = _classes_being_built(context.invocation.context if context.invocation else None)
    if not isinstance(owner := context.receiver, Instance):
        return found
    is_constructor = isinstance(context.code, Function) and context.code.name == "__init__"
    return found.union([owner.cls] * is_constructor, _classes_being_built(owner.context))


def frames_of(call: cst.Call, context: Context = None) -> list[Frame]:
    """The runs of the project's code that `call` can start. This parses none of them."""
    found = () if names_outside_code(call) else targets(call, context)
    return [frame for target in found if (frame := frame_of(target))]


@remembered
def names_outside_code(call: cst.Call) -> bool:
    """As `len(x)` and `torch.cat(xs)` do, in whichever context they run."""
    root = call.func
    while isinstance(root, cst.Attribute):
        root = root.value
    if not isinstance(root, cst.Name) or bindings_of(root):
        return False
    found = global_symbols(scope_of(root).outline, root.value)
    is_rebound = root.value in scope_of(root).outline.global_writers
    return bool(found) and not is_rebound and all(isinstance(each, str) for each in found)


def enter(routine: Routine, invocation: Invocation | None) -> Frame:
    """What would nest too deep is forgotten, so that there are only so many frames."""
    receiver, closure = routine.receiver, routine.closure
    if isinstance(receiver, Instance) and receiver.enclosure >= MAX_ENCLOSURE:
        receiver = Instance(receiver.cls, receiver.node, None)
    if isinstance(closure, Frame) and closure.enclosure >= MAX_ENCLOSURE:
        closure = None
    if invocation and is_alone(invocation.context) and _is_beyond_sight(routine, invocation):
        return Frame(routine.code, receiver, closure or ALONE, None)
    if invocation and (invocation.enclosure >= MAX_ENCLOSURE or _is_running(routine, invocation)):
        invocation = None
    return Frame(routine.code, receiver, closure, invocation)


def _is_beyond_sight(routine: Routine, invocation: Invocation) -> bool:
    """Then it is taken ALONE too, and so is all that it calls."""
    calls = [invocation, *invocations_of(invocation.context)]
    is_lost = isinstance(calls[-1].context, Frame)
    return is_lost or len(calls) > MAX_CALLS or _is_running(routine, invocation)


def _is_running(routine: Routine, invocation: Invocation) -> bool:
    """On any object of that class: one with parts of its own class would branch for ever."""
    kind, frame = getattr(routine.receiver, "cls", routine.receiver), invocation.context
    while isinstance(frame, Frame):
        if frame.code is routine.code and getattr(frame.receiver, "cls", frame.receiver) == kind:
            return True
        frame = frame.invocation.context if frame.invocation else None
    return False


@query(start=0)
def distance(frame: Frame) -> int:
    """How many files lie between the checked one and this run, by its call or by its object."""
    code, receiver = frame.code, frame.receiver
    outline = code.outline if isinstance(code, Function) else scope_of(code).outline
    if outline is memo().outline:
        return 0
    built = receiver.invocation if isinstance(receiver, Instance) else None
    found = []
    for invocation in filter(None, (frame.invocation, built)):
        outer, source = invocation.context, scope_of(invocation.call).outline
        start = distance(outer) if isinstance(outer, Frame) else int(source is not memo().outline)
        is_own = isinstance(outer, Frame) and receiver is not None and outer.receiver is receiver
        found.append(start + (source is not outline and not is_own))
    is_inherited = (
        isinstance(receiver, Instance) and getattr(receiver.cls, "outline", None) is memo().outline
    )
    return 0 if is_inherited else min(found, default=MAX_CROSSINGS)


def with_room_for_a_call(context: Context) -> Context:
    """With the calls that led to it forgotten, if there are too many to go one further."""
    if (
        isinstance(context, Frame)
        and len(context.invocations) >= MAX_CALLS
        and not is_alone(context)
    ):
        return Frame(context.code, context.receiver, context.closure, None)
    return context


def method_context(method: Scope, instance: Value) -> Context:
    """For code in a method that runs on `instance`, whoever calls it."""
    function = function_of(method)
    if not function or not function.owner:
        return None
    is_plain_self = isinstance(instance, Instance) and instance.fields == (
        function.owner,
        None,
        None,
    )
    return None if is_plain_self else enter(Routine(function, instance, None), None)


def context_of(binding: Binding, context: Context) -> Context:
    """The run that `binding` belongs to, seen from code that may lie in an inner function."""
    if not isinstance(context, Frame):
        return context
    if context.code is binding.step.scope.outlined and "#" not in binding.variable:
        return context  # as for most variables, but not a lambda's
    holder = _holder(binding.target) if isinstance(binding.target, cst.Param) else None
    code = holder if isinstance(holder, cst.Lambda) else function_of(binding.step.scope)
    while isinstance(context, Frame) and context.code is not code:
        context = context.closure
    return context


def bound_operand(parameter: cst.Param, frame: Frame) -> Operand | None:
    """What the call of `frame` gives for a parameter."""
    assert frame.invocation
    named = positional_parameters(parameter, frame)
    position = next((n for n, each in enumerate(named) if each is parameter), None)
    return frame.invocation.operand(position, parameter.name.value)


def positional_parameters(sibling: cst.Param, frame: Frame) -> list[cst.Param]:
    """Those of its function that the call's positional arguments fill."""
    signature = parent(sibling)
    assert isinstance(signature, cst.Parameters)
    return [*signature.posonly_params, *signature.params][frame.receiver is not None :]


def _holder(parameter: cst.Param) -> cst.CSTNode | None:
    return parent(parent(parameter) or parameter)


def callers(parameter: Binding, receiver: Value | None) -> tuple[Frame, ...]:
    """The runs of a parameter's function that can be seen, on `receiver` if that is given."""
    function = function_of(parameter.step.scope)
    if not function or parameter.kind != "parameter":
        return ()
    return runs_of(function, receiver)


@query(start=())
def runs_of(function: Function, receiver: Value | None) -> tuple[Frame, ...]:
    """Those that the instance's own construction and methods start, else those of the file."""
    found: list[Frame] = []
    if isinstance(receiver, Instance) and isinstance(receiver.cls, Class):
        if receiver.invocation and function in class_attribute(receiver.cls, "__init__"):
            return (Frame(function, receiver, None, receiver.invocation),)
        calls = _calls_on(receiver.cls, receiver, function)
        found = [f for f in _frames(calls, function) if f.receiver in (receiver, None)]
    if not found and (
        function.outline is memo().outline
        or not isinstance(receiver, Instance)
        or not receiver.node
    ):
        found = list(_frames(_calls_in_file(function), function))
    is_entered = any(not _is_own_call(frame, function) for frame in found)
    return tuple(dict.fromkeys(found)) if is_entered and len(found) <= _MAX_CALLERS else ()


def _is_own_call(frame: Frame, function: Function) -> bool:
    """Its calls of itself do not show what it is given at first."""
    assert frame.invocation
    scope = scope_of(frame.invocation.call)
    return any(each and function_of(each) is function for each in (scope, scope.parent))


def _frames(calls: Iterator[tuple[cst.Call, Context]], function: Function) -> Iterator[Frame]:
    for call, context in calls:
        frames = (frame for frame in frames_of(call, context) if frame.code is function)
        yield from (frame for frame in frames if frame.invocation)


def _calls_on(cls: Class, instance: Value, method: Function) -> Iterator[tuple[cst.Call, Context]]:
    for ancestor in ancestry(cls):
        for caller in ancestor.methods if isinstance(ancestor, Class) else ():
            body = body_of(caller) if method.name in caller.digest.called else None
            for call in body.calls if body else ():
                if body and last_word(call.func) == method.name:
                    yield call, method_context(body, instance)


def _calls_in_file(function: Function) -> Iterator[tuple[cst.Call, Context]]:
    for name in call_names(function):
        for scope in scopes_with(function.outline, name, is_called=True):
            yield from ((call, None) for call in _calls_by_word(scope).get(name, ()))
    if function.name == "__init__" and function.owner:
        for cls in heirs(function.outline).get(function.owner, ()):
            yield from _calls_on(cls, Instance(cls, None, None), function)


@remembered
def _calls_by_word(scope: Scope) -> dict[str, list[cst.Call]]:
    found: dict[str, list[cst.Call]] = {}
    for call in scope.calls:
        found.setdefault(last_word(call.func), []).append(call)
    return found
