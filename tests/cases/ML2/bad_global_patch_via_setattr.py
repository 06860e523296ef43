"""The hook probed an unset flag on the module, so building a Linear raised RecursionError."""
from torch import nn


def enable_tracing():
    previous = nn.Module.__getattr__

    def traced(module, key):
        if getattr(module, "noisy", False):
            print(key)
        return previous(module, key)

    setattr(nn.Module, "__getattr__", traced)  # expect: ML201
