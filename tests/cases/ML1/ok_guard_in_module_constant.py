"""Observed: text is kept because a composed constant covers it."""

from collections.abc import Sequence
from functools import partial

TEXT = (str, bytes)
OPAQUE = TEXT + (range,)


def shift(item, by):
    if isinstance(item, OPAQUE):
        return item
    if isinstance(item, Sequence):
        return list(map(partial(shift, by=by), item))  # opt-in: ML105
    return item + by
