"""Observed: only autocast was entered; the output was bfloat16 and still carried its graph."""

import torch
from torch import nn


def predict(model: nn.Module, x: torch.Tensor) -> torch.Tensor:
    with torch.no_grad() and torch.autocast("cpu"):  # expect: ML510
        return model(x)
