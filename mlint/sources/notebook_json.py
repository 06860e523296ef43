"""The JSON of a notebook: its code cells, where they lie, and how to rewrite nothing but them."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

from mlint.base.documents import lookup
from mlint.sources.causes import left_by_git
from mlint.sources.lines import line_starts, with_plain_line_ends
from mlint.sources.source import Refused

Extent = tuple[int, int]

_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_ONE_CHARACTER = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.", re.IGNORECASE | re.DOTALL)
_DECODER = json.JSONDecoder(strict=False)
# Where Jupyter, Databricks, VS Code, Fabric and Snowflake note a language in the metadata.
_NOTEBOOK_LANGUAGE = (
    ("application/vnd.databricks.v1+notebook", "language"),
    ("kernelspec", "language"),
    ("language_info", "name"),
)
_CELL_LANGUAGE = (("vscode", "languageId"), ("microsoft", "language"), ("language",))


class NotebookJson:
    def __init__(self, content: bytes | str) -> None:
        try:
            if isinstance(content, bytes):
                encoding = json.detect_encoding(content).removesuffix("-sig")
                self._encoding, content = encoding, content.decode(encoding)
            else:
                self._encoding = "utf-8"
            self._bom = "\ufeff" if content.startswith("\ufeff") else ""
            self._raw = content.removeprefix("\ufeff")
            document = _DECODER.decode(self._raw)
        except json.JSONDecodeError as error:
            raise _not_json(error) from None
        except UnicodeError:
            raise _invalid("it is not UTF-8") from None
        except (ValueError, RecursionError):
            raise _invalid("its JSON is nested too deeply or holds a huge number") from None
        self._is_version_3 = lookup(document, "cells") is None
        self._code_key = "input" if self._is_version_3 else "source"
        self.language = _language(document, _NOTEBOOK_LANGUAGE) or "python"
        self.code = dict(self._python_cells(document))
        """The code of each Python cell, by its number."""

    def position(self, cell: int, offset: int) -> tuple[int, int]:
        """The line and column in the file of a character of a cell's code."""
        found = self._extents[cell][0]
        for start, end in self._strings(cell):
            length = len(_DECODER.decode(self._raw[start:end]))
            if offset < length:
                characters = _ONE_CHARACTER.finditer(self._raw, start + 1, end - 1)
                found = next((each.start() for each in islice(characters, offset, None)), end - 1)
                break
            found, offset = end - 1, offset - length
        line = bisect_right(self._line_starts, found)
        return line, found - self._line_starts[line - 1] + 1

    def with_code(self, code: Mapping[int, str]) -> bytes:
        raw = self._raw
        for cell in sorted(code, reverse=True):
            start, end = self._extents[cell]
            raw = raw[:start] + self._spelled(cell, code[cell]) + raw[end:]
        return (self._bom + raw).encode(self._encoding)

    def _python_cells(self, document: Any) -> Iterator[tuple[int, str]]:
        for number, cell in enumerate(_cells(document), 1):
            if not isinstance(lookup(cell, "cell_type"), str):
                raise _invalid(f"cell {number} has no cell_type")
            if cell["cell_type"] != "code":
                continue
            code = cell.get(self._code_key) or ""
            parts = code if isinstance(code, list) else [code]
            if not all(isinstance(part, str) for part in parts):
                raise _invalid(f"the {self._code_key} of cell {number} is not text")
            code, language = "".join(parts), _language(cell, _CELL_LANGUAGE) or self.language
            if code and (is_python(language) or code.startswith("%python")):
                yield number, code

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self._raw)

    @cached_property
    def _extents(self) -> dict[int, Extent]:
        """Where each cell's code lies in the raw text. Only a file with findings needs to know."""
        top = self._members(self._raw.index("{"))
        sheets = [top]
        if self._is_version_3:
            sheets = [self._members(start) for start, _ in self._values(top["worksheets"][0])]
        cells = [start for sheet in sheets for start, _ in self._values(sheet["cells"][0])]
        return {number: self._members(cells[number - 1])[self._code_key] for number in self.code}

    def _values(self, opening: int) -> Iterator[Extent]:
        """The items of the array at `opening`; for an object, keys and values in turn."""
        end = opening + 1
        while True:
            gap = _BETWEEN_VALUES.match(self._raw, end)
            start = gap.end() if gap else end
            if self._raw[start] in "]}":
                return
            end = _DECODER.raw_decode(self._raw, start)[1]
            yield start, end

    def _members(self, opening: int) -> dict[str, Extent]:
        parts = list(self._values(opening))
        keys = (_DECODER.decode(self._raw[start:end]) for start, end in parts[::2])
        return dict(zip(keys, parts[1::2], strict=True))

    def _strings(self, cell: int) -> list[Extent]:
        start, end = self._extents[cell]
        return list(self._values(start)) if self._raw[start] == "[" else [(start, end)]

    def _spelled(self, cell: int, code: str) -> str:
        """New code for a cell as JSON, laid out and escaped as the old code was."""
        raw = self._raw
        start, end = self._extents[cell]
        only_ascii = raw.isascii()
        if raw[start] != "[":
            return json.dumps(code, ensure_ascii=only_ascii)
        strings = self._strings(cell)
        old = {_DECODER.decode(raw[first:last]): raw[first:last] for first, last in strings}
        lines = re.findall(r"[^\n]*\n|[^\n]+", code)
        new = (old.get(line) or json.dumps(line, ensure_ascii=only_ascii) for line in lines)
        opening, closing = raw[start : strings[0][0]], raw[strings[-1][1] : end]
        separator = raw[strings[0][1] : strings[1][0]] if len(strings) > 1 else "," + opening[1:]
        return opening + separator.join(new) + closing


def is_notebook(content: bytes | str) -> bool:
    try:
        NotebookJson(content)
    except Refused:
        return False
    return True


def is_python(language: object) -> bool:
    return "python" in str(language).lower() or str(language).lower() == "pyspark"


def _language(owner: object, places: tuple[tuple[str, ...], ...]) -> str:
    found = (lookup(owner, "metadata", *keys) for keys in places)
    return next((name for name in found if name and isinstance(name, str)), "")


def _cells(document: object) -> list[Any]:
    sheets = [document] if lookup(document, "cells") is not None else lookup(document, "worksheets")
    lists = [lookup(sheet, "cells") for sheet in sheets] if isinstance(sheets, list) else [None]
    cells: list[Any] = []
    for each in lists:
        if not isinstance(each, list):
            raise _invalid("it has no list of cells")
        cells += each
    return cells


def _not_json(error: json.JSONDecodeError) -> Refused:
    if not error.doc.strip():
        return Refused("E902", "not a valid notebook: the file is empty", "restore or delete it")
    refusal = left_by_git(with_plain_line_ends(error.doc), "E902")
    return refusal or _invalid(f"its JSON is broken: {error.msg}", error.lineno)


def _invalid(cause: str, line: int = 1) -> Refused:
    return Refused("E902", f"not a valid notebook: {cause}", line=line)
