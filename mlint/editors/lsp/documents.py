"""What an editor has open: scripts, and notebooks of cells."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cached_property

from mlint.base.findings import Finding, Related, Span
from mlint.editors.lsp.buffers import Buffer
from mlint.formats.common import span_in_file
from mlint.sources.notebook_json import is_python


@dataclass(frozen=True)
class Document:
    """One program as it was at one moment. This one is a script, in a single buffer."""

    uri: str
    path: str
    buffers: tuple[Buffer, ...]

    @cached_property
    def content(self) -> str:
        """What stands in for the file on disk."""
        return self.buffers[0].text

    def buffer(self, cell: int | None) -> Buffer:
        return self.buffers[0]

    def span(self, place: Finding | Related) -> Span:
        """Where something lies in its buffer, which may hold the raw JSON of a notebook."""
        return span_in_file(place)


@dataclass(frozen=True)
class NotebookDocument(Document):
    """It has a buffer for each cell, Markdown included."""

    @cached_property
    def content(self) -> str:
        cells = [
            {"cell_type": "code" if is_python(each.language) else "raw", "source": each.text}
            for each in self.buffers
        ]
        return json.dumps({"cells": cells})

    def buffer(self, cell: int | None) -> Buffer:
        if cell:
            return self.buffers[cell - 1]
        # What concerns the whole notebook, such as a bad config, shows in the first cell of code.
        return next((each for each in self.buffers if is_python(each.language)), self.buffers[0])

    def span(self, place: Finding | Related) -> Span:
        return place.span
