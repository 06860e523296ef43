"""A plain attribute on an indirect Module subclass changed the output when the array was reused."""
import numpy as np
import torch
from torch import nn


class Stage(nn.Module):
    def describe(self):
        return type(self).__name__


class Gate(Stage):
    def __init__(self, keep):
        super().__init__()
        self.keep = torch.from_numpy(keep)  # expect: ML301

    def forward(self, x):
        return x * self.keep
