"""Whether an expression builds a new layer, and whether that layer has state."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.training.containers import added_through, contents, held_by, returned_by
from mlint.facts import layers, torch_api
from mlint.facts.names import table
from mlint.semantic.flow import ancestors, is_inside
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.values.calls import argument, has_unpacking, method_name, receiver
from mlint.values.classes import is_module, method, outside_bases, project_classes
from mlint.values.constants import constant
from mlint.values.kinds import Kind, kind_of
from mlint.values.names import alternatives, called, is_self, origins, self_attribute

_REGISTERING = table("add_module register_module register_parameter append")


@query(start=())
def new_stateful(node: cst.BaseExpression) -> tuple[cst.Call, ...]:
    """The calls by which `node` builds a layer or Parameter that has state. A name builds none."""
    if not isinstance(node, cst.Call):
        return tuple(call for part in alternatives(node) for call in new_stateful(part))
    function, first = called(node), argument(node, 0)
    subject = receiver(node)
    if subject and method_name(node) in torch_api.MOVES | torch_api.RETURNS_SELF:
        # Moving a Parameter can give a plain tensor.
        return tuple(call for call in new_stateful(subject) if not is_parameter(call))
    if first and layers.WRAPPERS.fullmatch(function):
        return new_stateful(first)
    if first and function == "copy.deepcopy":
        return (node,) if _is_stateful_module(first) else ()
    if _constructs_state(node):
        return (node,)
    return tuple(call for value in returned_by(node) for call in _new_in(value, single=True))


def is_parameter(call: cst.Call) -> bool:
    return torch_api.result_type(called(call)) == torch_api.PARAMETER


def built_class(call: cst.Call) -> Class | None:
    """The project's Module that `call` constructs."""
    made = origins(call.func)
    cls = made[0] if len(made) == 1 else None
    return cls if isinstance(cls, Class) and is_module(cls) else None


@query(start=False)
def has_weights(cls: Class) -> bool:
    """Whether every instance has a Parameter, or a layer with state, however it is configured."""
    if any(map(_always_has_state, outside_bases(cls))):
        return True
    return any(_on_every_path(list(_weights_in(body))) for body in _initializers(cls))


@query(start=False)
def has_buffers(cls: Class) -> bool:
    calls = (call for body in _initializers(cls) for call in body.calls)
    return _on_every_path([call for call in calls if _registers_buffer(call)])


def _constructs_state(call: cst.Call) -> bool:
    function = called(call)
    if switches := layers.state_switches(function):
        return any(_is_on(call, switch) for switch in switches)
    if cls := built_class(call):
        return has_weights(cls) or has_buffers(cls)
    if layers.has_weights(function) or torch_api.is_zoo_model(function):
        return True
    return any(map(new_stateful, held_by(call)))


def _always_has_state(base: str) -> bool:
    # A subclass may turn off a switch, but hardly both of a BatchNorm's.
    switches = layers.state_switches(base)
    return layers.has_weights(base) or sum(switch.default for switch in switches) > 1


def _is_on(call: cst.Call, switch: layers.Switch) -> bool:
    given = argument(call, switch.position, switch.keyword)
    return constant(given) is True if given else switch.default and not has_unpacking(call)


def _is_stateful_module(node: cst.BaseExpression) -> bool:
    return kind_of(node) is Kind.MODULE and bool(_new_in(node, single=True))


def _new_in(node: cst.BaseExpression, single: bool = False) -> list[cst.Call]:
    """As `new_stateful`, but through variables; unless `single`, through containers too."""
    values = origins(node) if single else contents(node)
    return [call for value in values if isinstance(value, cst.Call) for call in new_stateful(value)]


def _initializers(cls: Class) -> Iterator[Scope]:
    """The `__init__` of the class, and those of the ancestors that it may call."""
    for ancestor in project_classes(cls):
        function = method(ancestor, "__init__")
        if not function or function.owner is not ancestor:
            continue
        if body := body_of(function):
            yield body
        if function.text.count("__init__") < 2:
            return


def _weights_in(body: Scope) -> Iterator[cst.CSTNode]:
    for store in body.stores:
        if self_attribute(store.target) and _new_in(store.value):
            yield store.target
    for node in body.all(cst.Attribute):
        if self_attribute(node) and any(map(_new_in, added_through(node))):
            yield node
    for call in body.calls:
        name, subject = method_name(call), receiver(call)
        is_own = name in _REGISTERING and is_self(subject)
        is_inherited = name == "__init__" and called(subject) == "super"
        if (is_own or is_inherited) and any(_new_in(given.value) for given in call.args):
            yield call


def _registers_buffer(call: cst.Call) -> bool:
    if method_name(call) != "register_buffer" or not is_self(receiver(call)):
        return False
    return constant(argument(call, 1, "tensor")) is not None


def _on_every_path(nodes: list[cst.CSTNode]) -> bool:
    """Whether one of them is under no `if`, or both sides of an outermost `if` have one."""
    sides: dict[cst.If, set[bool]] = {}
    for node in nodes:
        branches = [outer for outer in ancestors(node) if isinstance(outer, cst.If)]
        if not branches:
            return True
        if len(branches) == 1:
            sides.setdefault(branches[0], set()).add(is_inside(node, branches[0].body))
    return any(len(taken) == 2 for taken in sides.values())
