"""Plain modules worked, but Fabric.setup raised RecursionError."""
import torch
from lightning_fabric import Fabric
from torch.nn.modules.module import Module

stock_lookup = Module.__getattr__


def remember_lookup(module, key):
    found = stock_lookup(module, key)
    module.latest_key = key
    return found


Module.__getattr__ = remember_lookup  # expect: ML201
