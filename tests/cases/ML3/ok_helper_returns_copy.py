"""The helper cloned, so the stored parameter ignored edits to the array."""
import numpy as np
import torch


def owned(values):
    borrowed = torch.from_numpy(values)
    return borrowed.clone()


class Shift(torch.nn.Module):
    def __init__(self, offsets):
        super().__init__()
        self.offsets = torch.nn.Parameter(owned(offsets))
