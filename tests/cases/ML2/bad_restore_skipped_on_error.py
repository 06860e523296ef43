"""An exception in forward skipped the restore and left every module patched."""
import torch
from torch import nn


def names_used(model, batch):
    names, previous = [], nn.Module.__getattr__

    def spy(module, key):
        names.append(key)
        return previous(module, key)

    nn.Module.__getattr__ = spy  # expect: ML201
    model(batch)
    nn.Module.__getattr__ = previous
    return names
