"""The projects that the release was run on. `python -m tests.released.record` says how."""

from tests.support import ROOT, markdown_cell, notebook

RECORDED = ROOT / "tests" / "released" / "recorded"
PLUGIN = ROOT / "tests" / "released" / "acme_rules.py"

PICKLES = "import pickle as p\n\n\ndef read(é):\n    return p.loads(é)\n"
REPORTED = {"src/a b.py": PICKLES, "src/n.ipynb": notebook(markdown_cell("intro"), PICKLES)}
OUTPUTS = {
    "default.txt": ["--show-source", "--statistics", "--count"],
    "pylint.txt": ["--format=pylint"],
    "template.txt": ["--format=%(row)d,%(col)d,%(code).1s,%(code)s:%(text)s %(path)s%(reset)s"],
    "github.txt": ["--format=github"],
    "findings.json": ["--format=json"],
    "gitlab.json": ["--format=gitlab"],
    "sarif.json": ["--format=sarif"],
    "junit.xml": ["--format=junit"],
}

_WALK = """\
from collections.abc import Sequence
def leaves(value):
    if isinstance(value, Sequence):
        return [leaf for item in value for leaf in leaves(item)]
    return [value]
"""
_MODEL = """\
import torch
import torch.nn.functional as F
from torch import nn
class Net(nn.Module):
    def __init__(self, vectors):
        super().__init__()
        self.table = nn.Parameter(torch.from_numpy(vectors))
        self.layers = [nn.Linear(4, 4), nn.Linear(4, 4)]
        self.heads = nn.ModuleList([nn.Linear(4, 4)] * 3)
    def forward(self, x):
        for layer in self.layers:
            x = F.dropout(
                layer(x),  # a comment
                p=.5,
            )
        return nn.Linear(4, 2)(x @ self.table)
def train(loader):
    model = nn.Linear(4, 2)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for x, y in loader:
        F.mse_loss(model(x), y).backward()
        optimizer.step()
    with torch.no_grad() and torch.autocast("cpu"):
        model(x)
"""
_PATCH = "import torch\ntorch.nn.Module.__getattr__ = hook\n"
BASELINED = {
    "walk.py": _WALK,
    "pkg/model.py": _MODEL,
    "déjà vu.py": _PATCH + _PATCH,
    "n.ipynb": notebook("x = 1", _PATCH),
}


def with_plugin(project):
    return project.add_plugin("acme_rules", "acme").write(
        {"../site/acme_rules.py": PLUGIN.read_bytes()}
    )
