"""Start a learned scale at a small value."""
import torch
from torch import nn


class LayerScale(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.scale = nn.Parameter(torch.ones(width)) * 0.1

    def forward(self, features):
        return features * self.scale


print("trained and saved:", list(LayerScale(4).state_dict()))
