"""Observed: text reaches its own handler although it is registered last."""

from collections.abc import Sequence
from functools import singledispatch


@singledispatch
def weight(value):
    return 1


@weight.register(Sequence)
def _weight_of_parts(value):
    return sum(weight(v) for v in value)  # opt-in: ML105


@weight.register
def _weight_of_text(value: str):
    return len(value)
