"""What a child does with its input is part of its parent's graph."""
from mxnet.gluon import nn


class Residual(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.body = nn.Dense(2, in_units=2)

    def hybrid_forward(self, F, x):
        return x + self.body(x)


class Gated(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.value, self.gate = nn.Dense(2, in_units=2), nn.Dense(2, in_units=2)

    def hybrid_forward(self, F, x):
        return self.value(x) * F.sigmoid(self.gate(x))


class FourResidualsJoined(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = nn.HybridSequential()
        self.layers.add(*[Residual() for _ in range(4)])

    def hybrid_forward(self, F, x):
        return F.concat(*[layer(x) for layer in self.layers])  # expect: ML401


class FourGatedTerms(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = nn.HybridSequential()
        self.layers.add(*[Gated() for _ in range(4)])

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc


class ThreeGatedTerms(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = nn.HybridSequential()
        self.layers.add(*[Gated() for _ in range(3)])

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class ResidualsInARow(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = nn.HybridSequential()
        self.layers.add(*[Residual() for _ in range(20)])

    def hybrid_forward(self, F, x):
        return self.layers(x)


class Broken(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = nn.HybridSequential()
        self.layers.add(*[nn.Dense(2, in_units=2) for _ in range(7)])

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc


class ReportedOnlyAtTheChild(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.left, self.right = Broken(), Broken()

    def hybrid_forward(self, F, x):
        return F.concat(self.left(x), self.right(x))  # fails elsewhere


class SequentialSubclass(nn.HybridSequential):
    def __init__(self):
        super().__init__()
        self.add(*[nn.Dense(2, in_units=2) for _ in range(7)])

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self:
            acc = acc + layer(x)  # expect: ML401
        return acc
