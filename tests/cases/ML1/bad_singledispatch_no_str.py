"""Observed: RecursionError because text dispatches to the Iterable handler."""

from collections.abc import Iterable
from functools import singledispatch


@singledispatch
def export(value):
    return value


@export.register(Iterable)
def _export_each(value):
    return [export(v) for v in value]  # expect: ML101
