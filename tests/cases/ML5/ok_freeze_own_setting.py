"""Observed: everything was frozen; self.requires_grad is only this module's stored option."""

import torch
from torch import nn


class Filterbank(nn.Module):
    def __init__(self, requires_grad=False):
        super().__init__()
        self.requires_grad = requires_grad
        self.embedding = nn.Parameter(torch.ones(4))
        self.embedding.requires_grad = self.requires_grad
        self.project = nn.Linear(4, 4)
        self.project.requires_grad_(self.requires_grad)
