"""Normal use and deepcopy work, but hasattr on a not yet initialised instance raises RecursionError."""
import copy

from torch import nn


class Adapter(nn.Module):
    def __init__(self, trunk):
        super().__init__()
        self.trunk = trunk

    def __getattr__(self, key):
        try:
            return super().__getattr__(key)
        except AttributeError:
            return getattr(self.trunk, key)  # opt-in: ML205
