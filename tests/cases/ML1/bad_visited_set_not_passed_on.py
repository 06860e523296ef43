"""CPython 3.7 and 3.11: RecursionError; every call starts with an empty visited set."""
from types import SimpleNamespace


def count_objects(node, seen=None):
    seen = set() if seen is None else seen
    if id(node) in seen:
        return 0
    seen.add(id(node))
    total = 1
    for member in getattr(node, "__dict__", {}).values():
        total += count_objects(member)  # expect: ML102
    return total
