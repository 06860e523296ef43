"""The scan of a file's text must give the outline that CPython's tree gives, or give up."""

import ast
import sysconfig
from pathlib import Path

import pytest

from mlint.syntax.outline import Assignment, Class, Function
from mlint.syntax.outlining.scan import scanned
from mlint.syntax.outlining.tree import from_tree
from tests.properties.layouts import LAYOUTS
from tests.properties.programs import damaged, generated
from tests.support import ROOT

USUAL = [
    "import a.b, c.d as e\nfrom . import f\nfrom ..g.h import (i as j,  # k, l\n    m,\n)",
    "from a import *\nfrom b import c, \\\n    d",
    "try:\n    import a\nexcept (A, B) as error:\n    a = None\nelse:\n    a = a.b",
    "if a == b and c != d:\n    e = f <= g\nelif (h := 1):\n    del e",
    "for a, b in c:\n    d[a] = e.f",
    "a: int\nb: Field[int, f(c=1)] = g(h=2)  # i = 3\nj, k = 1, 2\nl += [1]\nm.n: int = 0",
    "é = 'ü' 'ß'\nb = ('=', \"#\", '''\n)''')\nc = 1.5\nd = None\ne = a . b",
    '"""Text."""\nclass A(B[T], c.D(), *e, f=G, **h):\n    r"""\ndef no(): pass\n"""\n    i: int',
    "class A: pass\nclass B(A): ...\nclass C:\n    class D:\n        x = 1\n    y = 2\nz = 3",
    "@a.b(\n    '''\ntext\n''',\n)\n# note\n@c[0]\n@d().e\nasync def f(\n # g\n h,\n): pass",
    "@a\nclass B:\n    @property\n    def c(self): return 1\n\n    # note\n\n    def d(*e): pass",
    "def a():\n    return '''\ndef no():\n# end'''\ndef b(c):\n    return '\"\"\"'\ndef d(): pass",
    'def a():\n    pass\n# def b():\n#     """Text."""\nc = 1',
    "TABLE = {\n" + "    'a(': 1,\n" * 300 + "}\nBUILT = [\n" + "    f(),\n" * 300 + "]",
]
UNUSUAL = [
    "a = 1; b = 2",
    "a = b = 1",
    "lazy import a",
    "(a, b), [c] = d",
    "*a, b = c",
    "a = (b.c)",
    "a = \\\n    b",
    "a >>= 1\nb **= 2\nc @= d",
    "if a: import b",
    "if a: b = 1\nelse: b = 2",
    "with a as b:\n    c = 1",
    "while a:\n    b = 1",
    "match a:\n    case 1:\n        b = 1",
    "import a . b\nfrom c . d import e",
    "class A: b = 1",
    "class A((B)): pass",
    "@(a)\ndef b(): pass",
    "def a():\n    return [\nb,\n]\nc = 1",
    "def a():\n    return {\n}\nc = 1",
    "def a():\n    return b + \\\nc\nd = 1",
    "def a():\n\treturn 1\n\x0c\nb = 1",
    "a = " + "[" * 30 + "]" * 30,
]


def described(thing):
    if isinstance(thing, Function):
        return thing.name, thing.decorators, thing.first, thing.last, thing.receiver, thing.text
    if isinstance(thing, Assignment):
        # The scan takes the parentheses and the comments around a value along, and a tree does not.
        value = ast.parse(f"(\n{' ' * thing.column}{thing.source or 0}\n)").body[0].value
        first = next((node for node in ast.walk(value) if not isinstance(node, ast.Tuple)), value)
        place = getattr(first, "lineno", 0) + thing.line, getattr(first, "col_offset", 0)
        return ast.dump(value), thing.alias, place if hasattr(first, "lineno") else None
    if isinstance(thing, Class):
        return thing.name, thing.bases, thing.declared, thing.text, members(thing)
    return thing


def members(holder):
    return [(name, [*map(described, named)]) for name, named in holder.members.items()]


def is_scanned_right(text):
    """False if the scan gives up."""
    quick = scanned("a.py", text)
    if quick:
        exact = from_tree("a.py", text)
        assert members(quick) == members(exact)
        assert quick.star_imports == exact.star_imports
        assert [each.first for each in quick.functions] == [each.first for each in exact.functions]
        assert [each.name for each in quick.classes] == [each.name for each in exact.classes]
        ast.parse(quick.top_level_text())
    return bool(quick)


@pytest.mark.parametrize("ending", ["", "\n", "\n\n  # the end"])
@pytest.mark.parametrize("text", USUAL, ids=range(len(USUAL)))
def test_usual_code_is_scanned(text, ending):
    assert is_scanned_right(text + ending)


@pytest.mark.parametrize("text", UNUSUAL)
def test_unusual_code_is_left_to_cpython(text):
    assert not is_scanned_right(text)


@pytest.mark.parametrize("layout", [str, *LAYOUTS], ids=lambda layout: layout.__name__)
def test_cases_and_generated_programs_are_scanned_right_in_any_layout(layout):
    cases = sorted((ROOT / "tests" / "cases").glob("*/*.py"))
    texts = [
        *USUAL,
        *(path.read_text(encoding="utf-8") for path in cases),
        *map(generated, range(30)),
    ]
    assert sum(is_scanned_right(layout(text)) for text in texts) > 0


def test_most_of_the_standard_library_is_scanned_and_none_of_it_wrongly():
    paths = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    results = [is_scanned_right(path.read_text(encoding="utf-8")) for path in paths]
    assert sum(results) > len(results) / 2


def test_a_scan_of_broken_code_gives_up_or_ends():
    """An imported file is scanned with no check of its syntax."""
    texts = [damaged("\n".join(USUAL[:-1]), seed) for seed in range(500)]
    assert 0 < sum(scanned("a.py", text) is None for text in texts) < len(texts)
