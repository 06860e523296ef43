"""The text of one editor buffer, and the protocol's way of counting places in it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from lsprotocol import types

from mlint.base.findings import Edit, Span
from mlint.sources.lines import LINE_END, line_starts

_BOM = "\ufeff"

# For each way in which a client may count columns: a codec, and its bytes per column.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@dataclass(frozen=True)
class Buffer:
    """A script, or one cell of a notebook."""

    uri: str
    text: str
    version: int
    language: str
    encoding: str

    def changed(self, version: int, change: types.TextDocumentContentChangeEvent) -> Buffer:
        text = change.text
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = self._offset(change.range.start), self._offset(change.range.end)
            text = self.text[:start] + text + self.text[end:]
        return replace(self, text=text, version=version)

    def range_of(self, span: Span) -> types.Range:
        start = self._position(span.line, span.column)
        return types.Range(start, self._position(span.end_line, span.end_column))

    def text_edit(self, edit: Edit) -> types.TextEdit:
        text = edit.text
        if edit.span.line > len(self._lines):
            text = "\n" + text.removesuffix("\n")  # The last line has no end yet.
        first_end = LINE_END.search(self.text)
        text = text.replace("\n", first_end[0] if first_end else "\n")
        return types.TextEdit(self.range_of(edit.span), text)

    def replacement(self, text: str) -> types.TextEdit:
        everything = Span(1, 1, len(self._lines) + 1, 1)
        return types.TextEdit(self.range_of(everything), text.removeprefix(_BOM))

    def width(self, text: str) -> int:
        codec, unit = _UNITS[self.encoding]
        return len(text.encode(codec, "surrogatepass")) // unit

    @cached_property
    def _lines(self) -> list[str]:
        return LINE_END.split(self.text)

    def _position(self, line: int, column: int) -> types.Position:
        if line > len(self._lines):
            return types.Position(len(self._lines) - 1, self.width(self._lines[-1]))
        # The editor counts a BOM as a character, and mlint does not.
        length = column - 1 + (line == 1 and self.text.startswith(_BOM))
        return types.Position(line - 1, self.width(self._lines[line - 1][:length]))

    def _offset(self, position: types.Position) -> int:
        if position.line >= len(self._lines):
            return len(self.text)
        codec, unit = _UNITS[self.encoding]
        before = self._lines[position.line].encode(codec, "surrogatepass")
        length = len(before[: position.character * unit].decode(codec, "surrogatepass"))
        return line_starts(self.text)[position.line] + length
