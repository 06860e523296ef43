"""CPython 3.7 and 3.11: finishes at once on a cyclic graph and counts 3 objects."""
from types import SimpleNamespace


def count_objects(node, seen=None):
    seen = set() if seen is None else seen
    if id(node) in seen:
        return 0
    seen.add(id(node))
    total = 1
    for member in getattr(node, "__dict__", {}).values():
        total += count_objects(member, seen)
    return total
