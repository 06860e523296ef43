"""What `kind_of` makes of the argument of `probe(...)`."""

import pytest

from mlint.catalog.rule import Report, rule
from mlint.checking.engine import analyse
from mlint.semantic.workspace import Workspace
from mlint.syntax.trees import dotted
from mlint.values.kinds import Kind, kind_of

NET = """
class Net(nn.Module):
    def __init__(self, other):
        self.fc = nn.Linear(1, 1)
        self.blocks = nn.ModuleList()
        self.gain = nn.Parameter(torch.ones(1))
        self.other = other
        self.register_buffer('mean', other)
"""
SAMPLES = {
    Kind.TENSOR: [
        "probe(torch.zeros(1).to(d).view(2)[0] * 2)",
        "def f(x: 'torch.Tensor | None'): probe(x)",
        "def f(x: typing.Optional[torch.FloatTensor]): probe(x)",
        "def f(xs: list[Tensor]):\n for x in xs: probe(x)",
        "def f(x):\n if torch.is_tensor(x): probe(x)",
        "def f(x):\n if not isinstance(x, Tensor): return\n probe(x)",
        "def f(x):\n probe(x)\n return x.dim()",
        "def f(x):\n probe(x)\n return F.relu(x)",
        "x = torch.ones(1)\nwhile c:\n x = x.cuda()\n probe(x)",
        "x = torch.ones(1)\nwhile c:\n x += 1\n probe(x)",
        NET + "    def f(self, x): probe(self.fc(x))",
        NET + "probe(Net(1).mean)",
    ],
    Kind.PARAMETER: [
        "def f(m):\n for p in m.parameters(): probe(p)",
        "def f(m):\n for i, (n, p) in enumerate(m.named_parameters()): probe(p)",
        "probe(nn.Buffer(x))",
        NET + "probe(Net(1).gain)",
        NET + "probe(Net(1).fc.weight)",
    ],
    Kind.MODULE: [
        "probe(deepcopy(nn.Linear(1, 1).to(d).eval()))",
        "def f(m):\n probe(m)\n m.parameters()",
        "def f(m):\n for c in list(m.children())[:3]: probe(c)",
        "from torchvision import models\nprobe(models.resnet18().fc)",
        "from transformers import AutoModel\nprobe(AutoModel.from_pretrained(p))",
        NET + "def build(): return Net(1)\nprobe(build().blocks[0])",
        NET + "class Sub(Net):\n def f(self):\n  for b in self.blocks: probe(b)",
    ],
    Kind.OPTIMIZER: ["probe(optim.Adam(p))", "class Mine(optim.Optimizer): pass\nprobe(Mine())"],
    Kind.SCHEDULER: ["probe(optim.lr_scheduler.StepLR(o, 1))"],
    Kind.SCALER: ["probe(torch.cuda.amp.GradScaler() if amp else None)"],
    None: [
        "def f(model): probe(model)",
        "probe(np.zeros(1).reshape(1))",
        "probe(nn.Linear(1, 1) if c else torch.ones(1))",
        "def f(x):\n if c: x.parameters()\n else: probe(x)",
        "def f(x):\n if torch.is_tensor(x): return\n probe(x)",
        "def f(x):\n if torch.is_tensor(x):\n  x = g(x)\n  probe(x)",
        "def f(*xs: Tensor): probe(xs)",
        "probe(nn.LSTM(1, 1)(x))",
        NET + "probe(Net(1).other)",
    ],
}


def probed(text):
    seen = []

    @rule("XX001", "probe")
    def check(scope):
        for call in scope.calls:
            if dotted(call.func) == "probe":
                seen.append(kind_of(call.args[0].value))
                yield Report(call, "seen", "")

    findings = analyse(text + "\n", "/nowhere/sample.py", [check], Workspace()).findings
    assert [finding.message for finding in findings] == ["seen"]
    return seen[0]


@pytest.mark.parametrize(("kind", "text"), [(k, t) for k, texts in SAMPLES.items() for t in texts])
def test_kind(kind, text):
    assert probed(text) is kind


def test_a_long_sum_and_a_deep_chain_of_helpers():
    chain = "".join(f"def f{i}(): return f{i + 1}()\n" for i in range(2000))
    text = f"{chain}def f2000(): return torch.ones(1)\nprobe(f0(){' + 1' * 900})"
    assert probed(text) is Kind.TENSOR
