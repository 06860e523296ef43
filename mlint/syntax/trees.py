"""libcst trees of parts of a file, and where their nodes lie in it.

libcst's visitors and metadata cost several times its parser, so walks here are iterative and
positions are worked out only when a finding needs one.
"""

from __future__ import annotations

import dataclasses
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, TypeVar

from mlint.base.errors import Unanalysable
from mlint.base.findings import Span
from mlint.syntax import cst

if TYPE_CHECKING:
    from libcst.metadata import CodePosition, CodeRange

_Node = TypeVar("_Node", bound="cst.CSTNode")

# The fields that a draft lacks.
LAYOUT = re.compile(
    r".*whitespace.*|[lr](par|bracket|brace)|.*(colon|comma)|dot|equal|separator|posonly_ind"
    r"|leading_lines|lines_after_decorators|header|footer|indent|encoding|default_.*"
    r"|has_trailing_newline|start|end|conversion"
)
# Fields with a word or a sign that is no code of its own.
WORDS = ("attr", "keyword", "operator")
_NOT_CODE = {*WORDS, "asynchronous", "star", "relative"}
_SIGNIFICANT = re.compile(r"[^\s\\]")
_LONE_BACKSLASH = re.compile(r"^[ \t\f]*\\$", re.MULTILINE)


class Tree:
    """The tree of `text`, whose first line is line `first_line` of its file."""

    def __init__(self, text: str, first_line: int = 1) -> None:
        self.text = text
        self.first_line = first_line
        try:
            self.module = _parse(text)
        except Exception as error:
            # Not str(error): formatting some of libcst's exceptions never ends.
            raise Unanalysable(f"libcst cannot parse it ({type(error).__name__})") from None

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def span(self, node: cst.CSTNode) -> Span:
        """Where `node` is. The parentheses around an expression are not part of it."""
        place = self._places[node]
        line, column = self._locate(place.start, is_end=False)
        end_line, end_column = self._locate(place.end, is_end=True)
        return Span(line + self.first_line, column + 1, end_line + self.first_line, end_column + 1)

    def line_of(self, nodes: Iterable[cst.CSTNode]) -> int:
        """A line of the statement that holds a node. Give the node, and then what it lies in."""
        return self.span(next(iter(nodes))).line

    def holds(self, node: cst.CSTNode) -> bool:
        return node in self._places

    def laid_out(self, node: _Node) -> _Node:
        """`node` with its parentheses, commas and whitespace."""
        return node

    @cached_property
    def _places(self) -> Mapping[cst.CSTNode, CodeRange]:
        from libcst.metadata import MetadataWrapper, PositionProvider

        return MetadataWrapper(self.module, unsafe_skip_copy=True).resolve(PositionProvider)

    @cached_property
    def _realignment(self) -> _Realignment | None:
        rendered = self.module.code
        return None if rendered == self.text else _Realignment(rendered, self.text)

    def _locate(self, position: CodePosition, is_end: bool) -> tuple[int, int]:
        if self._realignment:
            return self._realignment.locate(position.line - 1, position.column, is_end)
        return position.line - 1, position.column


def _parse(text: str) -> cst.Module:
    try:
        return cst.parse_module(text)
    except cst.ParserSyntaxError:
        if not _LONE_BACKSLASH.search(text):
            raise
    # CPython takes a line with nothing but a backslash between statements, and libcst does not.
    return cst.parse_module(_LONE_BACKSLASH.sub("", text))


class _Realignment:
    """libcst counts positions in its own rendering, which can lose spaces and `\\` lines."""

    def __init__(self, rendered: str, original: str) -> None:
        self.rendered_lines, self.rendered_marks = self._index(rendered)
        self.lines, self.marks = self._index(original)

    @staticmethod
    def _index(text: str) -> tuple[list[int], list[int]]:
        starts = accumulate((len(line) + 1 for line in text.split("\n")), initial=0)
        return list(starts), [mark.start() for mark in _SIGNIFICANT.finditer(text)]

    def locate(self, line: int, column: int, is_end: bool) -> tuple[int, int]:
        before = bisect_right(self.rendered_marks, self.rendered_lines[line] + column - 1)
        offset = self.marks[min(before - is_end, len(self.marks) - 1)] + is_end
        line = bisect_right(self.lines, offset) - 1
        return line, offset - self.lines[line]


@cache
def code_fields(kind: type[cst.CSTNode]) -> tuple[str, ...]:
    if issubclass(kind, cst.Name | cst.BaseNumber | cst.SimpleString):
        return ()
    names = (field.name for field in dataclasses.fields(kind))
    return tuple(name for name in names if name not in _NOT_CODE and not LAYOUT.fullmatch(name))


def children(node: cst.CSTNode) -> list[cst.CSTNode]:
    """The nodes directly under `node`, less punctuation, layout, keywords and attribute names."""
    found: list[cst.CSTNode] = []
    for field in code_fields(type(node)):
        value = getattr(node, field)
        if type(value) is tuple or type(value) is list:
            found += value
        elif isinstance(value, cst.CSTNode):
            found.append(value)
    return found


def walk(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """`node` and all the code under it, parents first."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(children(node))


def dotted(node: cst.CSTNode | None) -> str | None:
    """`a.b.c` as it is spelled, if `node` is nothing more than that."""
    parts = []
    while isinstance(node, cst.Attribute):
        parts.append(node.attr.value)
        node = node.value
    return ".".join([node.value, *reversed(parts)]) if isinstance(node, cst.Name) else None


def last_word(node: cst.CSTNode | None) -> str:
    """The `c` of `a.b.c` or of `c`, as it is spelled."""
    if isinstance(node, cst.Attribute):
        return node.attr.value
    return node.value if isinstance(node, cst.Name) else ""


def structure(node: cst.CSTNode) -> tuple[object, ...]:
    """Equal for two pieces of code that differ only in layout, comments and parentheses."""
    return tuple(
        (
            type(part),
            type(getattr(part, "operator", None)),
            getattr(part, "star", None),
            last_word(getattr(part, "keyword", part)),
            value
            if isinstance(value := getattr(part, "value", None), str)
            else len(children(part)),
        )
        for part in walk(node)
    )
