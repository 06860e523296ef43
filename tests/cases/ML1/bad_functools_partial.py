"""Observed: RecursionError for metrics that include a split name."""

import functools
from collections.abc import Sequence


def rounded(metric, digits):
    if isinstance(metric, float):
        return round(metric, digits)
    if isinstance(metric, Sequence):
        return list(map(functools.partial(rounded, digits=digits), metric))  # expect: ML101
    return metric
