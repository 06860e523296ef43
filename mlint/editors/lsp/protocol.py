"""Findings as the protocol's diagnostics and hovers."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lsprotocol import types

from mlint.base.errors import UsageError
from mlint.base.findings import Finding, Related
from mlint.catalog.explanations import explanation
from mlint.catalog.registry import registry
from mlint.editors.lsp.buffers import Buffer
from mlint.editors.lsp.documents import Document, NotebookDocument
from mlint.formats.common import message_with_cell, printable, span_in_file

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def findings_in(buffer: Buffer, document: Document, findings: Iterable[Finding]) -> list[Finding]:
    return [each for each in findings if document.buffer(each.cell) is buffer]


def diagnostic(finding: Finding, document: Document) -> types.Diagnostic:
    is_in_its_cell = isinstance(document, NotebookDocument)
    return types.Diagnostic(
        range=_location(finding, document).range,
        message=printable(finding.message if is_in_its_cell else message_with_cell(finding)),
        severity=_SEVERITIES[finding.level],
        code=finding.code,
        source="mlint",
        related_information=[_related(each, document) for each in finding.related] or None,
    )


def hover(
    findings: Iterable[Finding], document: Document, position: types.Position
) -> types.Hover | None:
    """The explanation of each rule that has a finding at this position of their buffer."""
    ranges = ((each.code, _location(each, document).range) for each in findings)
    here = {code: place for code, place in ranges if place.start <= position <= place.end}
    # A plugin that cannot be loaded has its ML000, and leaves no rules to explain.
    with suppress(UsageError):
        if text := "\n---\n\n".join(explanation(registry().rules[code]) for code in here):
            contents = types.MarkupContent(types.MarkupKind.Markdown, text)
            return types.Hover(contents, next(iter(here.values())))
    return None


def _location(place: Finding | Related, document: Document) -> types.Location:
    buffer = document.buffer(place.cell)
    return types.Location(buffer.uri, buffer.range_of(document.span(place)))


def _related(related: Related, document: Document) -> types.DiagnosticRelatedInformation:
    if related.path == document.path:
        return types.DiagnosticRelatedInformation(_location(related, document), related.message)
    # Of another file, only the first line of the span is at hand.
    span, line = span_in_file(related), related.source_line
    last = span.end_column if span.end_line == span.line else len(line) + 1
    columns = (document.buffers[0].width(line[: column - 1]) for column in (span.column, last))
    place = types.Range(*(types.Position(span.line - 1, column) for column in columns))
    location = types.Location(Path(related.path).as_uri(), place)
    return types.DiagnosticRelatedInformation(location, related.message)
