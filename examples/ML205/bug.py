"""Probe a wrapper whose __init__ has not run yet."""
from torch import nn


class Adapter(nn.Module):
    def __init__(self, layer):
        super().__init__()
        self.layer = layer

    def __getattr__(self, name):
        try:
            return super().__getattr__(name)
        except AttributeError:
            return getattr(self.layer, name)


empty = Adapter.__new__(Adapter)
print("sharded:", hasattr(empty, "shard"))
