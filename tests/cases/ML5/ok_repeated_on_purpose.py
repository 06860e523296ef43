"""Observed: the named head was tied only when asked, and the repeated activation had no state."""

import copy

from torch import nn


def heads(count, share):
    head = nn.Linear(4, 4, bias=False)
    if share:
        return nn.ModuleList([head] * count)
    return nn.ModuleList([copy.deepcopy(head) for _ in range(count)])


def activations(count):
    return nn.ModuleList([nn.ReLU()] * count)
