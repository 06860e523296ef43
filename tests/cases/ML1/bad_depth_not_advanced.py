"""Observed: RecursionError because the remaining budget never shrinks."""

def preview(root, budget=4):
    if budget == 0 or not hasattr(root, "__dict__"):
        return "..."
    return {k: preview(v, budget) for k, v in vars(root).items()}  # expect: ML103
