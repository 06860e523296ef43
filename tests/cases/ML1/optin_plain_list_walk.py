"""Observed: RecursionError only for a list that was made to contain itself."""


def count_leaves(tree):
    if isinstance(tree, (list, tuple)):
        return sum(count_leaves(branch) for branch in tree)  # opt-in: ML105
    return 1
