"""Observed: RecursionError because the text branch is never reached."""

from collections.abc import Sequence


def to_floats(field):
    if isinstance(field, Sequence):
        return [to_floats(piece) for piece in field]  # expect: ML101
    elif isinstance(field, str):
        return field
    return float(field)
