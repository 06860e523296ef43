"""Observed: four entries held 20 parameters in all, not 80, because they are one layer."""

from torch import nn


def tower(depth: int) -> nn.ModuleList:
    return nn.ModuleList([nn.Linear(4, 4)] * depth)  # expect: ML507
