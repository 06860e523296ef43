"""Observed: equal words compare directly."""

def alike(left, right):
    if isinstance(left, str) or isinstance(right, str):
        return left == right
    try:
        pairs = zip(iter(left), iter(right))
    except TypeError:
        return left == right
    return all(alike(a, b) for a, b in pairs)
