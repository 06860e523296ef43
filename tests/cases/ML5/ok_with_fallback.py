"""Observed: both contexts were entered; `or` picks a default and the comma joins them."""

import contextlib

import torch
from torch import nn


def predict(model, x, precision=None):
    with torch.no_grad(), precision or contextlib.nullcontext():
        return model(x)
