"""Observed: RecursionError because the constant lists an abstract type that text satisfies."""

from collections.abc import Sequence

BRANCH_TYPES = (set, frozenset, Sequence)


def nesting(item):
    if not isinstance(item, BRANCH_TYPES):
        return 0
    return 1 + max((nesting(sub) for sub in item), default=0)  # expect: ML101
