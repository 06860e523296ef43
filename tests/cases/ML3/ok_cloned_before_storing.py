"""Neither the parameter nor the buffer saw a later edit to the array."""
import numpy as np
import torch
from torch import nn


class Affine(nn.Module):
    def __init__(self, values):
        super().__init__()
        self.gain = nn.Parameter(torch.from_numpy(values).clone().view(1, -1))
        self.register_buffer("origin", torch.from_numpy(values).view(-1).detach().clone())
