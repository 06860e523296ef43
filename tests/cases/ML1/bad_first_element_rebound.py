"""Observed: RecursionError when the first field is an identifier string."""

from collections.abc import Iterable


def first_scalar(bundle):
    if isinstance(bundle, Iterable):
        bundle = next(iter(bundle), None)
        return first_scalar(bundle)  # expect: ML101
    return bundle
