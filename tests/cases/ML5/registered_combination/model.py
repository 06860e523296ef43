from bounds import Bounds
from torch import nn


class Bounded(nn.Module):
    def __init__(self):
        super().__init__()
        self.by_name = {}

    def bound(self, name, bounds: Bounds):
        both = bounds.joined(self.by_name[name]) if name in self.by_name else bounds
        self.add_module(name, both)
        self.by_name[name] = both
