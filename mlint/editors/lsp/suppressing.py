"""The edits that suppress a finding."""

from __future__ import annotations

import re
import tokenize
from bisect import bisect_right
from functools import cached_property

from mlint.base.findings import Edit, Finding, Span
from mlint.checking.suppression import MLINT_COMMENT
from mlint.editors.lsp.documents import Document
from mlint.sources.reading import open_source
from mlint.sources.source import Source
from mlint.syntax.statements import Layout

# A shebang and a coding comment only work at the very top.
_MUST_STAY_FIRST = re.compile(r"#!|\s*#.*coding[:=]")


class Suppressor:
    """Works on the text that the rules saw, in which a notebook's magics are plain Python."""

    def __init__(self, document: Document) -> None:
        self._document = document

    def on_statement(self, finding: Finding) -> Edit | None:
        first = self._line_of(finding)
        statement = self._layout.statement_at(first, finding.column)
        lines = statement.lines if statement else range(first, first + 1)
        for line, column, comment in self._layout.comments():
            match = MLINT_COMMENT.search(comment) if line in lines else None
            if match and match["rules"] and not match["file"]:
                return self._insert(line, column + match.end("rules"), f", {finding.code}")
        # A line that ends in a backslash, or inside a string, cannot take a comment.
        for token in self._layout.tokens:
            line, offset = token.start
            if token.type in (tokenize.NL, tokenize.NEWLINE) and line >= first and line in lines:
                return self._insert(line, offset + 1, f"  # mlint: ignore[{finding.code}]")
        return None

    def in_file(self, finding: Finding) -> Edit | None:
        top = enumerate(self._source.lines[:2], 1)
        line = max((number for number, text in top if _MUST_STAY_FIRST.match(text)), default=0) + 1
        # IPython runs a cell that is indented as a whole, going by its first line.
        below = self._source.place(Span.at(line)).source_line
        indent = below.removesuffix(below.lstrip(" \t"))
        return self._insert(line, 1, f"{indent}# mlint: ignore-file[{finding.code}]\n")

    @cached_property
    def _source(self) -> Source:
        return open_source(self._document.path, self._document.content)

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self._source.text)

    def _line_of(self, finding: Finding) -> int:
        def placed(line: int) -> tuple[int, int]:
            place = self._source.place(Span.at(line))
            return place.cell or 0, place.span.line

        lines = range(1, len(self._source.lines) + 1)
        last = bisect_right(lines, (finding.cell or 0, finding.line), key=placed)
        # The blank line that ends each cell is placed at the end of the cell's last line.
        return last if self._source.lines[last - 1] else last - 1

    def _insert(self, line: int, column: int, text: str) -> Edit | None:
        return self._source.placed_edit(Edit(Span.at(line, column), text))
