"""Tensor.set_ made the bias share the array, so zeroing the bias zeroed the array."""
import numpy as np
import torch


@torch.no_grad()
def install_bias(layer, values):
    layer.bias.set_(torch.from_numpy(values))  # expect: ML301
