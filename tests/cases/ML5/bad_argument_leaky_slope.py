"""Observed: True became a slope of 1, so the activation returned its input unchanged."""

import torch
from torch import nn


def activation() -> nn.Module:
    return nn.LeakyReLU(True)  # expect: ML509
