"""Add eight convolutions of the input to the input."""
from mxnet import nd
from mxnet.gluon import nn


class ConvBank(nn.HybridBlock):
    def __init__(self, count):
        super().__init__()
        self.convs = nn.HybridSequential()
        for _ in range(count):
            self.convs.add(nn.Conv2D(2, 3, padding=1))

    def hybrid_forward(self, F, input):
        x = input
        for conv in self.convs:
            x = x + conv(input)
        return x


net = ConvBank(8)
net.initialize()
net.hybridize()
print(net(nd.ones((1, 2, 4, 4))).shape)
