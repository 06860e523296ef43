"""Observed: RecursionError for a batch holding one file name."""

from collections import abc


def outline(sample):
    if sample is None or isinstance(sample, float):
        return type(sample).__name__
    if isinstance(sample, abc.Sequence):
        slots = [*sample]
        position = 0
        while position < len(slots):
            slots[position] = outline(slots[position])  # expect: ML101
            position += 1
        return slots
    raise TypeError(f"cannot outline {sample!r}")
