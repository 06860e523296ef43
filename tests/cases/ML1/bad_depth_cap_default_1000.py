"""CPython 3.7 and 3.11: RecursionError on one back reference; the cap of 1000 is never reached."""
from types import SimpleNamespace


def rewind_streams(node, level=0, ceiling=1000):
    if level >= ceiling:
        return
    if hasattr(node, "seek"):
        node.seek(0)
    for member in getattr(node, "__dict__", {}).values():
        rewind_streams(member, level + 1, ceiling)  # expect: ML103
