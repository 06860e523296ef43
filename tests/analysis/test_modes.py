"""Whether a model is modal, and in which mode it is at a moment."""

import pytest

from mlint.domains.steps.modal import is_modal
from mlint.domains.steps.switches import SWITCHING, Mode, mode_at
from mlint.semantic.flow import parent
from mlint.syntax.sites import Calls, Reaches
from mlint.toolkit import At, infer, scope_of, timeline
from tests.analysis.support import probed

CLASSES = """
class Block(nn.Module):
    def __init__(self, rate=0.1, norm=nn.Identity):
        super().__init__()
        self.layers = nn.Sequential(norm(4), nn.Dropout(rate))
    def forward(self, x):
        return self.layers(x)
class Net(nn.Module):
    def __init__(self, **options):
        super().__init__()
        self.blocks = nn.ModuleList(Block(**options) for _ in range(2))
    def forward(self, x):
        return x
    def freeze(self):
        self.train(False)
class Functional(nn.Module):
    def forward(self, x):
        return F.dropout(x, training=self.training)
def build():
    return Net().cuda()
def put_to_rest(model):
    model.freeze()
"""


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("Net()", True),
        ("nn.DataParallel(build())", True),
        ("Block(0)", False),
        ("Block(0, nn.BatchNorm1d)", True),
        ("Functional()", True),
        ("nn.Sequential(nn.Linear(1, 1), Block())", True),
        ("nn.LSTM(1, 1)", False),
        ("nn.LSTM(1, 1, 2, dropout=0.2)", True),
        ("unknown()", None),
    ],
)
def test_modal(model, expected):
    assert probed(lambda node: is_modal(infer(node)), f"{CLASSES}probe({model})") == [expected]


def _mode(node):
    line = timeline(scope_of(node), Reaches(Calls(SWITCHING)))
    [moment] = (each for each in line.calls if each.call is parent(parent(node)))
    return mode_at(line, moment, At(node))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("pass", Mode.TRAIN),
        ("model.eval", Mode.TRAIN),
        ("model.load_state_dict(weights)", Mode.TRAIN),
        ("other = Net(); other.eval()", Mode.TRAIN),
        ("model.eval()", Mode.EVAL),
        ("put_to_rest(model)", Mode.EVAL),
        ("model.eval(); model.train()", Mode.TRAIN),
        ("if flag: model.eval()", None),
        ("model.train(flag)", None),
        ("model.blocks.eval()", None),
        ("unknown(model)", None),
    ],
)
def test_mode(code, expected):
    assert probed(_mode, f"{CLASSES}model = build()\n{code}\nprobe(model)") == [expected]
