"""Observed: RecursionError for an output tuple with a mode string."""

def count_items(thing):
    total = 0
    try:
        for inner in thing:
            total += count_items(inner)  # expect: ML101
    except TypeError:
        return 1
    return total
