"""Observed: text and a self-containing list both end, with no text test at all."""

def skeleton(thing, entered=()):
    entered = (*entered, id(thing))
    try:
        parts = list(thing)
    except TypeError:
        return None
    return [skeleton(p, entered) for p in parts if id(p) not in entered and p != thing]
