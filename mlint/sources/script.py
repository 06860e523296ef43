"""A plain Python file."""

from __future__ import annotations

import codecs
import tokenize
from collections.abc import Sequence

from mlint.base import limits
from mlint.base.findings import Edit, Span
from mlint.sources.lines import apply_edits, with_plain_line_ends
from mlint.sources.source import Place, Refused, Source, require_size


class Script(Source):
    def __init__(self, path: str, content: bytes | str) -> None:
        super().__init__(path)
        require_size(len(content), limits.CODE_BYTES, "the file")
        self._content = content
        if isinstance(content, str):
            self._encoding = "utf-8-sig" if content.startswith("\ufeff") else "utf-8"
            self._decoded = content.removeprefix("\ufeff")
        else:
            self._encoding = _encoding_of(content)
            self._decoded = _decode(content, self._encoding)
        self.text = with_plain_line_ends(self._decoded)

    def place(self, span: Span) -> Place:
        # Editors fail on a line past the end, which is where CPython puts some errors.
        last = len(self.lines)
        if span.line > last:
            span = Span.at(last, len(self.lines[-1]) + 1)
        elif span.line < 1 or span.column < 1:
            span = Span.at(max(span.line, 1))
        return Place(span, self.lines[span.line - 1])

    def placed_edit(self, edit: Edit) -> Edit | None:
        return edit

    def edited(self, edits: Sequence[Edit]) -> bytes:
        if (
            isinstance(self._content, bytes)
            and self._decoded.encode(self._encoding) != self._content
        ):
            raise ValueError(f"saving it as {self._encoding} again would change other bytes")
        return apply_edits(self._decoded, edits).encode(self._encoding)


def _encoding_of(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        problem = "cannot decode the file: it is UTF-16 or UTF-32, which Python does not run"
        raise Refused("E902", problem, "save it as UTF-8")
    # The declaration is ASCII. Stray bytes are better reported by the decoder, with their line.
    head = data[:4096].splitlines(keepends=True)[:2]
    lines = (line.decode("utf-8", "replace").encode() for line in head)
    try:
        return tokenize.detect_encoding(lambda: next(lines, b""))[0]
    except SyntaxError as error:
        problem = f"cannot decode the file: {error.msg}"
        raise Refused("E902", problem, "correct its coding comment") from None
    except LookupError as error:  # Newer Pythons try the codec out.
        encoding = str(error).split()[0].strip("'")
        problem = f"cannot decode the file as {encoding}"
        raise Refused("E902", problem, "correct its coding comment") from None


def _decode(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        problem = f"cannot decode the file: byte {error.object[error.start]:#04x} is not {encoding}"
        line = len((error.object[: error.start] + b".").splitlines())
        raise Refused("E902", problem, "save it as UTF-8 or declare its encoding", line) from None
    except (LookupError, ValueError):
        problem = f"cannot decode the file as {encoding}"
        raise Refused("E902", problem, "correct its coding comment") from None
