"""An optimizer step rewrote the weights file on disk."""
import tempfile

import numpy as np
import torch


def open_weights(path):
    mapped = np.memmap(path, dtype="float32")
    return torch.nn.Parameter(torch.from_numpy(mapped))  # expect: ML301
