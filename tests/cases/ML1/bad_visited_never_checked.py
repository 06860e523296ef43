"""Observed: RecursionError because the visited set is filled but never consulted."""

def collect_types(root, visited, kinds):
    visited.add(id(root))
    kinds.add(type(root))
    if hasattr(root, "__dict__"):
        for member in root.__dict__.values():
            collect_types(member, visited, kinds)  # expect: ML102
