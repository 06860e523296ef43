"""Findings as plain frozen data. Lines and columns count from 1, columns in code points."""

from __future__ import annotations

from dataclasses import dataclass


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
class Related:
    """Another place that helps to explain a finding, possibly in another file."""

    path: str
    span: Span
    message: str


@dataclass(frozen=True, order=True)
class Edit:
    """Put `text` in place of `span`. An empty span inserts."""

    span: Span
    text: str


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

    @property
    def message(self) -> str:
        return f"{self.problem}; {self.remedy}" if self.remedy else self.problem
