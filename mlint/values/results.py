"""The values of calls: of the project's code, of outside functions and methods, and of layers."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

from mlint.facts import passing, torch_api
from mlint.facts.bases import is_module_name
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of
from mlint.semantic.suppliers import MAX_CROSSINGS
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.syntax.trees import last_word
from mlint.values.classes import is_module, outside_bases
from mlint.values.frames import (
    built_by,
    distance,
    enter,
    invocation_of,
    targets,
    with_room_for_a_call,
)
from mlint.values.inference import attribute_of, infer, meaning_of, outcome, result_of
from mlint.values.model import (
    MAX_ENCLOSURE,
    NEARBY,
    NOTHING,
    SHALLOW,
    At,
    Constant,
    Container,
    Context,
    Definition,
    Frame,
    Instance,
    Invocation,
    Outside,
    Part,
    Partial,
    Result,
    Routine,
    Value,
    Values,
    only,
    union,
)
from mlint.values.names import called

_MAX_ALTERNATIVES = 4  # functions that one call may run; with more, it is not entered

_Function = TypeVar("_Function", bound=Callable[..., "Values | None"])

# Outside functions by name, methods and layers, that give more than a Result. None leaves it.
_FUNCTIONS: dict[str, Callable[[Invocation, str], Values | None]] = {}
_METHODS: dict[str, Callable[[Value, Invocation, str], Values | None]] = {}
_LAYERS: dict[str, Callable[[Instance, Invocation], Values | None]] = {}


def _registrar(table: dict[str, _Function]) -> Callable[..., Callable[[_Function], _Function]]:
    def decorator(*names: str) -> Callable[[_Function], _Function]:
        def register(function: _Function) -> _Function:
            table.update(dict.fromkeys(names, function))
            return function

        return register

    return decorator


outside_function, outside_method = _registrar(_FUNCTIONS), _registrar(_METHODS)
outside_layer = _registrar(_LAYERS)


@meaning_of("Call")
def _call(call: cst.Call, context: Context) -> Values:
    if context is SHALLOW:
        return _shallow(call)
    found = targets(call, context)
    routines = {value.code for value, _ in found if isinstance(value, Routine)}
    if len(routines) > _MAX_ALTERNATIVES:
        return only(outcome("", invocation_of(call, context)))
    if routines:
        found = targets(call, with_room_for_a_call(context))
    return union(result_of(*target) for target in found)


def _shallow(call: cst.Call) -> Values:
    made = infer(call.func, SHALLOW)
    if len(made) == 1 and isinstance(made[0], Definition):
        return result_of(made[0], invocation_of(call, SHALLOW))
    if len(call.args) == 2 and called(call) == "typing.cast":
        return result_of(Outside("typing.cast"), invocation_of(call, SHALLOW))
    return only(Result("", call, SHALLOW, None, None, None))


@query(start=())
def operations(call: cst.Call, context: Context = None) -> tuple[Result, ...]:
    """The outside functions, classes, methods and layers that `call` can run, with its arguments.

    Unlike `infer`, this enters none of the project's code.
    """
    found = (_operation(value, invocation) for value, invocation in targets(call, context))
    return tuple(dict.fromkeys(each for each in found if each))


def calls_of(scope: Scope, names: Collection[str], context: Context = None) -> Iterator[Result]:
    """The calls in `scope` that run one of these operations, however they come by it."""
    for call in scope.calls:
        yield from (each for each in operations(call, context) if each.operation in names)


def _operation(value: Value, invocation: Invocation) -> Result | None:
    if isinstance(value, Outside):
        return outcome(value.name, invocation)
    if isinstance(value, Part) and value.attribute:
        function = invocation.call.func
        is_spelled = isinstance(function, cst.Attribute) and function is value.node
        holder = At(function.value, invocation.context) if is_spelled else only(value.whole)  # type: ignore[attr-defined]
        return outcome(f".{value.attribute}", invocation, holder)
    if isinstance(value, Instance):
        name = value.operation or next(iter(outside_bases(value.cls)), "")  # type: ignore[arg-type]
        first = invocation.operand(0, "input")
        return Result(name, invocation.call, invocation.context, first, invocation, value)
    return None


@result_of.register(Routine)
def _of_routine(routine: Routine, invocation: Invocation) -> Values:
    frame = enter(routine, invocation)
    if invocation.context is NEARBY or distance(frame) > MAX_CROSSINGS:
        return only(outcome("", invocation))
    body = body_of(routine.code) if isinstance(routine.code, Function) else None
    if body and body.all(cst.Yield):
        return only(Container("generator", body.node.body, frame))  # type: ignore[arg-type]
    found = returned(frame)
    return only(outcome("", invocation)) if found is None else found


@query(start=NOTHING)
def returned(frame: Frame) -> Values | None:
    """None for a function that cannot be read, or that leaves the returning to a subclass."""
    if not isinstance(frame.code, Function):
        return infer(frame.code.body, frame)
    body = body_of(frame.code)
    if not body or not body.returned:
        return None
    is_bare = len(body.exits) > len(body.returned)
    nothing = only(Constant(body.node.body, None)) if is_bare else NOTHING  # type: ignore[arg-type]
    return union([nothing, *(infer(value, frame) for value in body.returned)])


@result_of.register(Constant)
def _of_constant(value: Constant, invocation: Invocation) -> Values:
    return NOTHING


@result_of.register(Definition)
def _of_class(value: Definition, invocation: Invocation) -> Values:
    if not isinstance(value.symbol, Class):
        return only(outcome("", invocation))
    return only(built_by(value.symbol, invocation))


@result_of.register(Outside)
def _of_outside(value: Outside, invocation: Invocation) -> Values:
    name = value.name
    if name in _FUNCTIONS and (found := _FUNCTIONS[name](invocation, name)) is not None:
        return found
    if builds_object(name):
        return only(Instance(name, invocation.call, invocation))
    return only(outcome(name, invocation))


def builds_object(function: str) -> bool:
    """Whether an outside function or class gives an object with an identity, rather than data."""
    if known := torch_api.result_type(function):
        return known != torch_api.TENSOR
    is_class = function.rpartition(".")[2].lstrip("_")[:1].isupper()
    return is_class or torch_api.is_zoo_model(function) or function in passing.WRAPPERS


@result_of.register(Part)
def _of_method(value: Part, invocation: Invocation) -> Values:
    name = value.attribute
    if name in _METHODS and (found := _METHODS[name](value.whole, invocation, name)) is not None:
        return found
    return only(_operation(value, invocation) or outcome("", invocation))


@result_of.register(Instance)
def _of_layer(layer: Instance, invocation: Invocation) -> Values:
    special = _LAYERS.get(layer.operation)
    found = special(layer, invocation) if special else None
    return (
        only(_operation(layer, invocation) or outcome("", invocation)) if found is None else found
    )


def is_module_instance(value: Value) -> bool:
    if not isinstance(value, Instance):
        return False
    if isinstance(value.cls, Class):
        return is_module(value.cls)
    is_built = torch_api.result_type(value.cls) == torch_api.MODULE
    return is_built or is_module_name(value.cls) or torch_api.is_zoo_model(value.cls)


@outside_method(*torch_api.MOVES, *torch_api.RETURNS_SELF, "apply")
def _itself(holder: Value, invocation: Invocation, name: str) -> Values | None:
    """A Module moves in place. So does a project's class on a base that is not known."""
    is_own = isinstance(holder, Instance) and isinstance(holder.cls, Class)
    return only(holder) if is_own or is_module_instance(holder) else None


