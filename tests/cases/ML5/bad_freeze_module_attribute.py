"""Observed: the supposedly frozen stem received gradients and was moved by the optimizer."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Linear(2, 1)

    def freeze_stem(self) -> None:
        self.stem.requires_grad = False  # expect: ML505
