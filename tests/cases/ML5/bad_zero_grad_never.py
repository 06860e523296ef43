"""Observed: four steps on a constant gradient of 1 moved the weight by 10, not 4."""

import torch
from torch import nn


def fit(weight: nn.Parameter, steps: int) -> None:
    optimizer = torch.optim.SGD([weight], lr=1.0)
    for _ in range(steps):
        weight.sum().backward()
        optimizer.step()  # expect: ML511
