"""The read-only hook worked and was removed even though forward raised."""
import contextlib

import torch
from torch import nn


@contextlib.contextmanager
def recording():
    names, previous = [], nn.Module.__getattr__
    nn.Module.__getattr__ = lambda mod, key: names.append(key) or previous(mod, key)  # opt-in: ML204
    try:
        yield names
    finally:
        nn.Module.__getattr__ = previous
