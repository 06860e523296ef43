import torch
import torch.nn.functional as F
from torch import nn


def attend(states, rate):
    return F.dropout(states, rate)


def gate(maps):
    return nn.Conv2d(3, 3, 1)(maps)


def weight(size):
    return nn.Parameter(torch.randn(size))


def stack(block, depth):
    return [block(2, 2) for _ in range(depth)]
