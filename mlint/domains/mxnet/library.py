"""What the builtins, a little of the standard library, and MXNet's functions do in a trace."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from mlint.domains.mxnet import calls, layers, objects, operators, tensors, type_tests
from mlint.domains.mxnet import operations as facts
from mlint.domains.mxnet.run import Run
from mlint.domains.mxnet.values import (
    MAX_ITEMS,
    OPEN,
    Array,
    Call,
    Closure,
    Instance,
    Kind,
    Method,
    Opaque,
    Partial,
    Symbol,
    Unknown,
    Value,
)
from mlint.syntax import cst


def function(run: Run, name: str, call: Call) -> Value:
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
    return calls.unreadable(run, call)


def method(run: Run, receiver: Value, name: str, call: Call) -> Value:
    if isinstance(receiver, Symbol):
        return tensors.method(run, receiver, name, call)
    if isinstance(receiver, Array):
        return Unknown() if name in ("asnumpy", "asscalar") else receiver
    if isinstance(receiver, Instance):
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
    return calls.unreadable(run, call)


def _control_flow(run: Run, call: Call) -> Value:
    """Their bodies become graphs of their own."""
    for body in call.values:
        node = body.node if isinstance(body, Closure) else None
        if node:
            inputs = [Symbol(Kind.GRAPH) for _ in node.params.params]
            calls.call(run, body, Call(call.node, inputs))
    result = tensors.black_box(run, call, Kind.GRAPH)
    result.is_listed = True
    return result


def _members(run: Run, call: Call, position: int = 0) -> list[Value]:
    return operators.members(run, call.node, call.get(position, default=()))


def _columns(run: Run, call: Call, first: int = 0) -> list[list[Value]]:
    return [_members(run, call, position) for position in range(first, len(call.args))]


def _range(run: Run, call: Call) -> Value:
    with suppress(TypeError, ValueError):
        return list(range(*call.args)[:MAX_ITEMS])
    start, stop, step = (0, call.get(0), 1) if len(call.args) < 2 else [*call.args, 1][:3]
    count = operators.count_of(run, stop if isinstance(stop, Unknown) else None)
    if isinstance(start, int) and isinstance(step, int):
        return [start + step * index for index in range(count)]
    return [Unknown() for _ in range(count)]


def _length(run: Run, call: Call) -> Value:
    value = call.get(0)
    if isinstance(value, Instance) and value.container:
        value = objects.children(run, value)
    if isinstance(value, Symbol):
        value.is_listed = True
    if isinstance(value, list | tuple | dict | str):
        return len(value)
    return value.part("length", Unknown) if isinstance(value, Opaque) else Unknown()


def _enumerate(run: Run, call: Call) -> Value:
    start = call.get(1, "start", 0)
    members = _members(run, call)
    is_known = isinstance(start, int)
    return [(start + i if is_known else Unknown(), each) for i, each in enumerate(members)]


def _map(run: Run, call: Call) -> Value:
    rows = list(zip(*_columns(run, call, 1), strict=False))
    with run.looping(call.node, len(rows)):
        return [calls.call(run, call.get(0), Call(call.node, list(row))) for row in rows]


def _reduce(run: Run, call: Call) -> Value:
    members = _members(run, call, 1)
    total, *terms = [*call.args[2:], *members] or [Unknown()]
    with run.looping(call.node, len(members)):
        for term in terms:
            total = calls.call(run, call.get(0), Call(call.node, [total, term]))
    return total


def _sum(run: Run, call: Call) -> Value:
    total = call.get(1, "start", 0)
    for term in _members(run, call):
        total = _add(run, Call(call.node, [total, term]))
    return total


def _add(run: Run, call: Call) -> Value:
    return operators.binary(run, call.node, cst.Add(), call.get(0), call.get(1))


def _extreme(choose: Callable[[list[Value]], Value]) -> Callable[[Run, Call], Value]:
    def extreme(run: Run, call: Call) -> Value:
        values = call.args if len(call.args) > 1 else _members(run, call)
        numbers = [value for value in values if isinstance(value, int | float)]
        if numbers and len(numbers) == len(values):
            return choose(numbers)
        if len(call.args) > 1 and call.symbols and not call.keywords:
            tensors.truth(run, call.node, call.symbols[0])
        return Unknown(at_most=int(min([*numbers, MAX_ITEMS])) if choose is min else MAX_ITEMS)

    return extreme


def _truths(run: Run, call: Call) -> list[bool]:
    return [operators.truth(run, call.node, value) for value in _members(run, call)]


def _integer(run: Run, call: Call) -> Value:
    value = call.get(0)
    with suppress(TypeError, ValueError, OverflowError):
        return int(value)
    return value if isinstance(value, Unknown) else Unknown()


def _getattr(run: Run, call: Call) -> Value:
    target, name = call.get(0), call.get(1)
    if not isinstance(name, str):
        return Unknown()
    if len(call.args) > 2 and not type_tests.has_attribute(run, call):
        return call.args[2]
    return objects.attribute(run, call.node, target, name)


def _setattr(run: Run, call: Call) -> None:
    # Under a name that is unknown, a layer still becomes a child.
    name = call.get(1) if isinstance(call.get(1), str) else f"#{run.steps_left}"
    objects.set_attribute(call.get(0), name, call.get(2))


_FUNCTIONS: dict[str, Callable[[Run, Call], Value]] = {
    "all": lambda run, call: all(_truths(run, call)),
    "any": lambda run, call: any(_truths(run, call)),
    "bool": lambda run, call: operators.truth(run, call.node, call.get(0)),
    "enumerate": _enumerate,
    "functools.partial": lambda run, call: Partial(call.get(0), (*call.args[1:],), call.keywords),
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
    "next": lambda run, call: calls.call(run, Method(call.get(0), "pop"), Call(call.node, [0])),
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
    f"{facts.PARAMETER}.var": lambda run, call: Symbol(Kind.TENSOR),
    f"{facts.PARAMETER}Dict.get": lambda run, call: run.outside(facts.PARAMETER),
    f"{facts.PARAMETER}Dict.get_constant": lambda run, call: run.outside(facts.PARAMETER),
}
