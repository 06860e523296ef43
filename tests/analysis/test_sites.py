"""However a value comes to an attribute, the method that reads it is selected."""

from textwrap import dedent, indent

import pytest

from tests.rules.support import lint

HELPERS = """
def squashing(): return nn.Softmax(1)
def head_of(model): return model.head
def fill(layers): layers.append(nn.Softmax(1))
class Squash(nn.Module):
    def forward(self, x): return x.softmax(1)
class Base(nn.Module):
    def __init__(self, last=None):
        self.last = last
"""
# What goes into `__init__`, further members, and how the layer is read.
WAYS = [
    ("self.head = nn.Softmax(1)", "", "self.head"),
    ("made = nn.Softmax(1)\nkept = made\nself.head = kept", "", "self.head"),
    ("self.head, self.other = nn.Softmax(1), 1", "", "self.head"),
    ("self.head: nn.Module = squashing()", "", "self.head"),
    ("self.head = Squash()", "", "self.head"),
    ("self.head = lambda x: x.softmax(1)", "", "self.head"),
    ("def head(x): return x.softmax(1)\nself.head = head", "", "self.head"),
    ("self.head = partial(F.softmax, dim=1)", "", "self.head"),
    ("self.head = self.make()", "def make(self): return nn.Softmax(1)", "self.head"),
    ("self.first = nn.Softmax(1)\nself.head = self.first", "", "self.head"),
    ("self.keep(nn.Softmax(1))", "def keep(self, layer): self.head = layer", "self.head"),
    ("done = self.keep(nn.Softmax(1))", "def keep(self, layer): self.head = layer", "self.head"),
    ("", "def a(self): self.keep(squashing())\ndef keep(self, m): self.head = m", "self.head"),
    ("super().__init__(nn.Softmax(1))", "", "self.last"),
    ("Base.__init__(self, last=nn.Softmax(1))", "", "self.last"),
    ("self.add_module('head', nn.Softmax(1))", "", "self.head"),
    ("setattr(self, 'head', nn.Softmax(1))", "", "self.head"),
    ("self.head = nn.Softmax(1)", "", "getattr(self, 'head')"),
    ("self.head = nn.Softmax(1)", "", "head_of(self)"),
    ("for layer in [nn.Softmax(1)]:\n    self.head = layer", "", "self.head"),
    ("if (layer := nn.Softmax(1)):\n    self.head = layer", "", "self.head"),
    ("all = []\nall.append(nn.Softmax(1))\nself.head = nn.Sequential(*all)", "", "self.head"),
    ("all = []\nall += [nn.Softmax(1)]\nself.head = nn.Sequential(*all)", "", "self.head"),
    ("all = []\nfill(all)\nself.head = all[0]", "", "self.head"),
    ("all = []\nfill(layers=all)\nself.head = all[0]", "", "self.head"),
    ("self.heads = nn.ModuleList()\nfill(self.heads)", "", "self.heads[0]"),
    ("all = self.heads = nn.ModuleList()\nall.append(nn.Softmax(1))", "", "self.heads[0]"),
    ("self.heads = {}", "def add(self): self.heads['a'] = squashing()", "self.heads['a']"),
    ("self.heads = nn.ModuleList()", "def add(self): self.heads.append(Squash())", "self.heads[0]"),
    ("", "@property\ndef head(self): return squashing()", "self.head"),
    ("", "head = nn.Softmax(1)", "self.head"),
]


@pytest.mark.parametrize(("setting", "members", "layer"), WAYS)
def test_an_attribute(setting, members, layer):
    body = f"""
def __init__(self):
{indent(setting or "pass", "    ")}
{members}
def loss(self, x, y):
    return F.cross_entropy({layer}(x), y)
"""
    text = f"{HELPERS}class Net(Base):{indent(body, '    ')}"
    findings = lint(text, exhaustive=True)
    assert "ML512" in [each.code for each in findings]
    assert lint(text) == findings


@pytest.mark.parametrize("annotation", ["Squash", "'Squash'", "Squash | None", "Optional[Squash]"])
def test_an_annotated_parameter(annotation):
    text = f"""
        from typing import Optional
        def loss(model: {annotation}, x, y):
            return F.cross_entropy(model(x), y)
        """
    assert [each.code for each in lint(HELPERS + dedent(text))] == ["ML512"]
