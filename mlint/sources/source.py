"""What scripts and notebooks have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from mlint.base import limits
from mlint.base.findings import CellLines, Edit, Finding, Span


class Refused(Exception):
    """A file cannot be checked at all."""

    def __init__(self, code: str, problem: str, remedy: str = "", line: int = 1) -> None:
        super().__init__(problem)
        self._details = (Span.at(line), code, problem, remedy)

    def finding(self, path: str) -> Finding:
        return Finding(path, *self._details)


def require_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        problem = f"not checked: {what} is over the size limit of {limit // limits.MIB} MiB"
        raise Refused("ML000", problem, "split it or exclude it")


@dataclass(frozen=True)
class Place:
    """A span as the user sees it."""

    span: Span
    source_line: str
    cell: int | None = None
    notebook_span: Span | None = None


class Source(ABC):
    """A file as one Python text for the analysis, and the way back from that text to the file."""

    text: str
    """With "\\n" line ends and no BOM."""
    problems: Sequence[Finding] = ()
    """What was left out of `text`, in its coordinates."""
    notes: Sequence[str] = ()
    cells: Sequence[CellLines] = ()

    def __init__(self, path: str) -> None:
        self.path = path

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    def condensed(self, findings: list[Finding]) -> list[Finding]:
        """The placed findings that no comment suppresses, as they are best reported."""
        return findings

    @abstractmethod
    def place(self, span: Span) -> Place:
        """Where a span of `text` lies in the file."""

    @abstractmethod
    def placed_edit(self, edit: Edit) -> Edit | None:
        """An edit of `text` as an edit of the file, unless it touches what mlint made up."""

    @abstractmethod
    def edited(self, edits: Sequence[Edit]) -> bytes:
        """The file after placed edits that do not overlap. Raises ValueError if that loses data."""
