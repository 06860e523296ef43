"""Observed: RecursionError when both sides hold the same word."""

def same_values(left, right):
    try:
        pairs = zip(iter(left), iter(right))
    except TypeError:
        return left == right
    return all(same_values(a, b) for a, b in pairs)  # expect: ML101
