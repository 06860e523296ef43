"""Whether a first snapshot is only a placeholder, which the first real one replaces."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum

from mlint.semantic.flow import ancestors, is_inside
from mlint.semantic.scopes import Scope
from mlint.syntax import cst
from mlint.syntax.trees import walk
from mlint.values.constants import UNKNOWN, constants

_OUT_OF_REACH = 1e3  # No loss starts this high, and no score this low.


class Odds(IntEnum):
    """That a statement runs at least once."""

    OPEN = 0
    LIKELY = 1  # A score has to beat a literal, such as 0.
    SURE = 2


def odds_of(store: cst.CSTNode, placeholder: cst.CSTNode) -> Odds:
    tests = (
        _odds(branch.test) if is_inside(store, branch.body) else Odds.OPEN
        for branch in _branches(store)
        if not is_inside(placeholder, branch)
    )
    return min(tests, default=Odds.SURE)


def is_guarded_by_score(store: cst.CSTNode) -> bool:
    """Whether it runs only after some `<` or `>` has come out one way."""
    return any(
        isinstance(each, cst.ComparisonTarget) and _ranks(each.operator)
        for branch in _branches(store)
        for each in walk(branch.test)
    )


def compares_scores(scope: Scope) -> bool:
    comparisons = scope.all(cst.Comparison)
    return any(_ranks(each.comparisons[0].operator) for each in comparisons)


def _ranks(operator: cst.BaseCompOp) -> bool:
    return _is_below(operator) or isinstance(operator, cst.GreaterThan | cst.GreaterThanEqual)


def _is_below(operator: cst.BaseCompOp) -> bool:
    return isinstance(operator, cst.LessThan | cst.LessThanEqual)


def _branches(node: cst.CSTNode) -> Iterator[cst.If]:
    return (each for each in ancestors(node) if isinstance(each, cst.If))


def _odds(test: cst.BaseExpression) -> Odds:
    if isinstance(test, cst.BooleanOperation):
        either = max if isinstance(test.operator, cst.Or) else min
        return either(_odds(test.left), _odds(test.right))
    if not isinstance(test, cst.Comparison) or len(test.comparisons) > 1:
        return Odds.OPEN
    left, operator, right = test.left, test.comparisons[0].operator, test.comparisons[0].comparator
    if _ranks(operator):
        low, high = (left, right) if _is_below(operator) else (right, left)
        bars = [*_first_values(high), *(-each for each in _first_values(low))]
        is_sure = any(each >= _OUT_OF_REACH for each in bars) or -1 in _first_values(low)
        return Odds.SURE if is_sure else Odds.LIKELY if bars else Odds.OPEN
    # Such as `best is None` or `phase == "val"`.
    is_met = any(each is not UNKNOWN and each in constants(right) for each in constants(left))
    return Odds.SURE if is_met and isinstance(operator, cst.Is | cst.Equal) else Odds.OPEN


def _first_values(bar: cst.BaseExpression) -> list[float]:
    """The numbers that a variable or an attribute is set to. A margin makes no difference."""
    while isinstance(bar, cst.BinaryOperation):
        bar = bar.left
    is_named = isinstance(bar, cst.Name | cst.Attribute)
    return [each for each in constants(bar) if type(each) in (int, float)] if is_named else []