@outside_method(*torch_api.LOADERS)
def _loaded(holder: Value, invocation: Invocation, name: str) -> Values | None:
    if isinstance(holder, Definition) and isinstance(holder.symbol, Class):
        return only(Instance(holder.symbol, invocation.call, None))
    return None


@outside_method(*passing.PREPARING_METHODS)
def _prepared(holder: Value, invocation: Invocation, name: str) -> Values | None:
    function = invocation.call.func
    spelling = last_word(function.value) if isinstance(function, cst.Attribute) else ""
    is_known = isinstance(holder, Instance) and holder.operation in passing.PREPARERS
    if not (is_known or "accelerator" in spelling) or invocation.is_open:
        return None
    if len(invocation.positional) == 1:
        return infer(invocation.positional[0])
    return only(Container("prepared", invocation.call, invocation.context))


@outside_function(*passing.TRANSPARENT)
def _first_argument(invocation: Invocation, name: str) -> Values | None:
    given = invocation.operand(0, passing.TRANSPARENT[name])
    return None if given is None else infer(given)


@outside_function("typing.cast")
def _cast(invocation: Invocation, name: str) -> Values | None:
    return infer(invocation.positional[1]) if len(invocation.positional) == 2 else None


@outside_function(*torch_api.COPIERS)
def _copy(invocation: Invocation, name: str) -> Values:
    def copy(value: Value) -> Values:
        if isinstance(value, Instance):
            return only(Instance(value.cls, invocation.call, value.invocation))
        return only(outcome(name, invocation))

    return infer(invocation.operand(0, "x")).each(copy)


@outside_function("functools.partial")
def _partial(invocation: Invocation, name: str) -> Values | None:
    if not invocation.positional or invocation.enclosure >= MAX_ENCLOSURE:
        return None
    functions = infer(invocation.positional[0])
    unread = only(outcome(name, invocation))
    return functions.each(
        lambda f: only(Partial(f, invocation)) if f.enclosure < MAX_ENCLOSURE else unread
    )


@outside_function("type")
def _class_of(invocation: Invocation, name: str) -> Values | None:
    values = infer(invocation.positional[0]) if len(invocation.positional) == 1 else NOTHING
    classes = [value.cls for value in values if isinstance(value, Instance)]
    if len(values) != 1 or not classes or isinstance(classes[0], str):
        return None
    return only(Definition(classes[0]))


@outside_function("getattr")
def _named_attribute(invocation: Invocation, name: str) -> Values | None:
    if len(invocation.positional) < 2:
        return None
    holders, names, *defaults = map(infer, invocation.positional)
    at = At(invocation.call, invocation.context)

    def read(attribute: Value) -> Values:
        if not isinstance(attribute, Constant) or not isinstance(attribute.value, str):
            return only(outcome(name, invocation))
        return holders.each(lambda holder: attribute_of(holder, attribute.value, at))

    return union([names.each(read), *defaults])
