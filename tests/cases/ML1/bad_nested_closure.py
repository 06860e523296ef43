"""Observed: RecursionError when one output is text."""

import collections.abc as cabc


def total_loss(outputs):
    terms = []

    def gather(group):
        for term in group:
            if isinstance(term, cabc.Iterable):
                gather(term)  # expect: ML101
            else:
                terms.append(term)

    gather(outputs)
    return sum(terms)
