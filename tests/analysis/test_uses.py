"""Where `uses` sees the argument of `probe(...)` go, and the order of calls in a timeline."""

import pytest

from mlint.toolkit import (
    SHALLOW,
    Calls,
    Reaches,
    derived_uses,
    infer,
    last_word,
    nearest,
    scope_of,
    timeline,
    uses,
)
from tests.analysis.support import probed

STEPS = Reaches(Calls("backward", "step", "zero_grad"))


def sinks(text, follow=uses, context=None):
    """The calls named `sink...` that are given the object that the probe names."""

    def ask(node):
        found = follow(infer(node)[0].node, context)
        names = {last_word(use.node.func) for use in found if use.role == "passed" and not use.keys}
        return {name for name in names if name.startswith("sink")}

    return probed(ask, f"a = Thing()\nprobe(a)\n{text}")[0]


@pytest.mark.parametrize(
    "text",
    [
        "b, c = a, 1\nsink(b)\nsink_not(c)",
        "d = {'x': a, 'y': 1}\nsink(d['x'])\nsink_not(d['y'])",
        "xs = []\nxs.append(a)\nfor n, x in enumerate(xs):\n sink(x)\n sink_not(n)",
        "def f(): sink(a)",
        "def f(x, y):\n sink(y)\n sink_not(x)\nf(1, y=a)",
        "def f(x): return 1, x\nn, b = f(a)\nsink(b)\nsink_not(n)\nsink_not(f(2)[1])",
        "class K:\n def __init__(s, x): s.x = x\n def g(s): sink(s.x)\nK(a)",
        "sink(torch.compile(nn.DataParallel(a.cuda())))",
    ],
)
def test_a_value_is_followed(text):
    assert sinks(text) == {"sink"}


def test_a_shallow_question_stays_in_its_function():
    assert sinks("def f(x): sink_not(x)\nf(a)\nsink(a)", context=SHALLOW) == {"sink"}


def test_what_is_computed_from_it_is_followed_on_request():
    text = "total = 0\ntotal += a.sum() * 2\nsink(total)"
    assert (sinks(text), sinks(text, derived_uses)) == (set(), {"sink"})


def test_a_step_that_is_split_reads_like_one_that_is_not():
    def neighbours(node):
        def is_event(moment):
            return last_word(moment.call.func) in STEPS.mark.words

        events = [each for each in timeline(scope_of(node), STEPS).calls if is_event(each)]
        return [
            (last_word(each.call.func), len(each.loops), last_word(after.call.func))
            for each in events
            for after in nearest(each, is_event)
        ]

    whole = "for b in data:\n loss.backward()\n o.step()\n o.zero_grad()\nprobe(0)"
    split = """
        class Trainer:
            def fit(self):
                for b in data:
                    self.learn(update=False)
                    finish(self.o)
            def learn(self, update):
                loss.backward()
                if update:
                    self.o.step()
        def finish(o):
            o.step()
            o.zero_grad()
        Trainer().fit()
        probe(0)
    """
    expected = [("backward", 1, "step"), ("step", 1, "zero_grad"), ("zero_grad", 1, "backward")]
    assert probed(neighbours, whole) == probed(neighbours, split) == [expected]


def test_a_value_is_followed_into_extra_arguments_and_not_past_another_store():
    assert sinks("def f(*rest):\n sink1(rest[1])\n sink2(rest[0])\nf(0, a)") == {"sink1"}
    assert sinks("b.c = a\nsink1(b.c)\nb.c = None\nsink2(b.c)") == {"sink1"}
