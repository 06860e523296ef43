"""Observed: text is a leaf because the default leaf types include it."""

from collections.abc import Iterable


def unroll(stream, keep_whole=(str, bytes)):
    for element in stream:
        if isinstance(element, keep_whole) or not isinstance(element, Iterable):
            yield element
        else:
            yield from unroll(element, keep_whole)  # opt-in: ML105
