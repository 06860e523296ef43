"""CPython 3.7 and 3.11: RecursionError; the caller hands in a countdown of 2000."""
from types import SimpleNamespace

HOP_BUDGET = 2000


def count_stages(stage, budget):
    if budget == 0 or stage is None:
        return 0
    return 1 + count_stages(stage.upstream, budget - 1)  # expect: ML103


def describe(stage):
    return "%d stages" % count_stages(stage, HOP_BUDGET)
