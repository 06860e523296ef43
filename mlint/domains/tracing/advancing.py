"""Whether a random key is replaced between two uses, or between the passes of a loop."""

from __future__ import annotations

from mlint.domains.tracing.dependence import (
    holders_of,
    ingredients,
    is_first_time,
    is_spelled_alike,
    writes_in,
)
from mlint.domains.tracing.functions import frames_run, lambda_around
from mlint.domains.tracing.keys import Consumption, is_literal_index
from mlint.facts import jax_api
from mlint.semantic.bindings import binding_at, bindings_of
from mlint.semantic.flow import Step, goes_round, is_inside, loops_around, step_of, steps_after
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope
from mlint.syntax import cst
from mlint.syntax.outline import Function
from mlint.syntax.trees import last_word
from mlint.values.calls import method_name, receiver
from mlint.values.classes import all_methods
from mlint.values.evidence import tests_passed
from mlint.values.model import UNKNOWN_VALUE
from mlint.values.variables import bound


def is_same_key(one: cst.BaseExpression, other: cst.BaseExpression) -> bool:
    """Whether some path reads both, with nothing between that may replace the key."""
    if not is_spelled_alike(one, other):
        return False
    mine, theirs = (set(bindings_of(holders_of(each)[-1])) for each in (one, other))  # type: ignore[arg-type]
    if mine != theirs and mine.isdisjoint(theirs):
        return False
    start, end = sorted(map(step_of, (one, other)), key=lambda step: step.index)
    if start is end:
        return True
    changes = {_replaced_at(node) for node in replacements(one, start.scope)} - {end}
    return start not in changes and end in steps_after(start, stop=changes.__contains__)


@query()
def repeating_loop(use: Consumption) -> cst.CSTNode | None:
    """The loop or comprehension around it, if that has the same key on every pass."""
    loops, step = loops_around(use.call), step_of(use.call)
    if not loops or lambda_around(use.call) is not lambda_around(loops[0]):
        return None
    loop = loops[0]
    changes = [node for node in replacements(use.key, step.scope) if is_inside(node, loop)]
    if not all(_is_handed_back(node, use.key, loop) for node in changes):
        return None
    tests = (each for each in tests_passed(use.call) if each.test and is_inside(each.test, loop))
    is_once = not goes_round(use.call, loop) or any(_picks_one_pass(each, loop) for each in tests)
    return None if is_once else loop


def _is_handed_back(target: cst.CSTNode, key: cst.BaseExpression, loop: cst.CSTNode) -> bool:
    """As in `w, key = step(w, key)`, where `step` returns the key that it was given."""
    binding = binding_at(target)
    if not binding or not isinstance(key, cst.Name) or binding.kind != "assignment":
        return False
    earlier = (each for each in bindings_of(key) if not is_inside(each.target, loop))
    given = {value for each in earlier for value in bound(each, None)} - {UNKNOWN_VALUE}
    returned = bound(binding, None)
    return bool(returned) and given.issuperset(returned)


def _picks_one_pass(step: Step, loop: cst.CSTNode) -> bool:
    """As `if i == 0` and `if noise is None` do."""
    test = step.test
    if not isinstance(test, cst.BaseExpression):
        return True
    if is_first_time(step):
        return True
    if isinstance(test, cst.Comparison) and isinstance(test.left, cst.BinaryOperation):
        return False  # i % n == 0
    names = (each for each in ingredients(test) if isinstance(each, cst.Name))
    if not any(is_inside(each.target, loop) for name in names for each in bindings_of(name)):
        return False
    operator = test.comparisons[0].operator if isinstance(test, cst.Comparison) else None
    return isinstance(operator, cst.Equal) == step.outcome


def replacements(key: cst.BaseExpression, scope: Scope) -> list[cst.CSTNode]:
    """The targets and the calls in `scope` that may put another key in that place."""
    places = holders_of(key)
    found: list[cst.CSTNode] = [
        write.target
        for write in writes_in(scope)
        if any(is_spelled_alike(write.target, place) for place in places)
        or (isinstance(write.target, cst.Subscript) and _is_any_item(write.target, places))
    ]
    found += (
        each.target
        for each in scope.bound.values()
        if each.kind in ("other", "context") and each.name == last_word(places[-1])
    )
    is_local = len(places) == 1 and not _is_shared(last_word(key), scope)
    return found + [call for call in scope.calls if not is_local and _may_replace(call, key)]


def _is_any_item(target: cst.Subscript, places: list[cst.BaseExpression]) -> bool:
    is_literal = all(is_literal_index(each.slice) for each in target.slice)
    return not is_literal and any(is_spelled_alike(target.value, each) for each in places[1:])


def _is_shared(name: str, scope: Scope) -> bool:
    if any(name in each.flow.outer_names for each in scope.outermost.with_inner()):
        return True
    return any(name in function.digest.shared for function in scope.outline.functions)


def _may_replace(call: cst.Call, key: cst.BaseExpression) -> bool:
    holders = holders_of(key)[1:]
    given = [receiver(call), *(each.value for each in call.args)]
    is_involved = any(each and is_spelled_alike(each, one) for each in given for one in holders)
    if holders and not is_involved:
        return False
    functions = [each.code for each in frames_run(call) if isinstance(each.code, Function)]
    if not functions:
        is_asked = any(given[0] and is_spelled_alike(given[0], one) for one in holders)
        return is_asked and method_name(call) not in jax_api.STATE_UPDATES
    if not isinstance(key, cst.Attribute):
        return True
    names = frozenset(map(last_word, holders_of(key)[:-1]))
    return any(_may_set(function, names) for function in functions)


@query(start=False)
def _may_set(function: Function, attributes: frozenset[str]) -> bool:
    """Itself, or through the other methods of its class."""
    if not attributes.isdisjoint(function.digest.stored):
        return True
    methods = all_methods(function.owner) if function.owner else ()
    return any(_may_set(each, attributes) for each in methods if each.name in function.digest.names)


def _replaced_at(node: cst.CSTNode) -> Step:
    """Where one of the `replacements` takes effect."""
    binding = binding_at(node)
    return binding.step if binding else step_of(node)
