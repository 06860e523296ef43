"""The second install saved the hook as its own original, and building a Linear raised RecursionError."""
import torch

LOOKUPS = []


def logged_lookup(module, key):
    LOOKUPS.append(key)
    return module.stock_lookup(key)


def start_logging():
    torch.nn.Module.stock_lookup = torch.nn.Module.__getattr__
    torch.nn.Module.__getattr__ = logged_lookup  # expect: ML201
