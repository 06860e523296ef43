"""Flatten a batch, eagerly and then hybridized."""
from mxnet import nd
from mxnet.gluon import nn


class Flatten(nn.HybridBlock):
    def hybrid_forward(self, F, batch):
        return batch.reshape((0, -1))


net = Flatten()
print("eager:", net(nd.ones((2, 3, 4))).shape)
net.hybridize()
print("hybridized:", net(nd.ones((2, 3, 4))).shape)
