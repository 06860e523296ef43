from contextlib import nullcontext

import torch
import torch.nn as layers
from torch.nn import LeakyReLU

MOMENTUM = 0.9


def build(width):
    return [
        layers.BatchNorm2d(width, 0.8),  # expect: ML509
        layers.BatchNorm1d(width, MOMENTUM),  # expect: ML509
        LeakyReLU(True),  # expect: ML509
        layers.BatchNorm2d(width, 1e-3),
        layers.BatchNorm2d(width, momentum=0.8),
        LeakyReLU(0.2, True),
        layers.ReLU(True),
    ]


def contexts(lock, use_amp):
    with torch.no_grad() and torch.autocast("cpu"):  # expect: ML510
        pass
    with open("a") and open("b") as second:  # expect: ML510
        second.read()
    with lock or nullcontext():
        pass
    with use_amp and torch.autocast("cpu") or nullcontext():
        pass
    with torch.no_grad(), torch.autocast("cpu"):
        pass


def from_options(dropout=False, inplace=False, is_fast: bool = False):
    return [
        layers.Dropout(dropout),
        LeakyReLU(inplace),  # expect: ML509
        LeakyReLU(is_fast),  # expect: ML509
    ]
