"""CPython 3.7 and 3.11: RecursionError with a cap of 600; the generator adds a second frame per level."""
from types import SimpleNamespace


def holds_lock(node, level=0):
    if level > 600 or not hasattr(node, "__dict__"):
        return False
    if hasattr(node, "acquire"):
        return True
    return any(holds_lock(member, level + 1) for member in vars(node).values())  # expect: ML103
