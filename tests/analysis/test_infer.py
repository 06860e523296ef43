"""What `infer` makes of the argument of `probe(...)`."""

import random

import pytest

from mlint.syntax import cst
from mlint.toolkit import NEARBY, constant, infer, may_be_same, scope_of
from tests.analysis.support import described, probed

LIBRARY = """
import torch
from torch import nn

class Net(nn.Module):
    def __init__(self, act=None):
        super().__init__()
        self.act = act
        self.fc = nn.Linear(1, 1)
    def forward(self, x):
        scores = self.fc(x)
        return self.act(scores), {"scores": scores, "sure": torch.softmax(scores, 1)}

class Stack(nn.Module):
    def __init__(self):
        self.net = nn.DataParallel(nn.Sequential(nn.Linear(1, 1), nn.Sequential(nn.Softmax(1))))
    def forward(self, x):
        return self.net(x)

class Base:
    def __init__(self, model, rate=0.5):
        self.model, self.rate = model, rate

class Trainer(Base):
    def __init__(self, model, **options):
        super().__init__(model.to("cpu"), **options)

class Compiled:
    def __init__(self):
        self.net = Net()
        self.net = torch.compile(self.net)
"""
WITH_LIBRARY = {
    "net = Net()\nprobe(Trainer(net).model)": {"Net"},
    "probe(Trainer(nn.ReLU()).model)\nTrainer(Net())": {"nn.ReLU"},
    "probe(Trainer(m).rate)": {"0.5"},
    "probe(Trainer(m, rate=2).rate)": {"2"},
    "probe(Net(nn.Sigmoid())(x)[0])": {"nn.Sigmoid()"},
    "probe(Net(act=torch.tanh).cuda()(x)[0])": {"torch.tanh"},
    "_, parts = Net()(x)\nprobe(parts['sure'])": {"torch.softmax"},
    "probe(Net().forward(x)[-1].get('scores'))": {"nn.Linear()"},
    "probe(Stack()(x))": {"nn.Softmax()"},
    "probe(nn.DataParallel(Stack())(x))": {"nn.Softmax()"},
    "probe(Stack().net.module[0])": {"nn.Linear"},
    "probe(Compiled().net)": {"Net"},
    "probe(copy.deepcopy(Net()).fc)": {"nn.Linear"},
}
ALONE = {
    "a, (b, c) = pair = 1, (2, 3)\nprobe(pair[1][0])": {"2"},
    "for n, (a, b) in enumerate(zip([1], [2, 3])): probe(b)": {"2", "3"},
    "for k, v in {'a': 1}.items(): probe(v)": {"1"},
    "xs = []\nxs.append(1)\nxs += [2]\nprobe(xs[i])": {"1", "2"},
    "xs, ys = [], []\nxs.append(1)\nys.append(2)\nprobe(xs[0])": {"1"},
    "d = {'a': []}\nd['a'].append(1)\nprobe(d['a'][0])": {"1"},
    "d = dict(a=1)\nd['b'] = 2\nprobe(d['b'])": {"2"},
    "probe(next(iter([f(y) for y in ys] + [1])))": {"?.f", "1"},
    "probe(list(map(torch.tanh, xs))[0])": {"torch.tanh"},
    "def g():\n yield 1\nfor x in g(): probe(x)": {"1"},
    "def f(a=1): probe(a)": {"<a>", "1"},
    "def f(a=1): probe(a)\nf(2)\nf()": {"2", "1"},
    "def f(a=0):\n probe(a)\n f(a + 1)\nf()": {"0", "Add"},
    "x = 1\nx = 2\ndef f(a=x): probe(a)\nx = 3\nf()": {"2"},
    "x = 1\nif c: x = 2\n@deco\ndef f(x=x): return x\nx = 3\nprobe(f())": {"1", "2"},
    "x = 1\nclass A:\n def f(self, a=x): return a\nx = 2\nprobe(A().f())": {"1"},
    "x = 1\ndef f(a=lambda: x): return a()\nx = 2\nprobe(f())": {"2"},
    "def f():\n x = 1\n def g(a=x): return a\n x = 2\n probe(g())": {"1"},
    "def f():\n x = 1\n def g(x=x): return x\n x = 2\n probe(g())": {"1"},
    "def f(a): return a\nf(1)\nprobe(f(2))": {"2"},
    "def f(*a, **k): return g(*a, **k)\ndef g(a, b): return b\nprobe(f(1, b=2))": {"2"},
    "def f(a):\n def g(): return a\n return g\nprobe(f(1)())": {"1"},
    "def f(a): return lambda b: (a, b)\nprobe(f(1)(2)[1])": {"2"},
    "def f(a, b): return b\nprobe(partial(f, 1)(2))": {"2"},
    "def f(): return x\nx = 1\nprobe(f())\nx = 2": {"1"},
    "def f(): return 1\ndef f(): return 2\nprobe(f())\ndef f(): return 3": {"2"},
    "def f(m: nn.Linear): probe(m)": {"nn.Linear"},
    "class A:\n def f(self):\n  self.p = 0.5\n  probe(self.p)\n def g(self): self.p = 1": {"0.5"},
    "class A:\n p = 1\n def g(self): self.p = 2\nprobe(A().p)": {"1", "2"},
    "class A:\n @property\n def p(self): return 1\nprobe(A().p)": {"1"},
    "class A:\n @classmethod\n def new(cls): return cls()\nclass B(A): pass\nprobe(B.new())": {"B"},
    "class A:\n def __init__(s, a): s.set(a)\n def set(s, b): s.b = b\nA(1)\nprobe(A(2).b)": {"2"},
    "@dataclass\nclass A:\n a: int\n b: int = 3\nprobe(A(1, 2).b)": {"2"},
    "@dataclass\nclass A:\n b: int = 3\nprobe(A().b)": {"3"},
    "@dataclass\nclass A:\n b: int = 3\nprobe(A(**given).b)": {"3", "A.b"},
    "@dataclass\nclass A:\n b: int = 3\ndef f(a: A): probe(a.b)": {"3", "A.b"},
    "ls = [nn.ReLU()]\nls.append(nn.Tanh())\nprobe(nn.Sequential(*ls)(x))": {"nn.Tanh()"},
    "ls = [nn.ReLU()]\nif c: ls.append(nn.Tanh())\nprobe(nn.Sequential(*ls)(x))": {
        "nn.Tanh()",
        "nn.ReLU()",
    },
    "s = nn.Sequential(nn.ReLU())\ns.add_module('t', nn.Tanh())\nprobe(s(x))": {"nn.Tanh()"},
    "probe(nn.Sequential(nn.ReLU(), nn.Identity())(x))": {"nn.ReLU()"},
    "def f(accelerator):\n m, o = accelerator.prepare(1, 2)\n probe(o)": {"2"},
    "def f(a): probe(a.b[0])": {"<a>.b[]"},
    "def f(n): return f(n - 1) if n else 1\nprobe(f(3))": {"1"},
}


