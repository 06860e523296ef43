"""The replacement called the patched method by name, so building a Linear raised RecursionError."""
import torch.nn as tnn


def accept_any_case(enabled):
    base = tnn.Module
    if enabled:
        base.__getattr__ = lambda mod, key: base.__getattr__(mod, key.lower())  # expect: ML201
