"""ML403 is an error only where the block is seen to become a graph."""

import pytest

from tests.rules.support import only

BLOCK = """
from mxnet.gluon import nn

class Flat(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return x.reshape((x.shape[0], -1))

class Outer(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.body = nn.HybridSequential()
        self.body.add(nn.Dense(2), Flat())
"""


@pytest.mark.parametrize(
    ("code", "level"),
    [
        ("", "warning"),
        ("Flat().hybridize(False)", "warning"),
        ("loss, net = Flat(), nn.Dense(1)\nnet.hybridize()", "warning"),
        ("net = Flat()\nnet.export('net')", "error"),
        ("net = Outer()\nnet.hybridize()", "error"),
        ("def train(net): net.hybridize()\ndef build(): return Flat()\ntrain(build())", "error"),
        ("class Sub(Flat): ...\nSub().hybridize()", "error"),
        ("class Own(Outer):\n  def __init__(self): self.a = Flat(); self.hybridize()", "error"),
    ],
)
def test_level(code, level):
    finding = only("ML403", f"{BLOCK}\n{code}\n")
    assert finding.level == level
    assert bool(finding.related) == (level == "error")
