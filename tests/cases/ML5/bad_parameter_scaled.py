"""Observed: the scaled value was a plain tensor, absent from parameters() and state_dict()."""

import torch
from torch import nn


class Scale(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gain = 0.1 * nn.Parameter(torch.ones(3))  # expect: ML504
