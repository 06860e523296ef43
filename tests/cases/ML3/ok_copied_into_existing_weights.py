"""copy_ and slice assignment moved the values across and left the memory separate."""
import numpy as np
import torch


def import_layer(layer, kernel, bias):
    with torch.no_grad():
        layer.weight.copy_(torch.from_numpy(kernel).T)
    layer.bias.data[:] = torch.from_numpy(bias)
