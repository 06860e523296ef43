"""Chains and cycles of any length end, with the right answer."""

from mlint.values.inference import infer
from tests.analysis.support import described, probed
from tests.rules.support import lint

LONG = 1500
STORE = "def keep(array):\n    return nn.Parameter(f0(array))\n"


def codes(text, path="/nowhere/sample.py"):
    return [finding.code for finding in lint(text, path)]


def test_a_long_chain_of_helpers():
    helpers = "".join(f"def f{n}(a):\n    return f{n + 1}(a)\n" for n in range(LONG))
    last = f"def f{LONG}(a):\n    return torch.from_numpy(a)\n"
    assert codes(helpers + last + STORE) == ["ML301"]


def test_a_long_chain_of_variables():
    steps = "".join(f"    v{n + 1} = v{n}.view(-1)\n" for n in range(LONG))
    text = f"def f0(a):\n    v0 = torch.from_numpy(a)\n{steps}    return v{LONG}\n"
    assert codes(text + STORE) == ["ML301"]


def test_of_too_many_bindings_the_latest_are_kept():
    steps = "".join(f"if c > {n}:\n    x = {n}\nelse:\n    y = 0\n" for n in range(100))
    (values,) = probed(infer, f"{steps}probe(x)")
    assert described(values) == {str(n) for n in range(68, 100)}


def test_a_long_chain_of_bases():
    classes = "".join(f"class C{n + 1}(C{n}): pass\n" for n in range(LONG))
    last = f"class Net(C{LONG}):\n    def forward(self, x):\n        return F.dropout(x)\n"
    assert codes(f"class C0(nn.Module): pass\n{classes}{last}") == ["ML502"]


def test_helpers_that_call_each_other_twice():
    body = "def f{}(a):\n    return f{next}(a) if a.ndim else f{next}(a.T)\n"
    helpers = "".join(body.format(n, next=n + 1) for n in range(60))
    last = "def f60(a):\n    return torch.from_numpy(a) if a.size else f0(a[1:])\n"
    assert codes(helpers + last + STORE) == ["ML301"]


def test_a_chain_of_files(tmp_path):
    for n in range(200):
        (tmp_path / f"m{n}.py").write_text(f"from m{n + 1} import f0\n")
    (tmp_path / "m200.py").write_text("import m0\ndef f0(a):\n    return torch.from_numpy(a)\n")
    assert codes(f"from m0 import f0\n{STORE}", tmp_path / "user.py") == ["ML301"]


def test_a_broken_function_in_an_imported_file_hides_only_itself(tmp_path):
    (tmp_path / "tools.py").write_text(
        "def f0(a):\n    return torch.from_numpy(a) +\ndef f1(a):\n    return torch.from_numpy(a)\n"
    )
    text = f"from tools import f0, f1\n{STORE}{STORE.replace('f0', 'f1')}"
    assert [(each.line, each.code) for each in lint(text, tmp_path / "user.py")] == [(5, "ML301")]


def test_a_model_whose_parts_may_be_of_its_own_class():
    parts = [f"part{n}" for n in range(8)]
    built = "".join(f"        self.{part} = self.build(cfg.{part})\n" for part in parts)
    applied = "".join(f"        x = self.{part}(x)\n" for part in parts)
    text = f"""
class Model(nn.Module):
    @classmethod
    def build(cls, cfg):
        return cls(cfg) if cfg.a else cls(cfg.b) if cfg.b else cls(cfg.c) if cfg.c else nn.ReLU()
    def __init__(self, cfg):
{built}
    def forward(self, x):
{applied}
        return x * 2
    def training_step(self, batch):
        out = self(batch)
        return F.mse_loss(out, batch) + self.fc(batch).sum().item()
def run(x, y):
    F.cross_entropy(Model(cfg)(x).softmax(1), y).backward()
"""
    assert "ML512" in codes(text)
