"""What `mlint.plugin` tells a rule, and what a rule may report."""

import libcst as cst
import libcst.matchers as m
import pytest

from mlint import plugin
from mlint.plugin import Calls, Report, assert_expected, rule

BASE = "class Base(nn.Module):\n    def reset(self): pass\n    def build(self): pass\n"
SAMPLE = """\
from base import Base

@decorate
class Net(Base, Mixin):
    '''Text.'''
    def build(self, size=1):
        for n in range(size):
            self.fc = nn.Linear(n, n)

def run(net=Net()):
    probe(net, torch.ones(1).view(1), net.fc, 3)
run()
"""


@pytest.fixture
def sample(tmp_path):
    (tmp_path / "base.py").write_text(BASE)
    (tmp_path / "net.py").write_text(SAMPLE)
    return tmp_path / "net.py"


def asked(sample, question):
    answers = []

    def check(scope):
        answers.extend(question(scope))
        return ()

    assert_expected(rule("XX1", "asks")(check), sample)
    return answers[: len(answers) // 2]  # It is run with its site and without.


def test_values(sample):
    def question(scope):
        probes = (call for call in scope.calls if m.matches(call.func, m.Name("probe")))
        for node in (given.value for call in probes for given in call.args):
            yield plugin.is_module(node), plugin.is_tensor(node), *plugin.made_by(node)

    expected = [(True, False, "Net"), (False, True, ".view"), (True, False, "torch.nn.Linear")]
    assert asked(sample, question) == [*expected, (False, False, "")]


def test_a_class_is_whole(sample):
    def question(scope):
        for cls in scope.all(cst.ClassDef):
            [linear] = m.findall(cls, m.Call(func=m.Attribute()))
            yield plugin.is_module(cls), plugin.bases(cls), list(plugin.methods(cls))
            inherited = plugin.methods(cls, inherited=True)
            yield {name: plugin.enclosing_class(s.node).name.value for name, s in inherited.items()}
            yield plugin.qualified_name(linear.func), plugin.enclosing_class(linear) is cls
            yield [type(loop) for loop in plugin.enclosing_loops(linear)]

    assert asked(sample, question) == [
        (True, ["Base", "torch.nn.Module", "Mixin"], ["build"]),
        {"reset": "Base", "build": "Net"},
        ("torch.nn.Linear", True),
        [cst.For],
    ]


def test_any_node_can_be_asked_about_and_reported(project):
    source = '''"""Reports all."""
import libcst.matchers as m
from mlint import plugin

@plugin.rule("XX1", "all")
def check(scope):
    for node in [scope.node, *m.findall(scope.node, ~m.Ellipsis())]:
        for ask in ("qualified_name", "is_tensor", "made_by", "enclosing_class", "enclosing_loops"):
            getattr(plugin, ask)(node)
        yield plugin.Report(node, type(node).__name__, "", related=[(scope.node, "here")])
'''
    project.add_plugin("everything").write({"../site/everything.py": source, "net.py": SAMPLE})
    found = project.mlint().found
    assert {row.split()[1] for row in found} == {"XX1"}
    assert {"net.py:4:7 XX1", "net.py:6:5 XX1", "net.py:6:9 XX1", "net.py:10:5 XX1"} <= set(found)


def every_call(scope):
    return (Report(call, "a call", "") for call in scope.calls)


@pytest.mark.parametrize(
    ("site", "case", "message"),
    [
        (None, "f()", r"on lines \[\], and got:\s+case.py:1: XX1 a call"),
        (None, "x = 1  # expect", "and got: none"),
        (None, "x = (  # expect", "E999"),
        (Calls("g"), "f()  # expect", "turns away"),
    ],
)
def test_the_test_helper_can_fail(site, case, message):
    with pytest.raises(AssertionError, match=message):
        assert_expected(rule("XX1", "calls", on=site)(every_call), case)


def test_the_test_helper_lets_a_crash_through_and_checks_fixes():
    with pytest.raises(ZeroDivisionError):
        assert_expected(rule("XX1", "crashes")(lambda scope: 1 / 0), "x = 1")
    with pytest.raises(AssertionError, match="the fixes of XX1 give"):
        assert_expected(rule("XX1", "calls")(every_call), "f()  # expect", fixed="g()")
