"""What the blocks next door are built from."""
from mxnet.gluon import nn


def dense():
    return nn.Dense(2, in_units=2)


class _Bank(nn.HybridBlock):
    def __init__(self, count):
        super().__init__()
        self.layers = nn.HybridSequential()
        for _ in range(count):
            self.layers.add(dense())


def mix(layers, value):
    acc = value
    for layer in layers:
        acc = acc + layer(value)
    return acc


def rows(value):
    return value.shape[0]
