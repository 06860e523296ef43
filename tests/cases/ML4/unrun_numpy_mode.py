"""NumPy mode, asked for block by block."""
from mxnet import npx, util
from mxnet.gluon import nn


@util.use_np
class Decorated(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x[:, ::-1]) * x
        return acc


class Inherited(Decorated):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x[:, ::-1]) * x
        return acc


class UsesItsOperators(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return F.npx.relu(x)[:, 0]


class Converted(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return x.as_np_ndarray()[:, 0].as_nd_ndarray()


class NotInNumpyMode(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return x[:, 0]  # expect: ML403


# npx.set_np()
