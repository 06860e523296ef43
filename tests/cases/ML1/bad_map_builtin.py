"""Observed: RecursionError for options that include a name."""

from collections.abc import Collection


def freeze(option):
    if isinstance(option, Collection):
        return tuple(map(freeze, option))  # expect: ML101
    return option
