"""Which layers hold weights or buffers."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum

from mlint.domains.layers.making import is_made_in
from mlint.facts import layers, passing, torch_api
from mlint.facts.names import table
from mlint.semantic.flow import ancestors, is_inside
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.values.calls import argument, method_name, receiver
from mlint.values.classes import is_module, method, outside_bases, project_classes
from mlint.values.constants import constant
from mlint.values.containers import contents, entries, is_container
from mlint.values.inference import infer
from mlint.values.kinds import Kind, kind_of
from mlint.values.model import Argument, Instance, Invocation, Part, Result, Value, Values, only
from mlint.values.names import called, is_self, self_attribute

_REGISTERING = table("add_module register_module register_parameter append __setattr__")


class State(IntEnum):
    NONE = 0
    UNSEEN = 1  # If it is a layer, its class comes from a caller that is out of sight.
    BUFFERS = 2
    WEIGHTS = 3


def pieces_of(layer: Value) -> Iterator[tuple[Value, State]]:
    """The layer and those that it is built from, each with the state of its own if it has any."""
    pending = [layer]
    for value in pending:
        if state := state_of(value):
            yield value, state
        if isinstance(value, Instance) and not _is_copy(value):
            pending += (each for each in _built_from(value) if each not in pending)


@query(start=State.NONE)
def state_of(value: Value) -> State:
    """What is made along with it. The layers that it is given do not count."""
    if isinstance(value, Result):
        return State.UNSEEN if _is_unseen(value) else State.NONE
    if not isinstance(value, Instance):
        return State.NONE
    own = _of_class(value.cls) if isinstance(value.cls, Class) else _of_outside(value)
    copied = _built_from(value) if _is_copy(value) else ()
    return max([own, *(state for each in copied for _, state in pieces_of(each))])


def is_parameter(value: Value) -> bool:
    return isinstance(value, Instance) and value.operation in layers.PARAMETERS


def is_frozen(parameter: Instance) -> bool:
    given = parameter.invocation.operand(1, "requires_grad") if parameter.invocation else None
    return constant(given) is False


def is_given_layer(value: Value) -> bool:
    """Whether it is a Module that comes from a caller out of sight, alone or in a list."""
    whole = value.whole if isinstance(value, Part) and not value.attribute else value
    is_given = isinstance(whole, Argument) or (
        isinstance(whole, Instance) and isinstance(whole.node, cst.Param)
    )
    return is_given and kind_of(only(value)) is Kind.MODULE


def constructors_of(cls: Class) -> Iterator[Function]:
    """Its `__init__`, those of the ancestors that this may call, and their helper methods."""
    for ancestor in project_classes(cls):
        function = method(ancestor, "__init__")
        if function and function.owner is ancestor:
            yield function
            own = (path[1] for path in sorted(function.digest.paths) if len(path) == 2 and path[0])
            names = (name for name in own if name in function.digest.called and name != "__init__")
            yield from filter(None, (method(cls, name) for name in names))
            if "__init__" not in function.digest.called:
                return


def _is_copy(layer: Instance) -> bool:
    return bool(layer.invocation and layer.invocation.call is not layer.node)


def _is_unseen(result: Result) -> bool:
    """`deepcopy(layer)` or `block(width)`, of an argument."""
    if not result.invocation or not result.invocation.call.args:
        return False
    if result.operation == "copy.deepcopy":
        return any(isinstance(each, Argument) for each in infer(result.subject))
    made_by = () if result.operation else infer(result.invocation.call.func, result.context)
    return bool(made_by) and all(isinstance(each, Argument) for each in made_by)


def _built_from(layer: Instance) -> Values:
    if not layer.invocation:
        return Values()
    if is_container(layer):
        given = [entry.operand for entry in entries(layer)]
    elif layer.cls in passing.WRAPPERS or (isinstance(layer.cls, Class) and is_module(layer.cls)):
        given = [*layer.invocation.positional, *(each for _, each in layer.invocation.keywords)]
    else:
        return Values()
    return Values(each for operand in given for each in contents(infer(operand)))


def _of_outside(layer: Instance) -> State:
    name, built = layer.operation, layer.invocation
    if switches := layers.state_switches(name):
        return State.WEIGHTS if built and any(_is_on(built, s) for s in switches) else State.NONE
    if is_parameter(layer) and is_frozen(layer):
        return State.BUFFERS
    if layers.has_weights(name) or torch_api.is_zoo_model(name):
        return State.WEIGHTS
    return State.NONE


def _is_on(built: Invocation, switch: layers.StateSwitch) -> bool:
    given = built.operand(switch.position, switch.keyword)
    return switch.default and not built.is_open if given is None else constant(given) is True


@query(start=State.NONE)
def _of_class(cls: Class) -> State:
    """What every instance has, however it is configured."""
    if not is_module(cls):
        return State.NONE
    if any(map(_always_has_state, outside_bases(cls))):
        return State.WEIGHTS
    most = State.NONE
    for body in filter(None, map(body_of, constructors_of(cls))):
        made: list[tuple[cst.CSTNode, State]] = []
        for node, state in _state_in(body):
            made.append((node, state))
            if state > most and _is_on_every_path([n for n, each in made if each >= state]):
                most = state
            if most is State.WEIGHTS:
                return most
    return most


def _always_has_state(base: str) -> bool:
    # A subclass may turn off a switch, but hardly both of a BatchNorm's.
    switches = layers.state_switches(base)
    return layers.has_weights(base) or sum(switch.default for switch in switches) > 1


def _state_in(body: Scope) -> Iterator[tuple[cst.CSTNode, State]]:
    """Each place where a constructor gives `self` some state that it has made."""
    kept = [store.value for store in body.stores if self_attribute(store.target)]
    for call in body.calls:
        name, subject = method_name(call), receiver(call)
        if name == "register_buffer" and constant(argument(call, 1, "tensor")) is not None:
            yield call, State.BUFFERS
        is_own = name in _REGISTERING and is_self(subject)
        if is_own or (name == "__init__" and called(subject) == "super"):
            kept += (given.value for given in call.args)
    for node in kept:
        for piece, state in (pair for each in contents(infer(node)) for pair in pieces_of(each)):
            if state is not State.UNSEEN and is_made_in(piece, body):
                yield node, state


def _is_on_every_path(nodes: list[cst.CSTNode]) -> bool:
    """Whether one of them is under no `if`, or both sides of an outermost `if` have one."""
    sides: dict[cst.If, set[bool]] = {}
    for node in nodes:
        branches = [outer for outer in ancestors(node) if isinstance(outer, cst.If)]
        if not branches:
            return True
        if len(branches) == 1:
            sides.setdefault(branches[0], set()).add(is_inside(node, branches[0].body))
    return any(len(taken) == 2 for taken in sides.values())
