"""Seeded random cells, read by mlint and by IPython's own input transformer."""

import ast
import random

from IPython.core.inputtransformer2 import TransformerManager

from mlint.sources.cells import read_cell

STATEMENTS = [
    *("kept(1)", "x = kept(2)  # why?", "kept(a=1, b='!')", "x = (kept(3)\n% 2\n!= 3)"),
    *("x = kept(4) \\\n% 2", "s = '''\n!(\n%x?\n'''; kept(5)", "x == kept('?')", "await kept(6)"),
    *("x = kept(7) %y", "f = lambda a=1: kept(8) % a", "# it's (", "", "..."),
    *("%matplotlib inline", "!pip install 'torch", "!!ls (", "!echo a \\\n  b (", "%env A=1"),
    *("x = !ls (", "a, b = %env HOME", "d['k'] = !ls", "d[f(a=1)].b =!ls", "x: list = !ls"),
    *("(a,\n b) = !ls", "x = !echo \\\n  'a", "x = % pwd", "é = !ls", "x = %sx ls # it's"),
    *("?", "?f", "??f", "f?", "a.b??", "np.*load*?", "x = f?", "d['a'].plot?", "a[0]?", "%ls?"),
    *("f(1,\n  2).g?", "import numpy?", "/print 1", ",print a b", ";print a b"),
]
BROKEN = ["x = (", "x += !ls", "a = b = !ls", "f(!ls)", "f()?", "if x: !ls", "a ? b", "x = 1 1"]
BLOCKS = ["if x:", "for i in x:", "async def f():", "with a as b:"]
MARGINS = [("", "")] * 4 + [("  ", "  "), (">>> ", "... "), ("In [3]: ", "   ...: ")]


def random_cell(rng):
    first, later = rng.choice(MARGINS)
    lines = []
    for _ in range(rng.randint(1, 4)):
        statement = rng.choice(BROKEN if rng.random() < 0.05 else STATEMENTS)
        if rng.random() < 0.25:
            statement = f"{rng.choice(BLOCKS)}\n    {statement}"
        lines += (first + statement.replace("\n", f"\n{later}")).split("\n")
    # After `!ls (`, IPython would take a last line that ends in `?` as help on the whole cell.
    return [*lines, f"{first}pass"]


def kept(code):
    """The calls that stand for the user's own code, or None if the code is not valid."""
    try:
        nodes = ast.walk(ast.parse(code))
    except SyntaxError:
        return None
    calls = (node for node in nodes if isinstance(node, ast.Call))
    return sorted(ast.unparse(call) for call in calls if ast.unparse(call.func) == "kept")


def read_by_ipython(lines):
    try:
        return kept(TransformerManager().transform_cell("\n".join(lines)))
    except SyntaxError:
        return None


def test_mlint_reads_a_cell_as_ipython_does():
    rng = random.Random(0)
    cells = [each.split("\n") for each in STATEMENTS + BROKEN]
    cells += [random_cell(rng) for _ in range(800)]
    expected = [read_by_ipython(lines) for lines in cells]
    assert 30 < expected.count(None) < 300
    for lines, calls in zip(cells, expected, strict=True):
        cell = read_cell(lines)
        assert len(cell.rows) == len(lines)
        assert kept("\n".join(row.text for row in cell.rows) + "\n") == calls, lines
        assert bool(cell.error) == (calls is None), lines
