"""Observed: RecursionError for text, while bytes pass through."""

from collections.abc import Sequence


def duplicate(blob):
    if isinstance(blob, Sequence) and not isinstance(blob, (bytes, bytearray)):
        return [duplicate(chunk) for chunk in blob]  # expect: ML101
    return blob
