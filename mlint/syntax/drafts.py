"""A tree with the code's structure and none of its layout, which is far quicker to make."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar, cast

from mlint.base.findings import Span
from mlint.syntax import cst
from mlint.syntax.drafting import Drafter, Undraftable
from mlint.syntax.node_factory import make
from mlint.syntax.outline import Function
from mlint.syntax.parsing import parse_strictly
from mlint.syntax.trees import WORDS, Tree, walk

_Node = TypeVar("_Node", bound="cst.CSTNode")

# What CPython places as libcst does. It takes in a tuple's parentheses, for one.
_PLACED_ALIKE = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.BinOp, ast.AugAssign)
_PLACE_OF = attrgetter("lineno", "col_offset", "end_lineno", "end_col_offset")


def draft_of(text: str, first_line: int, function: Function | None = None) -> Draft | None:
    """Nothing for what cannot be drafted. CPython's tree of `function` may still be at hand."""
    with suppress(Undraftable, SyntaxError, cst.ParserSyntaxError, cst.CSTValidationError):
        if not function or not (node := function.outline.syntax.get(function)):
            drafter = Drafter(text.encode().split(b"\n"), first_line)
            body = drafter.lines_of(parse_strictly(text).body)
        else:
            drafter = Drafter(function.outline.encoded_lines, 1)
            body = drafter.lines_of([node])
            if first_line < function.first:  # The header that `source_of` gives it.
                body = [make.If(make.Integer("1"), make.IndentedBlock(body))]
        return Draft(make.Module(body), drafter.starts, text, first_line)
    return None


class Draft(Tree):
    """It parses its text only for a finding that needs the layout."""

    def __init__(
        self, module: cst.Module, starts: dict[cst.CSTNode, int], text: str, first_line: int
    ) -> None:
        self.module, self.text, self.first_line = module, text, first_line
        self._starts = starts

    def line_of(self, nodes: Iterable[cst.CSTNode]) -> int:
        return next((self._starts[node] for node in nodes if node in self._starts), self.first_line)

    def span(self, node: cst.CSTNode) -> Span:
        if not (place := self._cpythons_places.get(node)):
            return self._parsed.span(self.laid_out(node))
        return Span(*self._position(*place[:2]), *self._position(*place[2:]))

    def holds(self, node: cst.CSTNode) -> bool:
        return node in self._nodes

    def laid_out(self, node: _Node) -> _Node:
        return cast("_Node", self._counterparts.get(node, node))

    def _position(self, line: int, offset: int) -> tuple[int, int]:
        before = self.lines[line - 1].encode()[:offset].decode()
        return line + self.first_line - 1, len(before) + 1

    @cached_property
    def _cpythons_places(self) -> dict[cst.CSTNode, tuple[int, int, int, int]]:
        """From drafting it once more. To note them always would slow down every draft."""
        drafter = _PlacingDrafter(self.text.encode().split(b"\n"))
        again = _with_words(make.Module(drafter.lines_of(parse_strictly(self.text).body)))
        pairs = zip(self._nodes, again, strict=True)
        return {node: drafter.places[twin] for node, twin in pairs if twin in drafter.places}

    @cached_property
    def _parsed(self) -> Tree:
        return Tree(self.text, self.first_line)

    @cached_property
    def _nodes(self) -> dict[cst.CSTNode, None]:
        return dict.fromkeys(_with_words(self.module))

    @cached_property
    def _counterparts(self) -> dict[cst.CSTNode, cst.CSTNode]:
        return dict(zip(self._nodes, _with_words(self._parsed.module), strict=True))


class _PlacingDrafter(Drafter):
    def __init__(self, lines: list[bytes]) -> None:
        super().__init__(lines, 1)
        self.places: dict[cst.CSTNode, tuple[int, int, int, int]] = {}

    def node(self, node: Any) -> Any:
        drafted = super().node(node)
        if type(node) in _PLACED_ALIKE:
            self.places[drafted] = _PLACE_OF(node)
        return drafted


def _with_words(module: cst.Module) -> Iterator[cst.CSTNode]:
    for node in walk(module):
        yield node
        yield from filter(None, (getattr(node, field, None) for field in WORDS))
