"""Observed: a bracket pattern does not accept text."""

def square(term):
    match term:
        case [*parts]:
            return [square(p) for p in parts]  # opt-in: ML105
        case int():
            return term * term
        case _:
            return term
