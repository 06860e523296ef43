import torch
from torch import nn


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.BatchNorm1d(4)

    def forward(self, x):
        return self.norm(x)


def package(model, file):
    torch.jit.trace(model, torch.ones(2, 4)).save(file)
