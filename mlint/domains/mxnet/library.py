"""What the builtins, a little of the standard library, and MXNet's functions do in a trace."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from mlint.domains.mxnet import layers, objects, operators, tensors, type_tests
from mlint.domains.mxnet import operations as facts
from mlint.domains.mxnet.run import GraphRun
from mlint.domains.mxnet.values import (
    MAX_ITEMS,
    OPEN,
    Certainty,
    Curried,
    EagerArray,
    GraphNode,
    Opaque,
    OutsideMethod,
    Traced,
    TracedCall,
    TracedFunction,
    TracedObject,
    Unseen,
)
from mlint.syntax import cst


def function(run: GraphRun, name: str, call: TracedCall) -> Traced:
    """Call something outside the project, by its qualified name."""
    if name in _FUNCTIONS:
        return _FUNCTIONS[name](run, call)
    if operator := facts.inside(name, facts.SYMBOL_API):
        if operator in facts.CONTROL_FLOW:
            return _control_flow(run, call)
        return tensors.operator(run, operator, call)
    if facts.inside(name, facts.NDARRAY_API):
        return tensors.ndarray_function(run, call)
    if layer := facts.inside(name, facts.LAYERS):
        return layers.make(layer, call)
    if not call.args and not call.keywords:
        return run.outside(name).derived("result")  # such as `autograd.is_training()`
    return tensors.unreadable(run, call)


def method(run: GraphRun, receiver: Traced, name: str, call: TracedCall) -> Traced:
    if isinstance(receiver, GraphNode):
        return tensors.method(run, receiver, name, call)
    if isinstance(receiver, EagerArray):
        return Unseen() if name in ("asnumpy", "asscalar") else receiver
    if isinstance(receiver, TracedObject):
        receiver.children += call.args if name == "add" else call.args[:1]
        del receiver.children[MAX_ITEMS:]
        return None
    if isinstance(receiver, list) and name in ("append", "extend", "insert", "pop", "reverse"):
        args = [_members(run, call)] if name == "extend" else call.args
        with suppress(LookupError, TypeError, OverflowError):
            result = getattr(receiver, name)(*args)
            del receiver[MAX_ITEMS:]
            return result
    if isinstance(receiver, list | dict) and name == "copy":
        return receiver.copy()
    if isinstance(receiver, dict) and name in ("keys", "values", "items") and OPEN not in receiver:
        return list(getattr(receiver, name)())
    if isinstance(receiver, str) and name in ("startswith", "endswith"):
        with suppress(TypeError):
            return getattr(receiver, name)(*call.args)
    return tensors.unreadable(run, call)


def _control_flow(run: GraphRun, call: TracedCall) -> Traced:
    """Their bodies become graphs of their own."""
    for body in call.values:
        node = body.node if isinstance(body, TracedFunction) else None
        if node:
            inputs = [GraphNode(Certainty.GRAPH) for _ in node.params.params]
            run.call(body, TracedCall(call.node, inputs))
    result = tensors.black_box(run, call, Certainty.GRAPH)
    result.is_listed = True
    return result


def _members(run: GraphRun, call: TracedCall, position: int = 0) -> list[Traced]:
    return operators.members(run, call.node, call.get(position, default=()))


def _columns(run: GraphRun, call: TracedCall, first: int = 0) -> list[list[Traced]]:
    return [_members(run, call, position) for position in range(first, len(call.args))]


def _range(run: GraphRun, call: TracedCall) -> Traced:
    with suppress(TypeError, ValueError):
        return list(range(*call.args)[:MAX_ITEMS])
    start, stop, step = (0, call.get(0), 1) if len(call.args) < 2 else [*call.args, 1][:3]
    count = operators.count_of(run, stop if isinstance(stop, Unseen) else None)
    if isinstance(start, int) and isinstance(step, int):
        return [start + step * index for index in range(count)]
    return [Unseen() for _ in range(count)]


def _length(run: GraphRun, call: TracedCall) -> Traced:
    value = call.get(0)
    if isinstance(value, TracedObject) and value.container:
        value = objects.children(run, value)
    if isinstance(value, GraphNode):
        value.is_listed = True
    if isinstance(value, list | tuple | dict | str):
        return len(value)
    return value.part("length", Unseen) if isinstance(value, Opaque) else Unseen()


def _enumerate(run: GraphRun, call: TracedCall) -> Traced:
    start = call.get(1, "start", 0)
    members = _members(run, call)
    is_known = isinstance(start, int)
    return [(start + i if is_known else Unseen(), each) for i, each in enumerate(members)]


def _map(run: GraphRun, call: TracedCall) -> Traced:
    rows = list(zip(*_columns(run, call, 1), strict=False))
    with run.looping(call.node, len(rows)):
        return [run.call(call.get(0), TracedCall(call.node, list(row))) for row in rows]


def _reduce(run: GraphRun, call: TracedCall) -> Traced:
    members = _members(run, call, 1)
    total, *terms = [*call.args[2:], *members] or [Unseen()]
    with run.looping(call.node, len(members)):
        for term in terms:
            total = run.call(call.get(0), TracedCall(call.node, [total, term]))
    return total


def _sum(run: GraphRun, call: TracedCall) -> Traced:
    total = call.get(1, "start", 0)
    for term in _members(run, call):
        total = _add(run, TracedCall(call.node, [total, term]))
    return total


def _add(run: GraphRun, call: TracedCall) -> Traced:
    return operators.binary(run, call.node, cst.Add(), call.get(0), call.get(1))


def _extreme(choose: Callable[[list[Traced]], Traced]) -> Callable[[GraphRun, TracedCall], Traced]:
    def extreme(run: GraphRun, call: TracedCall) -> Traced:
        values = call.args if len(call.args) > 1 else _members(run, call)
        numbers = [value for value in values if isinstance(value, int | float)]
        if numbers and len(numbers) == len(values):
            return choose(numbers)
        if len(call.args) > 1 and call.symbols and not call.keywords:
            tensors.truth(run, call.node, call.symbols[0])
        return Unseen(at_most=int(min([*numbers, MAX_ITEMS])) if choose is min else MAX_ITEMS)

    return extreme


def _truths(run: GraphRun, call: TracedCall) -> list[bool]:
    return [operators.truth(run, call.node, value) for value in _members(run, call)]


def _integer(run: GraphRun, call: TracedCall) -> Traced:
    value = call.get(0)
    with suppress(TypeError, ValueError, OverflowError):
        return int(value)
    return value if isinstance(value, Unseen) else Unseen()


def _getattr(run: GraphRun, call: TracedCall) -> Traced:
    target, name = call.get(0), call.get(1)
    if not isinstance(name, str):
        return Unseen()
    if len(call.args) > 2 and not type_tests.has_attribute(run, call):
        return call.args[2]
    return objects.attribute(run, call.node, target, name)


def _setattr(run: GraphRun, call: TracedCall) -> None:
    # Under a name that is unknown, a layer still becomes a child.
    name = call.get(1) if isinstance(call.get(1), str) else f"#{run.steps_left}"
    objects.set_attribute(call.get(0), name, call.get(2))


_FUNCTIONS: dict[str, Callable[[GraphRun, TracedCall], Traced]] = {
    "all": lambda run, call: all(_truths(run, call)),
    "any": lambda run, call: any(_truths(run, call)),
    "bool": lambda run, call: operators.truth(run, call.node, call.get(0)),
    "enumerate": _enumerate,
    "functools.partial": lambda run, call: Curried(call.get(0), (*call.args[1:],), call.keywords),
    "functools.reduce": _reduce,
    "getattr": _getattr,
    "hasattr": lambda run, call: type_tests.has_attribute(run, call),
    "int": _integer,
    "isinstance": lambda run, call: type_tests.is_instance(run, call),
    "iter": _members,
    "itertools.chain": lambda run, call: [v for part in _columns(run, call) for v in part],
    "len": _length,
    "list": _members,
    "map": _map,
    "max": _extreme(max),
    "min": _extreme(min),
    "next": lambda run, call: run.call(
        OutsideMethod(call.get(0), "pop"), TracedCall(call.node, [0])
    ),
    "operator.add": _add,
    "range": _range,
    "reversed": lambda run, call: _members(run, call)[::-1],
    "set": _members,
    "setattr": _setattr,
    "sorted": _members,
    "sum": _sum,
    "tuple": lambda run, call: tuple(_members(run, call)),
    "type": lambda run, call: objects.attribute(run, call.node, call.get(0), "__class__"),
    "zip": lambda run, call: list(zip(*_columns(run, call), strict=False)),
    facts.PARAMETER: lambda run, call: run.outside(facts.PARAMETER),
    f"{facts.PARAMETER}.data": lambda run, call: tensors.array(run, call.node),
    f"{facts.PARAMETER}.var": lambda run, call: GraphNode(Certainty.TENSOR),
    f"{facts.PARAMETER}Dict.get": lambda run, call: run.outside(facts.PARAMETER),
    f"{facts.PARAMETER}Dict.get_constant": lambda run, call: run.outside(facts.PARAMETER),
}