def inferred(node):
    return described(infer(node))


@pytest.mark.parametrize("text", ALONE)
def test_values(text):
    assert probed(inferred, text) == [ALONE[text]]


def test_nearby_sees_attributes_but_no_caller_and_no_helper():
    text = """
def two(): return 2
class A:
    def __init__(self, n): self.sizes = [1, n]
    def f(self, x): probe({})
A(3).f(4)
"""

    def nearby(spelled):
        return probed(lambda node: constant(node, NEARBY) in (1, 2, 3, 4), text.format(spelled))

    assert nearby("self.sizes[0]") == [True]
    assert nearby("two()") == nearby("self.sizes[1]") == nearby("x") == [False]


@pytest.mark.parametrize("text", WITH_LIBRARY)
def test_a_class_in_the_same_file_or_in_another(text, tmp_path):
    (tmp_path / "library.py").write_text(LIBRARY)
    imports = "from library import Compiled, Net, Stack, Trainer\n"
    assert probed(inferred, LIBRARY + text) == [WITH_LIBRARY[text]]
    assert probed(inferred, imports + text, tmp_path / "train.py") == [WITH_LIBRARY[text]]


@pytest.mark.parametrize(
    ("text", "is_same"),
    [
        ("n = Net()\nprobe(n, nn.DataParallel(Trainer(n).model).eval())", True),
        ("n = Net()\nprobe(n, copy.deepcopy(n))", False),
        ("def new(): return Net()\nprobe(new(), new())", False),
        ("a, b = Net(), Net()\nprobe(a.fc, b.fc)", False),
        ("def f(args): probe(args.model, args.model.to(d))", True),
        ("def f(a, b): probe(a.model, b.model)", False),
    ],
)
def test_identity(text, is_same):
    assert probed(lambda a, b: may_be_same(infer(a), infer(b)), LIBRARY + text) == [is_same]


