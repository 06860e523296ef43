"""Tensors built from sizes, list literals or tolist() were unaffected by edits to the array."""
import numpy as np
import torch
from torch.nn import Parameter


class Blank(torch.nn.Module):
    def __init__(self, rows, values):
        super().__init__()
        self.grid = Parameter(torch.Tensor(rows, 2).zero_())
        self.line = Parameter(torch.FloatTensor(rows).zero_())  # opt-in: ML305
        self.pair = Parameter(torch.as_tensor([0.0, 0.0]))
        self.listed = Parameter(torch.FloatTensor(values.tolist()))
        self.like = Parameter(torch.zeros_like(torch.from_numpy(values)))
