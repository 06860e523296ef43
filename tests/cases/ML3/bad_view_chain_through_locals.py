"""After reshape, transpose, unsqueeze and detach the parameter still followed edits to the array."""
import numpy as np
import torch
from torch.nn import Module, Parameter


class Filters(Module):
    def __init__(self, taps):
        super().__init__()
        flat = torch.from_numpy(taps)
        grid = flat.reshape(2, -1).T
        batched = grid.unsqueeze(0).detach()
        self.kernel = Parameter(batched, requires_grad=False)  # expect: ML301
