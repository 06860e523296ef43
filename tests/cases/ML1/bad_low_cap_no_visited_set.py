"""CPython 3.7 and 3.11: still running after 5 s on three objects; a cap of 100 does not stop the doubling."""
from types import SimpleNamespace


def drop_caches(node, level=0, ceiling=100):
    if level >= ceiling or not hasattr(node, "__dict__"):
        return
    if hasattr(node, "cache"):
        node.cache.clear()
    for member in vars(node).values():
        drop_caches(member, level + 1, ceiling)  # expect: ML102
