"""NumPy mode, switched on for the process."""
from mxnet import npx
from mxnet.gluon import nn

npx.set_np()


class Bank(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x[:, ::-1]) * x
        return acc
