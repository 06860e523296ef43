"""After assigning to .data, re-initialising the layer zeroed the imported arrays."""
import numpy as np
import torch


def import_weights(model, arrays):
    for name, param in model.named_parameters():
        param.data = torch.from_numpy(arrays[name])  # expect: ML301
