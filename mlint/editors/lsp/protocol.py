"""Findings as the protocol's diagnostics and code actions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from lsprotocol import types

from mlint.base.findings import NOT_CHECKED, Edit, Finding, Related, Span
from mlint.editors.lsp.documents import Document
from mlint.editors.lsp.suppressing import ignore_in_file, ignore_on_statement
from mlint.formats.common import message_with_cell, printable, span_in_file
from mlint.sources.lines import LINE_END
from mlint.syntax.statements import Layout

FIX_ALL = "source.fixAll.mlint"

# For each way in which a client may count columns: a codec, and its bytes per column.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Translator:
    def __init__(self, document: Document, encoding: str) -> None:
        self._document = document
        self._codec, self._unit = _UNITS[encoding]
        self._has_bom = document.text.startswith("\ufeff")
        self._lines = LINE_END.split(document.text.removeprefix("\ufeff"))
        first_end = LINE_END.search(document.text)
        self._line_end = first_end[0] if first_end else "\n"

    def diagnostic(self, finding: Finding) -> types.Diagnostic:
        severities = types.DiagnosticSeverity
        return types.Diagnostic(
            range=self._range(span_in_file(finding)),
            message=printable(message_with_cell(finding)),
            severity=severities.Error if finding.code in NOT_CHECKED else severities.Warning,
            code=finding.code,
            source="mlint",
            related_information=[self._related(each) for each in finding.related] or None,
        )

    def quick_fixes(self, finding: Finding, lines: range) -> Iterator[types.CodeAction]:
        """The actions for a finding, if it touches `lines`, which count from 0."""
        span, code = finding.span, finding.code
        if finding.cell or span.line > lines.stop or span.end_line <= lines.start:
            return
        if fix := finding.fix:
            title = f"Fix {code}{'' if fix.safe else ' (unsafe)'}: {fix.title}"
            yield self._quick_fix(title, finding, fix.edits, preferred=fix.safe)
        if code not in NOT_CHECKED:
            if edit := ignore_on_statement(finding, self._layout):
                yield self._quick_fix(f"Suppress {code} here", finding, [edit])
            edit = ignore_in_file(finding, self._lines)
            yield self._quick_fix(f"Suppress {code} in this file", finding, [edit])

    def fix_all(self, fixed_text: str) -> types.CodeAction:
        everything = Span(1, 1, len(self._lines), len(self._lines[-1]) + 1)
        edit = types.TextEdit(self._range(everything), fixed_text.removeprefix("\ufeff"))
        changes = types.WorkspaceEdit(changes={self._document.uri: [edit]})
        return types.CodeAction("Apply all safe mlint fixes", kind=FIX_ALL, edit=changes)

    @cached_property
    def _layout(self) -> Layout:
        return Layout("\n".join(self._lines))

    def _quick_fix(
        self, title: str, finding: Finding, edits: Iterable[Edit], preferred: bool = False
    ) -> types.CodeAction:
        changes = [
            types.TextEdit(self._range(edit.span), edit.text.replace("\n", self._line_end))
            for edit in edits
        ]
        return types.CodeAction(
            title,
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[self.diagnostic(finding)],
            is_preferred=preferred,
            edit=types.WorkspaceEdit(changes={self._document.uri: changes}),
        )

    def _related(self, related: Related) -> types.DiagnosticRelatedInformation:
        span = span_in_file(related)
        if related.path == self._document.path:
            location = types.Location(self._document.uri, self._range(span))
        else:
            # Of another file, only the first line of the span is at hand.
            line = related.source_line
            last = span.end_column if span.end_line == span.line else len(line) + 1
            start, end = (self._width(line[: column - 1]) for column in (span.column, last))
            place = types.Range(*(types.Position(span.line - 1, each) for each in (start, end)))
            location = types.Location(Path(related.path).as_uri(), place)
        return types.DiagnosticRelatedInformation(location, related.message)

    def _range(self, span: Span) -> types.Range:
        start = self._position(span.line, span.column)
        return types.Range(start, self._position(span.end_line, span.end_column))

    def _position(self, line: int, column: int) -> types.Position:
        before = self._lines[line - 1][: column - 1] if line <= len(self._lines) else ""
        bom = "\ufeff" if line == 1 and self._has_bom else ""
        return types.Position(line - 1, self._width(bom + before))

    def _width(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit
