"""Let an adapter answer for the layer that it wraps."""
from torch import nn


class Adapter(nn.Module):
    def __init__(self, layer):
        super().__init__()
        self.layer = nn.Sequential(layer, nn.ReLU())

    def __getattr__(self, name):
        return getattr(self.layer[0], name)


print(Adapter(nn.Linear(4, 2)).in_features)
