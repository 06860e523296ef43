"""Observed: both stayed random at inference, as intended: one says training=True, one is not a Module."""

import torch
import torch.nn.functional as F
from torch import nn


class AlwaysNoisy(nn.Module):
    def forward(self, x):
        return F.dropout(x, p=0.5, training=True)


class PerturbOutput:
    def __call__(self, module, args, output):
        return F.dropout(output, p=0.5)
