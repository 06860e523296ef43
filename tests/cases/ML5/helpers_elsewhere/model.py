import ops
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = ops.weight(2) / 10  # expect: ML504
        self.layers = ops.stack(nn.Linear, 2)  # expect: ML503

    def forward(self, x):
        x = ops.attend(x, 0.1)  # expect: ML502
        return ops.gate(x)  # expect: ML508
