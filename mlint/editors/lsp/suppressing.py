"""The edits that suppress a finding."""

from __future__ import annotations

import re
import tokenize

from mlint.base.findings import Edit, Finding, Span
from mlint.checking.suppression import MLINT_COMMENT
from mlint.syntax.statements import Layout

# A shebang and a coding comment only work at the very top.
_MUST_STAY_FIRST = re.compile(r"#!|\s*#.*coding[:=]")


def ignore_on_statement(finding: Finding, layout: Layout) -> Edit | None:
    statement = layout.statement_at(finding.line, finding.column)
    lines = statement.lines if statement else range(finding.line, finding.line + 1)
    for line, column, comment in layout.comments():
        match = MLINT_COMMENT.search(comment) if line in lines else None
        if match and match["rules"] and not match["file"]:
            return Edit(Span.at(line, column + match.end("rules")), f", {finding.code}")
    # A line that ends in a backslash, or inside a string, cannot take a comment.
    ends = (token.start for token in layout.tokens if token.type in (tokenize.NL, tokenize.NEWLINE))
    for line, offset in ends:
        if line >= finding.line and line in lines:
            return Edit(Span.at(line, offset + 1), f"  # mlint: ignore[{finding.code}]")
    return None


def ignore_in_file(finding: Finding, lines: list[str]) -> Edit:
    kept = [number for number, line in enumerate(lines[:2], 1) if _MUST_STAY_FIRST.match(line)]
    return Edit(Span.at(max(kept, default=0) + 1), f"# mlint: ignore-file[{finding.code}]\n")
