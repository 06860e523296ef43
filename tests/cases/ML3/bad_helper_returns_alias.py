"""A tensor made in a helper and stored by its caller followed edits to the array."""
import numpy as np
import torch


def as_row(values):
    return torch.from_numpy(values).view(1, -1)


class Shift(torch.nn.Module):
    def __init__(self, offsets):
        super().__init__()
        self.offsets = torch.nn.Parameter(as_row(offsets))  # expect: ML301
