"""How the arguments of a recursive call derive from the caller's own parameters."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum

from mlint.domains.recursion.graph import RecursiveCall, recursive_calls
from mlint.facts import passing
from mlint.facts.names import table
from mlint.semantic.bindings import binding_at
from mlint.semantic.definitions import receiver_class
from mlint.semantic.flow import Binding
from mlint.semantic.memo import query
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.values.containers import entries
from mlint.values.frames import invocation_of
from mlint.values.inference import infer, operator_operands
from mlint.values.model import (
    ALONE,
    Argument,
    At,
    Container,
    Frame,
    Instance,
    Operand,
    Part,
    Result,
    Value,
)


class Descent(IntEnum):
    NONE = 0  # the value itself, a copy or a view
    ELEMENT = 1
    ATTRIBUTES = 2  # its `__dict__`, or any value in it
    PART = 3  # a chosen attribute, a slice, the result of a method


Routes = frozenset[tuple[Binding, Descent]]

_NONE: Routes = frozenset()
_STORAGE = ("__dict__", "__slots__")
_COPIES = passing.SEQUENCE_COPIES | passing.REGROUPINGS | passing.MAPPINGS
# What an outside function or method gives of its subject. Any other gives some part.
_OPERATIONS = {
    **dict.fromkeys(table(".items .values .keys .copy copy.copy copy.deepcopy"), Descent.NONE),
    **dict.fromkeys(table(".get .pop"), Descent.ELEMENT),
    **dict.fromkeys(table("vars dir inspect.getmembers"), Descent.ATTRIBUTES),
}


def descents(call: RecursiveCall, how: Descent) -> dict[Binding, cst.BaseExpression]:
    """The caller's parameters that `call` descends in this way, each with the argument."""
    return {
        source: value
        for parameter, value in reversed(call.arguments.items())
        for source, route in sorted(passed_routes(call, parameter), key=lambda r: r[0].variable)
        if route is how and source.step.scope is call.caller
    }


def descends(call: RecursiveCall) -> bool:
    """Whether `call` passes on any part of any parameter."""
    return any(descents(call, how) for how in Descent if how is not Descent.NONE)


def passed_routes(call: RecursiveCall, parameter: Binding) -> Routes:
    found = _of([At(call.arguments[parameter], ALONE)], call)
    return _deeper(found, Descent.ELEMENT) if parameter in call.mapped else found


@query(start=_NONE)
def _routes(value: Value, call: RecursiveCall) -> Routes:
    if parameter := _parameter(value, call):
        return frozenset({(parameter, Descent.NONE)})
    if isinstance(value, Part):
        binding = binding_at(value.node) if isinstance(value.node, cst.Name) else None
        if binding and binding.value and binding.path == (None,):  # `*rest` is as good as all
            return _of([At(binding.value, ALONE)], call)
        return _deeper(_routes(value.whole, call), _step_to(value))
    if isinstance(value, Container):
        return _container_routes(value, call)
    if isinstance(value, Result) and not value.invocation:
        sides = (infer(side, value.context) for side in operator_operands(value.node))
        return frozenset(each for each in _of(sides, call) if each[1] is Descent.ATTRIBUTES)
    if isinstance(value, Result) and value.operation in _OPERATIONS:
        return _deeper(_of([value.subject], call), _OPERATIONS[value.operation])
    if not isinstance(value, Result | Instance) or not value.invocation:
        return _NONE
    given = value.invocation.positional
    if value.operation == "getattr" and given[1:] and any(map(_is_every_name, infer(given[1]))):
        return _deeper(_of(given[:1], call), Descent.ATTRIBUTES)
    return _deeper(_of([getattr(value, "subject", None), *given], call), Descent.PART)


def _parameter(value: Value, call: RecursiveCall) -> Binding | None:
    if isinstance(value, Argument):
        return value.binding
    is_self = isinstance(value, Instance) and not value.node
    return next(filter(receiver_class, call.caller.parameters[:1]), None) if is_self else None


def _step_to(part: Part) -> Descent:
    if part.attribute:
        return Descent.ATTRIBUTES if part.attribute in _STORAGE else Descent.PART
    if isinstance(part.key, str) and getattr(part.whole, "attribute", "") in _STORAGE:
        return Descent.PART  # `x.__dict__["a"]` is `x.a`.
    index = part.node.slice[0].slice if isinstance(part.node, cst.Subscript) else None
    if isinstance(index, cst.Slice):
        return Descent.PART if index.lower or index.upper else Descent.NONE
    return Descent.ELEMENT


def _container_routes(container: Container, call: RecursiveCall) -> Routes:
    """A copy counts as what it copies, and any other container as what it holds."""
    if container.maker in _COPIES and isinstance(container.node, cst.Call):
        return _of(invocation_of(container.node, container.context).positional, call)
    found = _of((entry.operand for entry in entries(container)), call)
    if isinstance(container.context, Frame) and recursive_calls(scope_of(container.node)):
        return _deeper(found, Descent.PART)  # The recursion itself has made it.
    if isinstance(container.node, cst.Call):  # zip(*rows)
        rows = (At(each.value, container.context) for each in container.node.args if each.star)
        found |= _deeper(_of(rows, call), Descent.ELEMENT)
    return _deeper(found, Descent.PART) if container.maker == "slice" else found


@query(start=False)
def _is_every_name(name: Value) -> bool:
    """Whether it runs through all the attribute names of some object or class."""
    if isinstance(name, Part):
        return name.attribute in _STORAGE or _is_every_name(name.whole)
    if isinstance(name, Container):
        return any(_is_every_name(each) for e in entries(name) for each in infer(e.operand))
    if not isinstance(name, Result):
        return False
    if _OPERATIONS.get(name.operation) is Descent.ATTRIBUTES:
        return True
    sides = [infer(side, name.context) for side in operator_operands(name.node)]
    return any(_is_every_name(each) for side in sides or [infer(name.subject)] for each in side)


def _of(operands: Iterable[Operand | None], call: RecursiveCall) -> Routes:
    return _union(_routes(value, call) for operand in operands for value in infer(operand))


def _deeper(found: Routes, how: Descent) -> Routes:
    return frozenset((source, max(route, how)) for source, route in found)


def _union(sets: Iterable[Routes]) -> Routes:
    return _NONE.union(*sets)
