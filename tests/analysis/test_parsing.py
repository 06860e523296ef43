"""What is outlined, and what is refused, is what CPython sees and refuses."""

import ast

import pytest

from mlint.base.limits import MAX_NESTING
from mlint.syntax.outlining import outline_of
from mlint.syntax.parsing import syntax_error
from mlint.syntax.statements import Layout
from tests.properties.programs import damaged
from tests.rules.support import lint
from tests.support import ROOT

PATCH = "torch.nn.Module.__getattr__ = hook"
LAYOUTS = [
    "def f(a): return a\n",
    "async def f(\n    a,  # first\n) -> list[\n    int\n]:\n    return a\n",
    "def f(a,\n      b):\n\n# at the margin\n    return a\n    # indented\n\n# after\n",
    "def f(a):\n    return [\n1,\n]\n",
    "def f(a):\n    return a + \\\n1\n",
    'def f(a):\n    return """\ndef g(b):\n    pass\n"""\n',
    "def f(a):\n    return '''\n# not a comment'''\n",
    'TEXT = """\ndef g(b):\n    pass\n"""\n',
    'class A:\n    """\n    def g(b):\n        pass\n    """\n    def f(self): pass\n',
    "class A:\n\tdef f(self):\n\t\treturn 1\n\x0c\n\tx = 1\n",
    "def f(a):\n    x = 1\n\x0c\n    return x\n",
    'def f(a):\n x = \'"""\'\n return x\n',
    "if a:\n    @b(\n        c,\n    )\n    def f(*a):\n        def g(): pass\nelse:\n    f = 1\n",
    "def  f (a):\n    return a\n",
    "# def g(b):\nx = 'def g(b):'\n",
]
ERRORS = [
    "x = (",
    "x = = 1",
    "return 1 +",
    "  x = 1",
    "f(a=1, 2)",
    "x = '\\N{no}'",
    "x = 'a",
    "1 = x",
    "if x:\n\ty\n    z",
    "x = " + "(" * 5000 + ")" * 5000,
]
NEWER = [
    "type Pair[T] = tuple[T, T]",
    "def first[T: int, *Ts](x: T, *rest: *Ts): pass",
    "class Box[T = int]: pass",
    "x = f'{a['b']:{c}}'",
    "x = t'{a}'",
    "try: pass\nexcept* A: pass",
    "try: pass\nexcept A, B: pass",
]


def places(text):
    return [(each.line, each.column, each.code) for each in lint(text)]


def in_function(code):
    return "def outer():\n" + "".join(f"    {line}\n" for line in code.split("\n"))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_outline_has_the_functions_that_cpython_sees(layout):
    text = f"{layout}def last(z):\n    {PATCH}\n"
    pending, expected = ast.parse(text).body, []
    for node in pending:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            expected.append((node.end_lineno, node.name, [*(a.arg for a in node.args.args), ""][0]))
        else:
            pending += getattr(node, "body", [])
    found = [(each.last, each.name, each.receiver) for each in outline_of("a.py", text).functions]
    assert found == sorted(expected)
    assert places(text) == [(text.count("\n"), 5, "ML201")]


@pytest.mark.parametrize("rest", ["pass", PATCH], ids=["never selected", "selected"])
@pytest.mark.parametrize("error", ERRORS, ids=lambda error: error[:20])
def test_an_error_inside_a_function_is_cpythons(error, rest):
    text = "def fine(): pass\n" * 20 + in_function(f"{rest}\n{error}") + PATCH + "\n"
    with pytest.raises(SyntaxError) as caught:
        ast.parse(text)
    assert places(text) == [(caught.value.lineno, caught.value.offset, "E999")]


def test_damaged_code_gets_cpythons_verdict():
    text = (ROOT / "mlint" / "base" / "findings.py").read_text(encoding="utf-8")
    refused = 0
    for code in (damaged(text, seed) for seed in range(300)):
        error = syntax_error(code)
        refused += bool(error)
        assert [each.line for each in lint(code) if each.code == "E999"] == (
            [error.lineno] if error else []
        )
    assert refused > 100


def test_too_many_brackets_are_cpythons_error():
    text = in_function(f"{PATCH}\nx = {'(' * 201}{')' * 201}")
    assert [(line, code) for line, _, code in places(text)] == [(3, "E999")]


@pytest.mark.parametrize("terms", [120_000, 3_000_000])
def test_no_sum_overflows_the_stack(terms):
    [refusal] = lint(in_function(f"x = a{'+a' * terms}\n{PATCH}"))
    assert str(MAX_NESTING) in refusal.message


@pytest.mark.parametrize("wrap", [lambda code: f"{code}\n", in_function], ids=["top", "function"])
@pytest.mark.parametrize("code", NEWER)
def test_newer_syntax_is_linted(code, wrap):
    text = wrap(f"{code}\n{PATCH}")
    assert [(line, code) for line, _, code in places(text)] == [(text.count("\n"), "ML201")]
    assert [code for *_, code in places(wrap(f"{code}\nx = = 1"))] == ["E999"]


def test_columns_count_code_points_and_survive_what_libcst_drops():
    text = f"try: pass\nexcept E : pass\n\\\nx = 'é😀'; {PATCH}\n"
    assert places(text) == [(4, 11, "ML201")]


@pytest.mark.parametrize("chain", [" + a", ".a", "()", " if a else a"])
def test_nesting_is_analysed_up_to_its_limit_and_refused_past_it(chain):
    assert places(in_function(f"x = a{chain * 400}\n{PATCH}")) == [(3, 5, "ML201")]
    [refusal] = lint(in_function(f"x = a{chain * (MAX_NESTING + 1)}\n{PATCH}"))
    assert refusal.code == "ML000"
    assert str(MAX_NESTING) in refusal.message


def test_a_statement_is_the_same_without_the_other_functions():
    text = (
        "class A:\n  @b\n  def f(x):\n    '''\nclass B:\n'''\n  if c:\n    def g(): pass\n"
        "    def h(y):\n      return (y,  # z\n        1)\n  v = 1\n"
    )
    functions = [range(each.first, each.last + 1) for each in outline_of("a.py", text).functions]
    for line, column, scope in ((11, 9, "A.h"), (12, 3, "A")):
        found = Layout.of_lines(text, {line}, functions).statement_at(line, column)
        assert found == Layout(text).statement_at(line, column) and found.scope == scope
