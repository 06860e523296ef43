"""Lines as Python counts them. `str.splitlines` also splits on form feeds and the like."""

from __future__ import annotations

import re
from collections.abc import Iterable

from mlint.base.findings import Edit

LINE_END = re.compile(r"\r\n|\r|\n")


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in LINE_END.finditer(text))]


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap. A new line ends as the line before it does."""
    ends = LINE_END.findall(text) or ["\n"]
    # An edit may add a line after a last line that has no end, so lend it one.
    lent = "" if text.endswith(("\n", "\r")) else ends[-1]
    text += lent
    starts = line_starts(text)

    def offset(line: int, column: int) -> int:
        return starts[line - 1] + column - 1 if line <= len(starts) else len(text)

    pieces = []
    done = 0
    for edit in sorted(edits, key=lambda edit: edit.span):
        span = edit.span
        line_end = ends[min(span.line, len(ends)) - 1]
        pieces += [text[done : offset(span.line, span.column)], edit.text.replace("\n", line_end)]
        done = offset(span.end_line, span.end_column)
    return ("".join(pieces) + text[done:]).removesuffix(lent)
