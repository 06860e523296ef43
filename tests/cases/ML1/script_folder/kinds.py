from collections.abc import Sequence

TEXT = (str, bytes)
NESTED = (Sequence, set)


def is_nested(value):
    return isinstance(value, Sequence)


def is_batch(value):
    return is_nested(value) and not isinstance(value, TEXT)
