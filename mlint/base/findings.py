"""Findings as plain frozen data. Lines and columns count from 1, columns in code points.

In a notebook, `cell` counts every cell from 1, and the lines of a span are counted in that cell.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

# An error: what mlint sees is enough for the harm. A warning: the harm needs something more.
Level = Literal["error", "warning"]

# Each of these means that something was not checked, so no selection or baseline hides it.
NOT_CHECKED = frozenset({"E902", "E999", "ML000"})


@dataclass(frozen=True, order=True)
class Span:
    """A stretch of text. The end column is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int

    @classmethod
    def at(cls, line: int, column: int = 1) -> Span:
        return cls(line, column, line, column)


@dataclass(frozen=True)
class CellLines:
    """Where a notebook's cell lies in the text that is analysed."""

    first: int
    last: int
    is_magic: bool  # It starts with `%%`, so what it binds may not outlast it.


@dataclass(frozen=True)
class Related:
    """Another place that helps to explain a finding, possibly in another file."""

    path: str
    span: Span
    message: str
    cell: int | None = None
    notebook_span: Span | None = None
    source_line: str = ""


@dataclass(frozen=True, order=True)
class Edit:
    """Put `text` in place of `span`. An empty span inserts."""

    span: Span
    text: str
    cell: int | None = None


@dataclass(frozen=True)
class Fix:
    """Edits that apply together. Safe means that a working program computes the same values."""

    title: str
    edits: tuple[Edit, ...]
    safe: bool


@dataclass(frozen=True)
class Finding:
    """One bug, or one reason why a file was not checked."""

    path: str
    span: Span
    code: str
    problem: str
    remedy: str = ""
    related: tuple[Related, ...] = ()
    fix: Fix | None = None
    cell: int | None = None
    # Where the span lies in the JSON text of a notebook.
    notebook_span: Span | None = None
    source_line: str = ""
    # The enclosing classes and functions, and the statement on one line. Together they identify
    # the finding after its code has moved.
    scope: str = ""
    statement: str = ""
    level: Level = "error"

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    @property
    def message(self) -> str:
        return f"{self.problem}; {self.remedy}" if self.remedy else self.problem


def reading_order(finding: Finding) -> tuple[str, int, int, int, str, str]:
    place = (finding.path, finding.cell or 0, finding.line, finding.column)
    return (*place, finding.code, finding.problem)
