"""Stack three layers, each with weights of its own."""
from torch import nn


class Tower(nn.Module):
    def __init__(self, depth):
        super().__init__()
        self.layers = nn.ModuleList([nn.Linear(4, 4, bias=False) for _ in range(depth)])


print("weight matrices:", len(list(Tower(3).parameters())))
