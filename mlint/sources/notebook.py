"""A notebook as one program: its cells in order, sharing one namespace."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mlint.base import limits
from mlint.base.findings import CellLines, Edit, Finding, Span, reading_order
from mlint.sources.causes import with_cause
from mlint.sources.cells import Cell, read_cell
from mlint.sources.lines import LINE_END, apply_edits, line_starts
from mlint.sources.magics import without_magics
from mlint.sources.notebook_json import NotebookJson, is_python
from mlint.sources.script import Script
from mlint.sources.source import Place, Source, require_size
from mlint.syntax.parsing import syntax_error

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class _Origin(NamedTuple):
    """Where a line of the joined text comes from."""

    cell: int
    line: int
    own_from: int = 1
    """The columns before this one are mlint's stand-in for a magic."""
    margin: str = ""
    """The prompt or indentation that stands before the line in its cell."""


class Notebook(Source):
    def __init__(self, path: str, content: bytes | str) -> None:
        super().__init__(path)
        require_size(len(content), limits.NOTEBOOK_BYTES, "the notebook")
        self._json = NotebookJson(content)
        size = sum(map(len, self._json.code.values()))
        require_size(size, limits.CODE_BYTES, "the code of the notebook")
        if not self._json.code and not is_python(self._json.language):
            self.notes = [f"skipped, since its language is {self._json.language}"]
        self._joined: list[str] = []
        self._origins: list[_Origin] = []
        self.problems: list[Finding] = []
        self.cells: list[CellLines] = []
        read = ((n, read_cell(LINE_END.split(code))) for n, code in self._json.code.items())
        self._cells = {number: cell for number, cell in read if cell}
        for number, cell in self._cells.items():
            self._add_cell(number, cell)
        if any(cell.has_code and not cell.error for cell in self._cells.values()):
            self.problems = [replace(each, level="warning") for each in self.problems]
        self.text = "".join(f"{line}\n" for line in self._joined)

    def place(self, span: Span) -> Place:
        if not self._origins:
            return Place(Span.at(1), "")
        first, last = self._origin(span.line), self._origin(span.end_line)
        code = self._json.code[first.cell]
        starts, lines = line_starts(code), LINE_END.split(code)

        def clamped(origin: _Origin, column: int) -> tuple[int, int]:
            if origin.cell != first.cell or origin.line > len(lines):
                return len(lines), len(lines[-1]) + 1
            column += len(origin.margin)
            return origin.line, max(1, min(column, len(lines[origin.line - 1]) + 1))

        def in_file(line: int, column: int) -> tuple[int, int]:
            return self._json.position(first.cell, starts[line - 1] + column - 1)

        start, end = clamped(first, span.column), clamped(last, span.end_column)
        notebook_span = Span(*in_file(*start), *in_file(*end))
        return Place(Span(*start, *end), lines[start[0] - 1], first.cell, notebook_span)

    def placed_edit(self, edit: Edit) -> Edit | None:
        span = edit.span
        origins = [self._origin(line) for line in range(span.line, span.end_line + 1)]
        first, last = origins[0], origins[-1]
        adds_lines = span == Span.at(span.line) and edit.text.endswith("\n")
        touches_magic = span.column < first.own_from or any(o.own_from > 1 for o in origins[1:])
        if first.cell != last.cell or (touches_magic and not adds_lines):
            return None
        margin = max(self._cells[first.cell].margins, key=len, default="")
        if any(len(origin.margin) != len(margin) for origin in origins):
            return None
        span = Span(first.line, span.column + len(margin), last.line, span.end_column + len(margin))
        return Edit(span, edit.text.replace("\n", "\n" + first.margin), first.cell)

    def condensed(self, findings: list[Finding]) -> list[Finding]:
        """One E999 names the first broken cell and counts the rest."""
        broken = [each for each in findings if each.code == "E999"]
        if len(broken) < 2:
            return findings
        first = min(broken, key=reading_order)
        rest = "1 more cell" if len(broken) == 2 else f"{len(broken) - 1} more cells"
        summary = replace(first, problem=f"{first.problem} (and {rest} with a syntax error)")
        return [summary, *(each for each in findings if each.code != "E999")]

    def edited(self, edits: Sequence[Edit]) -> bytes:
        changed = {
            cell: apply_edits(code, in_cell)
            for cell, code in self._json.code.items()
            if (in_cell := [edit for edit in edits if edit.cell == cell])
        }
        return self._json.with_code(changed)

    def _origin(self, line: int) -> _Origin:
        return self._origins[max(1, min(line, len(self._origins))) - 1]

    def _add_cell(self, number: int, cell: Cell) -> None:
        lines = [row.text for row in cell.rows]
        if cell.error:
            self._report(cell.error, lines)
            # As comments, its lines keep their place and their suppressions but hide nothing else.
            lines = ["# " + _NOT_TEXT.sub(" ", line) for line in lines]
        for index, (row, margin) in enumerate(zip(cell.rows, cell.margins, strict=True)):
            self._origins.append(_Origin(number, cell.first_line + index, row.own_from, margin))
        first = len(self._joined) + 1
        self.cells.append(CellLines(first, first + len(lines), is_magic=cell.first_line > 1))
        # The blank line gives an edit at the end of the cell a place in that cell.
        self._joined += [*lines, ""]
        self._origins.append(_Origin(number, cell.first_line + len(lines)))

    def _report(self, error: SyntaxError, lines: list[str]) -> None:
        span = Span.at(max(1, min(error.lineno or 1, len(lines))), max(error.offset or 1, 1))
        problem = f"{type(error).__name__}: {error.msg}"
        in_cell = with_cause(Finding(self.path, span, "E999", problem), "\n".join(lines))
        span = Span.at(len(self._joined) + in_cell.line, in_cell.column)
        self.problems.append(replace(in_cell, span=span))


class JoinedCells(Script):
    """Cells that an editor has joined already. They may still hold magics."""

    def __init__(self, path: str, content: bytes | str) -> None:
        super().__init__(path, content)
        if syntax_error(self.text):
            self.text = "\n".join(row.text for row in without_magics(self.text.split("\n")))
