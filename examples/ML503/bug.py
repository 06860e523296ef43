"""Count the parameters that an optimizer or a checkpoint would get."""
from torch import nn


class Tower(nn.Module):
    def __init__(self, depth):
        super().__init__()
        self.layers = [nn.Linear(4, 4) for _ in range(depth)]

    def forward(self, features):
        for layer in self.layers:
            features = layer(features)
        return features


print("parameters:", len(list(Tower(3).parameters())))
