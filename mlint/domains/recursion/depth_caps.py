"""Counters that are meant to stop a recursion, and how deep they let it go."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from mlint.domains.recursion.amounts import amounts, parameter_amounts, recursion_limit
from mlint.domains.recursion.descent import descends
from mlint.domains.recursion.graph import RecursiveCall, stopping_tests, way_round
from mlint.semantic.bindings import uses_of
from mlint.semantic.flow import Binding, ancestors, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.syntax.trees import dotted
from mlint.values.calls import default_of
from mlint.values.constants import number
from mlint.values.model import SHALLOW
from mlint.values.names import Origin, called, origins

_CALLERS_FRAMES = 10  # Even a script has a few frames on the stack before it recurses.


@dataclass(frozen=True)
class Cap:
    test: cst.CSTNode
    counter: str
    levels: float | None  # None when it is not known; infinite when the counter never advances
    frames: int = 1  # per level
    limit: float = 1000

    @property
    def overflows(self) -> bool:
        return bool(self.levels and self.levels * self.frames >= self.limit - _CALLERS_FRAMES)


@query()
def depth_cap(call: RecursiveCall) -> Cap | None:
    """The tightest cap on the cycle through `call`."""
    cycle = way_round(call)
    caps = [
        cap
        for place, member in enumerate(cycle)
        for test in stopping_tests(member)
        for cap in _caps(test, cycle[place:] + cycle[:place])
    ]
    return min(caps, key=lambda cap: cap.levels or 0, default=None)


def _caps(test: cst.CSTNode, cycle: tuple[RecursiveCall, ...]) -> Iterator[Cap]:
    scope = cycle[0].caller
    frames, limit = sum(call.frames for call in cycle), recursion_limit(scope.outline)
    for counted, bound in _sides(test):
        bounds = amounts(bound) if bound else frozenset({0.0})
        name = _counted_elsewhere(counted, cycle)
        if name and math.inf not in bounds:
            yield Cap(test, name, max(bounds, default=0) or None, frames, limit)
        for counter, _ in _offsets(counted):
            if counter.step.scope is not scope:
                continue
            step = _advance(counter, cycle)
            if step is None:
                yield Cap(test, counter.name, None)
            elif step:
                # What counts the levels of a walk starts at zero. Any other number may not.
                is_depth = step > 0 and any(map(descends, cycle))
                starts = parameter_amounts(counter) or frozenset({0.0} if is_depth else ())
                levels = _levels(starts, bounds, step)
                if levels is None or 0 <= levels < math.inf:
                    yield Cap(test, counter.name, levels, frames, limit)
            elif (
                bound
                and not _is_of_a_new_object(bound)
                and _is_idle_counter(counter, bound, cycle)
                and _starts_short(counter, bounds)
            ):
                yield Cap(test, counter.name, math.inf, frames, limit)


def _is_of_a_new_object(side: cst.BaseExpression) -> bool:
    """As `node.depth` is after `node = Node(parent)`: that may be what counts the levels."""
    made = origins(side.value) if isinstance(side, cst.Attribute) else ()
    return any(isinstance(each, cst.Call) and scope_of(each) is scope_of(side) for each in made)


def _sides(test: cst.CSTNode) -> list[tuple[cst.BaseExpression, cst.BaseExpression | None]]:
    """Each way to read `test` as a counter and its bound. A truth test has the bound zero."""
    if isinstance(test, cst.Name):
        held = [origin for origin in origins(test) if isinstance(origin, cst.Comparison)]
        return _sides(held[0]) if held else [(test, None)]
    if not isinstance(test, cst.Comparison):
        return []
    last = test.comparisons[-1]
    if isinstance(last.operator, cst.In | cst.NotIn | cst.Is | cst.IsNot):
        return []
    left = test.comparisons[-2].comparator if len(test.comparisons) > 1 else test.left
    return [(left, last.comparator), (last.comparator, left)]


def _levels(starts: frozenset[float], bounds: frozenset[float], step: float) -> float | None:
    return max(((bound - start) / step for bound in bounds for start in starts), default=None)


@query(start=())
def _offsets(node: cst.BaseExpression) -> tuple[tuple[Binding, float], ...]:
    """`node` as a parameter plus a constant."""
    return tuple(found for origin in origins(node) for found in _origin_offsets(origin))[:8]


def _origin_offsets(origin: Origin) -> list[tuple[Binding, float]]:
    left: cst.BaseExpression
    operator: cst.CSTNode
    if isinstance(origin, Binding) and origin.kind == "parameter":
        return [(origin, 0)]
    if isinstance(origin, Binding) and isinstance(aug := parent(origin.target), cst.AugAssign):
        left, operator, right = aug.target, aug.operator, aug.value
    elif isinstance(origin, cst.BinaryOperation):
        left, operator, right = origin.left, origin.operator, origin.right
    else:
        return []
    sign = {"Add": 1, "Subtract": -1}.get(type(operator).__name__.removesuffix("Assign"))
    if sign == 1 and number(left, SHALLOW) is not None:
        left, right = right, left
    amount = number(right, SHALLOW)
    if not sign or amount is None:
        return []
    return [(parameter, offset + sign * amount) for parameter, offset in _offsets(left)]


def _advance(counter: Binding, cycle: tuple[RecursiveCall, ...]) -> float | None:
    """What one trip round the cycle adds to `counter`; None if it changes in some other way."""
    total, current = 0.0, counter
    for call in cycle:
        handed = [
            (offset, parameter)
            for parameter, value in call.arguments.items()
            for source, offset in _offsets(value)
            if source is current
        ]
        if not handed:
            given = cycle[-1].arguments.get(counter)
            return None if given and _is_arithmetic(given) else 0
        offset, current = max(handed, key=lambda each: (each[1] is counter, abs(each[0])))
        total += offset
    return total if current is counter else 0


def _is_arithmetic(node: cst.BaseExpression) -> bool:
    return any(
        isinstance(origin, cst.BinaryOperation) or called(origin) in ("max", "min")
        for origin in origins(node)
    )


def _counted_elsewhere(node: cst.BaseExpression, cycle: tuple[RecursiveCall, ...]) -> str:
    """The name of a counter that is no argument: `self.depth += 1`, or the length of a path."""
    scope = cycle[0].caller
    if isinstance(node, cst.Call) and called(node) == "len" and len(node.args) == 1:
        node = node.args[0].value
        name = dotted(node)
        given = [value for p, value in cycle[-1].arguments.items() if p.name == name]
        grows = any(
            _is_arithmetic(value) or isinstance(value, cst.Tuple | cst.List) for value in given
        )
        pushes = any(dotted(call.func) == f"{name}.append" for call in scope.calls)
        bindings = scope.flow.bindings.get(name or "")
        is_fresh = bindings and bindings[0].kind != "parameter"
        return f"len({name})" if name and (grows or pushes) and not is_fresh else ""
    name = dotted(node)
    is_counted = any(dotted(each.target) == name for each in scope.all(cst.AugAssign))
    is_shared = isinstance(node, cst.Attribute) or name in scope.flow.outer_names
    return name if name and is_counted and is_shared else ""


def _is_idle_counter(
    counter: Binding, bound: cst.BaseExpression, cycle: tuple[RecursiveCall, ...]
) -> bool:
    """Whether a number that never changes can have no purpose but to count the levels."""
    others = [parameter for parameter, _ in _offsets(bound)]
    if not (amounts(bound) or parameter_amounts(counter)) or (not others and not amounts(bound)):
        return False
    if any(call.has_hidden_arguments for call in cycle) or _is_set_anew(cycle[-1], counter):
        return False
    if any(_advance(other, cycle) != 0 for other in others):
        return False
    tests = {test for call in cycle for test in stopping_tests(call)}
    given = {value for call in cycle for value in call.arguments.values()}
    return all(use in given or not tests.isdisjoint(ancestors(use)) for use in uses_of(counter))


def _is_set_anew(call: RecursiveCall, parameter: Binding) -> bool:
    """Whether `call` sets the parameter anew, which may well end the recursion."""
    value = call.arguments.get(parameter)
    if value:
        return not _offsets(value)
    return number(default_of(parameter)) is None


def _starts_short(counter: Binding, bounds: frozenset[float]) -> bool:
    """A default that is already at the bound ends the recursion of a call that omits it."""
    return number(default_of(counter)) not in bounds
