"""Observed: RecursionError because every level starts a new visited set."""

def count_objects(root, visited=None):
    visited = set() if visited is None else visited
    if id(root) in visited or not hasattr(root, "__dict__"):
        return 0
    visited.add(id(root))
    return 1 + sum(count_objects(v) for v in vars(root).values())  # expect: ML102
