"""Observed: text is a leaf because the helper rejects it."""

from collections.abc import Iterable


def has_members(candidate):
    if isinstance(candidate, str | bytes):
        return False
    return isinstance(candidate, Iterable)


def members(target):
    if not has_members(target):
        return [target]
    return [leaf for member in target for leaf in members(member)]
