"""Where a file's imports hold, and where one more belongs."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from typing import NamedTuple

from mlint.base.findings import Edit, Span
from mlint.syntax import parsing
from mlint.syntax.outline import Outline
from mlint.syntax.spellings import bound_imports

_FUTURE, _STANDARD, _INSTALLED, _RELATIVE = range(4)  # isort's sections


class _Key(NamedTuple):
    """Sorts as isort does by default."""

    section: int
    is_from: bool
    module: str


class _Line(NamedTuple):
    key: _Key
    node: ast.stmt


class ImportTable:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._body = parsing.parse(outline.text).body
        self._held = list(_held(self._body, len(outline.lines)))
        self._groups = self._grouped()

    def has_run(self, name: str, line: int) -> bool:
        """Whether an import has bound `name` on every way to this line."""
        return any(name == bound and line in lines for bound, lines in self._held)

    def addition(self, package: str, line: int) -> Edit | None:
        """`import package`, above `line`. None if only a `%%` cell could take it."""
        key, text = _Key(_section(package), False, package), f"import {package}\n"
        groups = [group for group in self._groups if _end(group[-1].node) < line]
        if not groups:
            return self._first_import(text, line)
        group = min(groups, key=lambda each: _distance(each, key))
        earlier = [each for each in group if each.key < key]
        peers = [each for each in earlier if each.key.section == key.section]
        if peers or len(earlier) == len(group):
            return Edit(Span.at(_end((peers or group)[-1].node) + 1), "\n" * (not peers) + text)
        later = min((e for e in group if e not in earlier), key=lambda each: each.key.section)
        return Edit(self._above(later.node), text + "\n" * (later.key.section != key.section))

    def _first_import(self, text: str, line: int) -> Edit | None:
        for node in self._body:
            is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if (is_text and node is self._body[0]) or getattr(node, "module", "") == "__future__":
                continue
            if _start(node) <= line and not node.col_offset and self._is_plain(node):
                gap = 2 if hasattr(node, "decorator_list") else 1
                return Edit(self._above(node), text + "\n" * gap)
        return None

    def _grouped(self) -> list[list[_Line]]:
        """The top-level imports, split at other code and at blank lines."""
        groups: list[list[_Line]] = []
        shared = {node.lineno for node in self._body if node.col_offset}
        previous = None
        for node in self._body:
            is_alone = not node.col_offset and _end(node) not in shared
            if not isinstance(node, ast.Import | ast.ImportFrom) or not is_alone:
                previous = None
            elif self._is_plain(node):
                if not previous or self._above(node).line > _end(previous) + 1:
                    groups.append([])
                groups[-1].append(_Line(_key(node), node))
                previous = node
        return groups

    def _is_plain(self, node: ast.stmt) -> bool:
        return not any(c.is_magic and c.first <= node.lineno <= c.last for c in self._outline.cells)

    def _above(self, node: ast.stmt) -> Span:
        """Above the comments on it too, unless they head the file or a cell."""
        lines, line = self._outline.lines, _start(node)
        while line not in self._outline.cell_starts and lines[line - 2].startswith("#"):
            line -= 1
        return Span.at(_start(node) if line in self._outline.cell_starts else line)


def _held(block: list[ast.stmt], last: int) -> Iterator[tuple[str, range]]:
    """Each imported name, with the lines that cannot be reached but by way of its import."""
    for node in block:
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from ((name, range(node.lineno, last + 1)) for name, _ in bound_imports(node))
        # Code that goes on after an import has failed needs the package no less.
        is_entered = isinstance(node, ast.Try | ast.With)
        for clause in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
            for field in ("body", "orelse", "finalbody"):
                if inner := getattr(clause, field, None):
                    yield from _held(inner, last if is_entered else _end(inner[-1]))


def _distance(group: list[_Line], key: _Key) -> tuple[bool, bool, int]:
    """Best is a group with the same package, then one of its section, then the next section."""
    sections = {each.key.section for each in group}
    has_package = any(each.key.module.partition(".")[0] == key.module for each in group)
    return not has_package, key.section not in sections, max(key.section - max(sections), 0)


def _key(node: ast.Import | ast.ImportFrom) -> _Key:
    if isinstance(node, ast.Import):
        return _Key(_section(node.names[0].name), False, node.names[0].name.lower())
    module = node.module or ""
    return _Key(_RELATIVE if node.level else _section(module), True, module.lower())


def _section(module: str) -> int:
    if module == "__future__":
        return _FUTURE
    return _STANDARD if module.partition(".")[0] in sys.stdlib_module_names else _INSTALLED


def _start(node: ast.stmt) -> int:
    first: ast.stmt = [*getattr(node, "decorator_list", ()), node][0]
    return first.lineno


def _end(node: ast.stmt) -> int:
    return node.end_lineno or node.lineno
