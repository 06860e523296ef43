"""Observed: the text case wins over the Sequence() case."""

from collections.abc import Sequence


def jsonish(term):
    match term:
        case None | str() | int():
            return term
        case Sequence():
            return [jsonish(t) for t in term]  # opt-in: ML105
        case _:
            return repr(term)
