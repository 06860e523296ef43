"""Observed: an optimizer step moved the head and left the appended layers untouched."""

import torch
from torch import nn


class Stack(nn.Module):
    def __init__(self, depth: int) -> None:
        super().__init__()
        self.stages = []  # expect: ML503
        for _ in range(depth):
            self.stages.append(nn.Linear(3, 3))
        self.head = nn.Linear(3, 1)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        for stage in self.stages:
            x = stage(x)
        return self.head(x)
