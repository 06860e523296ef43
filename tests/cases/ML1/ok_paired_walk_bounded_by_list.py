"""Observed: text on the right ends because the left side must be a list."""

from collections.abc import Sequence


def pair_up(template, values):
    if isinstance(template, list) and isinstance(values, Sequence):
        return [pair_up(t, v) for t, v in zip(template, values)]  # opt-in: ML105
    return template, values
