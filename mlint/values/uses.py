"""Where a value goes: the forward twin of `infer`."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from mlint.facts import passing
from mlint.semantic.bindings import is_target
from mlint.semantic.flow import parent, step_of
from mlint.semantic.memo import query
from mlint.syntax import cst
from mlint.syntax.sites import Mutates
from mlint.syntax.targets import unpacked
from mlint.values.calls import referenced_function
from mlint.values.model import (
    Context,
    Frame,
)
from mlint.values.moves import Spot, Use, moves_from, moves_into

_MAX_PLACES = 1000
_MAX_FILLING_PLACES = 300
_FILLS = Mutates(passing.ADDS_ONE, passing.ADDS_MANY)
_MAX_KEYS = 3


@query(start=())
def uses(node: cst.BaseExpression, context: Context = None) -> tuple[Use, ...]:
    """What is done with the value of `node`, or with a container that holds it.

    It is followed through variables, containers, attributes of the project's instances, arguments
    and returns, wrappers and moves; with SHALLOW, only as far as its own function has it; with
    ALONE, also back along the calls that led there.
    """
    return _followed(Spot(node, context), is_derived=False)


@query(start=())
def derived_uses(node: cst.BaseExpression, context: Context = None) -> tuple[Use, ...]:
    """As `uses`, and also of whatever is computed from the value or is a part of it."""
    return _followed(Spot(node, context), is_derived=True)


@query(start=())
def uses_that_may_fill(node: cst.BaseExpression, context: Context) -> tuple[Use, ...]:
    """As `uses`, of a container, and only along the ways on which it is usually filled.

    Every container that is looked into asks this, so it cannot follow each through the program.
    """
    found: list[Use] = []
    pending = [Spot(node, context)]
    seen = set(pending)
    for place in pending:
        if len(pending) > _MAX_FILLING_PLACES:
            return (*found, place.use("lost", node))
        for move in moves_from(place) if _may_lead_to_filling(place) else ():
            if isinstance(move, Use):
                found += [] if move.keys else [move]
            elif len(move.keys) <= 1 and move not in seen:  # As in `xs, ys = [], []`.
                seen.add(move)
                pending.append(move)
    return tuple(found)


def _may_lead_to_filling(place: Spot) -> bool:
    """Into a helper that is named and fills something, and back to the one caller that is known."""
    outer = parent(place.node)
    if isinstance(outer, cst.Return):
        return isinstance(place.context, Frame) and bool(place.context.invocation)
    if not isinstance(outer, cst.Arg):
        return not isinstance(outer, cst.Subscript) or bool(place.keys) or is_target(outer)
    call = None if outer.star else parent(outer)
    helper = referenced_function(call.func) if isinstance(call, cst.Call) else None
    return bool(helper and _FILLS.is_in(helper.digest))


def influences(
    node: cst.BaseExpression, context: Context, ends_at: Callable[[Use], bool]
) -> tuple[Use, ...]:
    """As `derived_uses`, with the tests too. What is computed by a use that ends it is left out."""
    return _followed(Spot(node, context), is_derived=True, ends_at=ends_at)


def _followed(
    start: Spot, is_derived: bool, ends_at: Callable[[Use], bool] | None = None
) -> tuple[Use, ...]:
    found: dict[Use, None] = {}
    pending, seen = [start], {start}
    for place in pending:
        if len(pending) > _MAX_PLACES:
            return (*found, start.use("lost", start.node))
        if ends_at and any(step.test is place.node for step in step_of(place.node).after):
            found[place.use("tested", place.node)] = None
        for move in moves_from(place):
            if ends_at and isinstance(move, Use) and ends_at(move):
                continue
            if isinstance(move, Use):
                found[move] = None
            for onward in (
                (_derived(move) if is_derived else ()) if isinstance(move, Use) else [move]
            ):
                if onward not in seen and len(onward.keys) <= _MAX_KEYS:
                    seen.add(onward)
                    pending.append(onward)
    return tuple(found)


def _derived(use: Use) -> Iterator[Spot]:
    node, context = use.node, use.value.context
    if use.is_followed or use.role in ("stored", "returned", "lost") or is_target(node):
        return
    if isinstance(node, cst.BaseExpression):
        yield Spot(node, context)
    elif isinstance(node, cst.For | cst.CompFor | cst.AugAssign | cst.AssignTarget):
        for target, _, _ in unpacked(node.target, None):
            onward = moves_into(target, Spot(target, context))
            yield from (each for each in onward if isinstance(each, Spot))
