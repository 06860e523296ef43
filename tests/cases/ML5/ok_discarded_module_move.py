"""Observed: Module.to changed the layer in place, so dropping its result lost nothing."""

import torch
from torch import nn


def widen(x):
    if torch.is_tensor(x):
        return x.to(torch.float64)
    if isinstance(x, nn.Module):
        x.to(torch.float64)
    return x
