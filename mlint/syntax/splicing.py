"""Applies edits to text."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate

from mlint.base.findings import Edit


def apply(text: str, edits: Iterable[Edit]) -> str:
    """`text` after edits that do not overlap."""
    starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    pieces, done = [], 0
    for edit in sorted(edits):
        pieces += [text[done : starts[edit.span.line - 1] + edit.span.column - 1], edit.text]
        done = starts[edit.span.end_line - 1] + edit.span.end_column - 1
    return "".join(pieces) + text[done:]
