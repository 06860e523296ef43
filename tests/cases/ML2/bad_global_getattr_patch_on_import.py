"""After the patch, an unrelated nn.ReLU claims to have `warm_start` and returns [] for it."""
from torch import nn

_stock_lookup = nn.Module.__getattr__


def _lenient_lookup(layer, key):
    return [] if key == "warm_start" else _stock_lookup(layer, key)


nn.Module.__getattr__ = _lenient_lookup  # expect: ML201
