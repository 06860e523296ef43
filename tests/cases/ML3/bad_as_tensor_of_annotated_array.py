"""as_tensor without a dtype shared the array, and the running average overwrote it."""
import numpy as np
import torch
from torch import nn


class RunningMean(nn.Module):
    def __init__(self, start: np.ndarray):
        super().__init__()
        self.value = nn.Buffer(torch.as_tensor(start))  # expect: ML301

    def forward(self, x):
        return self.value.lerp_(x, 0.5)
