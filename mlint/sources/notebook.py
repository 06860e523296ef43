"""A notebook as one program: its cells in order, sharing one namespace."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mlint.base import limits
from mlint.base.findings import Edit, Finding, Span
from mlint.sources.lines import LINE_END, apply_edits, line_starts
from mlint.sources.magics import python_start, without_magics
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
        for number, code in self._json.code.items():
            self._add_cell(number, LINE_END.split(code))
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
        return Edit(replace(span, line=first.line, end_line=last.line), edit.text, first.cell)

    def edited(self, edits: Sequence[Edit]) -> bytes:
        changed = {
            cell: apply_edits(code, in_cell)
            for cell, code in self._json.code.items()
            if (in_cell := [edit for edit in edits if edit.cell == cell])
        }
        return self._json.with_code(changed)

    def _origin(self, line: int) -> _Origin:
        return self._origins[max(1, min(line, len(self._origins))) - 1]

    def _add_cell(self, number: int, lines: list[str]) -> None:
        skipped = python_start(lines)
        if skipped is None:
            return
        rows = [(line, 1) for line in lines[skipped:]]
        error = _error_in(rows)
        if error:
            rows = list(without_magics(lines[skipped:]))
            error = _error_in(rows)
        origins = [_Origin(number, n, row[1]) for n, row in enumerate(rows, skipped + 1)]
        if error and _starts_indented(rows):
            # IPython runs a cell that is indented as a whole.
            rows.insert(0, ("if True:", 0))
            origins.insert(0, origins[0]._replace(own_from=len("if True:") + 2))
            error = _error_in(rows)
        if error:
            self._report(error, len(rows))
            # As comments, its lines keep their place and their suppressions but hide nothing else.
            rows = [("# " + _NOT_TEXT.sub(" ", line), 0) for line, _ in rows]
        # The blank line gives an edit at the end of the cell a place in that cell.
        self._joined += [*(line for line, _ in rows), ""]
        self._origins += [*origins, _Origin(number, len(lines) + 1)]

    def _report(self, error: SyntaxError, length: int) -> None:
        line = len(self._joined) + max(1, min(error.lineno or 1, length))
        span = Span.at(line, max(error.offset or 1, 1))
        problem = f"{type(error).__name__}: {error.msg}"
        self.problems.append(Finding(self.path, span, "E999", problem))


class JoinedCells(Script):
    """Cells that an editor has joined already. They may still hold magics."""

    def __init__(self, path: str, content: bytes | str) -> None:
        super().__init__(path, content)
        if syntax_error(self.text):
            self.text = "\n".join(line for line, _ in without_magics(self.text.split("\n")))


def _error_in(rows: list[tuple[str, int]]) -> SyntaxError | None:
    return syntax_error("".join(f"{line}\n" for line, _ in rows))


def _starts_indented(rows: list[tuple[str, int]]) -> bool:
    code = (line for line, _ in rows if line.strip() and not line.lstrip().startswith("#"))
    return next(code, "").startswith((" ", "\t"))
