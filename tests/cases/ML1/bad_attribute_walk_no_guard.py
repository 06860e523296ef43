"""CPython 3.7 and 3.11: RecursionError on one back reference; there is no cap and no visited set."""
from types import SimpleNamespace


def move_to(node, device):
    if not hasattr(node, "__dict__"):
        return
    node.device = device
    for member in vars(node).values():
        move_to(member, device)  # expect: ML102
