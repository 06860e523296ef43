"""The numbers that an expression can be when a recursion is entered: a view of `infer`."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

from mlint.domains.recursion.graph import recursive_calls
from mlint.semantic.flow import Binding
from mlint.semantic.memo import query
from mlint.semantic.scopes import scope_of, scopes_with
from mlint.syntax import cst
from mlint.syntax.outline import Outline
from mlint.values.calls import argument, default_of
from mlint.values.constants import arithmetic, number
from mlint.values.frames import callers
from mlint.values.inference import infer
from mlint.values.model import SHALLOW, Argument, Context, Result, Value, only
from mlint.values.names import called
from mlint.values.variables import bound

DEFAULT_LIMIT = 1000
_NONE: frozenset[float] = frozenset()
_MAX_AMOUNTS = 8
_EXTREMES = {"max": max, "min": min}


@query(start=_NONE)
def amounts(node: cst.BaseExpression, context: Context = None) -> frozenset[float]:
    """Unlike `constants`, it passes over what is unknown, and what the recursion itself passes."""
    own = [value.binding for value in infer(node, SHALLOW) if isinstance(value, Argument)]
    if not context and any(recursive_calls(parameter.step.scope) for parameter in own):
        rest = (value for value in infer(node, SHALLOW) if not isinstance(value, Argument))
        return _numbers(rest).union(*map(parameter_amounts, own))
    return _numbers(infer(node, context))


@query(start=_NONE)
def parameter_amounts(parameter: Binding) -> frozenset[float]:
    """What the file's callers pass from outside the recursion; with none, its default."""
    scope = parameter.step.scope
    mates = dict.fromkeys([scope, *(call.target for call in recursive_calls(scope))])
    inside = {call.node: call for mate in mates for call in recursive_calls(mate)}
    runs = callers(parameter, None)
    if entries := [run for run in runs if run.invocation and run.invocation.call not in inside]:
        return _numbers(value for entry in entries for value in bound(parameter, entry))
    if default := default_of(parameter):
        return amounts(default)
    # A counter may enter the cycle at another function, which hands it on.
    given = (call.arguments.get(parameter) for call in inside.values() if call.caller is not scope)
    return _NONE.union(*map(amounts, filter(None, given)))


def recursion_limit(outline: Outline) -> float:
    """The limit that the file sets. Infinite if it sets one that is not known."""
    return max(_limits_set(outline), default=DEFAULT_LIMIT)


@query(start=_NONE)
def _limits_set(outline: Outline) -> frozenset[float]:
    calls = (call for scope in scopes_with(outline, "setrecursionlimit") for call in scope.calls)
    given = (argument(call, 0) for call in calls if called(call) == "sys.setrecursionlimit")
    return _NONE.union(*(amounts(limit) or [float("inf")] for limit in given if limit))


def _numbers(values: Iterable[Value]) -> frozenset[float]:
    found = {amount for value in values for amount in _value_amounts(value)}
    return frozenset(sorted(found)[-_MAX_AMOUNTS:])


def _value_amounts(value: Value) -> list[float]:
    if (exact := number(only(value))) is not None:
        return [exact]
    if not isinstance(value, Result):
        return []
    node, context = value.node, None if value.context is SHALLOW else value.context
    if called(node) == "sys.getrecursionlimit":
        return [min(recursion_limit(scope_of(node).outline), 1e9)]
    if isinstance(node, cst.Call) and called(node) in ("int", "round") and node.args:
        return [amount // 1 for amount in amounts(node.args[0].value, context) if amount < 1e9]
    if isinstance(node, cst.BinaryOperation):
        pairs = product(amounts(node.left, context), amounts(node.right, context))
        results = (arithmetic(node.operator, *pair) for pair in pairs)
        return [result for result in results if isinstance(result, int | float)]
    if isinstance(node, cst.Call) and called(node) in _EXTREMES and len(node.args) == 2:
        options = product(*(amounts(given.value, context) for given in node.args))
        return list(map(_EXTREMES[called(node)], options))
    return []
