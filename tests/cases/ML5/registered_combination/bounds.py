import torch
from torch import nn


class Bounds(nn.Module):
    def __init__(self, low):
        super().__init__()
        self.register_buffer("low", low)

    def joined(self, other):
        return Bounds(torch.max(self.low, other.low))