def test_constants_are_followed_through_a_constructor():
    assert probed(constant, LIBRARY + "probe(Trainer(m, rate=2).rate * 3 > 5)") == [True]


def tangle(seed):
    """Variables that feed each other in a loop, through names, lists and a helper."""
    choose = random.Random(seed).choice
    forms = ["{0}", "{0} if c else {1}", "[{0}, {1}][i]", "same({0})", "{0}.to(d)", "{0} or 7"]
    lines = [f"{n} = {choose(forms).format(choose('uvwx'), choose('uvwx'))}" for n in "uvwx" * 2]
    body = "".join(f"    {line}\n" for line in lines)
    return f"def same(a): return a\nu, v, w, x = 1, 2, nn.ReLU(), 4\nwhile c:\n{body}probe(u)"


@pytest.mark.parametrize("seed", range(25))
def test_no_answer_depends_on_the_order_of_asking(seed):
    def answers(order):
        def ask_all(node):
            names = list(enumerate(scope_of(node).all(cst.Name)))
            random.Random(order).shuffle(names)
            return {n: [value.rank for value in infer(name)] for n, name in names}

        return probed(ask_all, tangle(seed))

    assert answers(0) == answers(1) == answers(2)


def test_a_cycle_gives_all_that_enters_it():
    text = "u, v, w = 1, 2, 3\nwhile c:\n w = u\n u = v\n v = w\n probe(v)\n probe(u)\n probe(w)"
    assert probed(inferred, text) == [{"1", "2"}] * 3


def test_helpers_that_branch_do_not_multiply_the_work():
    call = "f{0}(a) if c else f{0}(a.T) if d else f{0}(a[0])"
    chain = "".join(f"def f{n}(a): return {call.format(n + 1)}\n" for n in range(100))
    assert probed(inferred, f"{chain}def f100(a): return 1\nprobe(f0(x))") == [{"1"}]


def test_a_list_from_a_helper_can_be_joined_and_repeated():
    assert probed(inferred, "def f(): return [1]\nprobe((f() * n)[0])") == [{"1"}]


def test_a_list_that_is_unpacked_into_its_own_method():
    text = "xs = [0]\nprobe(xs.insert(*xs))"
    assert probed(lambda call: infer(call)[0].operation, text) == [".insert"]


def test_a_list_that_is_extended_by_itself_keeps_its_items():
    text = """
        xs = [1]
        for _ in steps:
            xs.extend(xs)
            xs.extend(xs)
        probe(xs[n])
        """
    assert probed(inferred, text) == [{"1"}]


def test_inner_functions_of_one_name_come_in_the_order_of_the_code():
    branches = "".join(f"    elif n == {n}:\n        def f(p{n}): pass\n" for n in range(8))
    text = f"def pick(n):\n    if n is None: return\n{branches}    probe(f)"
    [order] = probed(lambda node: [each.code.receiver for each in infer(node)], text)
    assert order == [f"p{n}" for n in range(8)]
