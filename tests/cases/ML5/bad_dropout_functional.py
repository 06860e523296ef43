"""Observed: after eval(), about half of the outputs were still zeroed."""

import torch
import torch.nn.functional as F
from torch import nn


class Head(nn.Module):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return F.dropout(x, p=0.5)  # expect: ML502
