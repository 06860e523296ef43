"""Observed: the model had no parameters and gave a different answer on each call."""

import torch
from torch import nn


class Project(nn.Module):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return nn.Linear(x.shape[-1], 8)(x)  # expect: ML508
