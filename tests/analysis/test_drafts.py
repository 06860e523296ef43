"""A draft must be the tree that libcst parses, less its layout."""

import sysconfig
from pathlib import Path

import libcst as cst
import pytest

from mlint.syntax.drafts import draft_of
from mlint.syntax.outlining import outline_of
from mlint.syntax.trees import Tree, last_word, walk
from tests.properties.programs import generated

FORMS = [
    "a = b = c, *d = [1, 2.0, 3j, ..., None, True, b'x', 'é' \"y\", f'{a!r:{b}}', -x, ~y, not z]",
    "x: int; y: T[a, b] = {1: 2, **z}; del a, b[1:2, ::3], (c); é = {é, *b}",
    "f(a, k=1, *b, **c)(x for x in y if x if z for w in x)",
    "if a: b; c\nelif d:\n  e\nelse:\n  if f: g",
    "if a: pass\nelse: elif_ = 1",
    "a @= b ** c // d % e << f >> g | h ^ i & j - k * l / m",
    "x = a < b <= c == d != e > f >= g is h is not i in j not in k or l and m or (n or o)",
    "@a.b(1)\nclass A(B, *c, d=E):\n  '''Text\n.'''\n  def f(a, b=1, /, c=2, *, d, e=3) -> F: pass",
    "def f(*a: A, b, **c):\n  global g, h\n  yield\n  yield from (x := (lambda y=1, *z: y))",
    "try: a\nexcept B as c: raise D from c\nexcept: raise\nelse: assert e, f\nfinally: g",
    "with a as b, (c), d as (e, f): pass\nwith (a, b): pass",
    "for a, b in c:\n  while d: break\n  else: continue\nelse: x = {k: v for k in y}",
    "def f():\n  x = {k for k in y}\n  return",
    "x = ((a).b)((c))[(d)] + (é) * (\n  'é'  # é\n).f(y for y in z); (x) += (1)",
    "x = (f'a{b[1]:>{c}.2f}{{\\n' 'd'\n rf'{e!r}{e, 2}' f'' f'{g:}', f'{h=}', ('i'  # 'j'\n 'k'))",
    "x = (f'a{b[1]:>{c}.2f} ' 'd'\n rf'{e!r}{e, 2}' f'' f'{g:}')",
    "import a.b as c, d\nfrom ... import e as f\nfrom .g.h import *",
]
LEFT_TO_LIBCST = ["match a:\n  case 1: pass", "async def f(): pass", "a[(1, 2)]", "a[1,]"]


def shape(module):
    def marks(node):
        value, keyword = getattr(node, "value", None), getattr(node, "keyword", None)
        details = [getattr(node, "star", None) or "", len(getattr(node, "relative", ()))]
        details += [type(getattr(node, "operator", None)), last_word(keyword or node)]
        return type(node), value if isinstance(value, str) else None, details

    return [marks(node) for node in walk(module)]


def assert_equal(text):
    draft, parsed = draft_of(text, 3), Tree(text, 3)
    assert shape(draft.module) == shape(parsed.module)
    assert [*map(draft.span, walk(draft.module))] == [*map(parsed.span, walk(parsed.module))]


@pytest.mark.parametrize("text", FORMS)
def test_every_form(text):
    assert_equal(text)


@pytest.mark.parametrize("text", LEFT_TO_LIBCST)
def test_what_is_left_to_libcst(text):
    assert not draft_of(text, 1)


def test_layout_is_never_made_up():
    draft = draft_of("((a), f'{b}')", 1)
    first, second = (each.value for each in draft.module.body[0].body[0].value.elements)
    assert not hasattr(first, "lpar") and not hasattr(second, "lpar")
    assert [len(draft.laid_out(each).lpar) for each in (first, second)] == [1, 0]


def test_a_function_is_drafted_alike_from_the_tree_of_its_file():
    file = "é = 1\ndef f(): g('é', 1)\nclass A:\n  @b\n  def h(x):\n    x.y()\n"
    outline = outline_of("a.py", file)
    assert len(outline.syntax) == 2
    for function in outline.functions:
        text, is_indented = outline.source_of(function)
        first_line = function.first - is_indented
        draft, parsed = draft_of(text, first_line, function), Tree(text, first_line)
        assert shape(draft.module) == shape(parsed.module)
        [call] = (node for node in walk(draft.module) if isinstance(node, cst.Call))
        assert draft.span(call).line == function.last
        assert draft.line_of(reversed([*walk(draft.module)])) == function.last


def test_generated_and_real_code():
    library = Path(sysconfig.get_path("stdlib"))
    real = [(library / name).read_text("utf-8") for name in ("shlex.py", "pprint.py", "heapq.py")]
    draftable = [text for text in [*real, *map(generated, range(40))] if draft_of(text, 1)]
    assert len(draftable) >= 6
    for text in draftable:
        assert_equal(text)
