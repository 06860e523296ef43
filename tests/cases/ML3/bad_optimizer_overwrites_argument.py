"""One SGD step changed the caller's array from ones to 0.5."""
import numpy as np
import torch


class Scorer(torch.nn.Module):
    def __init__(self, prior):
        super().__init__()
        self.gain = torch.nn.Parameter(torch.from_numpy(prior))  # expect: ML301

    def forward(self, x):
        return (x * self.gain).sum()
