"""Compute eight heads, and count the uses of their input. ML401 needs eight or more."""
from mxnet import nd, sym
from mxnet.gluon import nn


class Heads(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.heads = nn.HybridSequential()
        for _ in range(8):
            self.heads.add(nn.Dense(2))

    def hybrid_forward(self, F, features):
        outputs = []
        for head in self.heads:
            outputs.append(head(features))
        return F.concat(*outputs)


net = Heads()
net.initialize()
net.hybridize()
print(net(nd.ones((1, 4))).shape)
print("uses of the input:", net(sym.var("image")).debug_str().count("=image("))
