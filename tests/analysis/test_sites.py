"""However a value comes to a function, that function is selected."""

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


KEPT_TENSOR = """
class Images({base}):
    def __init__(self, pixels):
        self.images = torch.from_numpy(pixels)
    def scaled(self, index):
        image = self.images[index]
        image /= 255
        return image
{members}
"""
PROTOCOL = "    def __len__(self): return 1\n    def __getitem__(self, n): return self.scaled(n)"


@pytest.mark.parametrize(("base", "members"), [("torch.utils.data.Dataset", ""), ("", PROTOCOL)])
def test_a_conversion_that_a_dataset_keeps(base, members):
    text = KEPT_TENSOR.format(base=base, members=members)
    assert [each.code for each in lint(text) if each.level == "error"] == ["ML303"]


@pytest.mark.parametrize(
    "conversion", ["convert(a)", "self.convert(a)", "Scaler.shared(a)", "SHARED", "aliased(a)"]
)
def test_a_conversion_in_other_code(conversion):
    text = f"""
        ARRAY = np.load("a.npy", mmap_mode="r+")
        SHARED = torch.from_numpy(ARRAY)
        aliased = torch.from_numpy
        def convert(a): return torch.from_numpy(a)
        class Scaler:
            def convert(self, a): return convert(a)
            @staticmethod
            def shared(a): return convert(a)
        class Heir(Scaler):
            def scale(self, a):
                tensor = {conversion}
                tensor /= 255
                return tensor
        """
    findings = lint(dedent(text), exhaustive=True)
    assert "ML303" in [each.code for each in findings]
    assert lint(dedent(text)) == findings
