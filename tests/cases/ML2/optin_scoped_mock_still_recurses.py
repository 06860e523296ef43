"""The patch was undone on exit, but inside the block its write raised RecursionError under Fabric."""
from unittest.mock import patch

import torch
from lightning_fabric import Fabric

stock_lookup = torch.nn.Module.__getattr__


def noting_lookup(module, key):
    found = stock_lookup(module, key)
    module.latest_key = key
    return found


def run_noted(model, batch):
    with patch.object(torch.nn.Module, "__getattr__", noting_lookup):  # opt-in: ML204
        return model(batch)
