"""Observed: RecursionError because only the prefix is tested for text."""

from collections.abc import Sequence


def name_values(values, prefix):
    if not isinstance(prefix, str):
        raise TypeError("prefix must be text")
    if not isinstance(values, Sequence):
        return {prefix: values}
    named = {}
    for n, value in enumerate(values):
        named.update(name_values(value, f"{prefix}.{n}"))  # expect: ML101
    return named
