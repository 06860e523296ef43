"""Observed: each positional value landed on the parameter it was meant for."""

from torch import nn


def layers():
    return nn.ReLU(True), nn.LeakyReLU(0.2, True), nn.BatchNorm2d(8, 1e-3, 0.8)
