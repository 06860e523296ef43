"""Skipping Fabric's wrapper class avoided the recursion, though the patch stayed on every module."""
import torch
from lightning_fabric import Fabric
from lightning_fabric.wrappers import _FabricModule

stock_lookup = torch.nn.Module.__getattr__


def noting_lookup(module, key):
    found = stock_lookup(module, key)
    if not isinstance(module, _FabricModule):
        module.latest_key = key
    return found


torch.nn.Module.__getattr__ = noting_lookup  # expect: ML201
