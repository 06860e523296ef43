"""Follow the editor's changes.

pygls keeps copies too, but it splits lines at form feeds when it applies a partial change, and
editors send those for a notebook's cells even to a server that asks for whole texts.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace

from lsprotocol import types
from pygls.uris import to_fs_path

from mlint.editors.lsp.buffers import Buffer
from mlint.editors.lsp.documents import Document, NotebookDocument


class OpenDocuments:
    def __init__(self) -> None:
        self.root = os.getcwd()
        self.encoding = "utf-16"
        self.by_uri: dict[str, Document] = {}

    def holding(self, uri: str) -> tuple[Document, Buffer] | None:
        """The buffer with this URI, and the document that it is part of."""
        pairs = ((each, buffer) for each in self.by_uri.values() for buffer in each.buffers)
        return next((pair for pair in pairs if pair[1].uri == uri), None)

    def opened_script(self, item: types.TextDocumentItem) -> Document:
        return Document(item.uri, self._path(item.uri, "untitled"), (self._buffer(item),))

    def changed_script(self, params: types.DidChangeTextDocumentParams) -> Document:
        script = self.by_uri[params.text_document.uri]
        buffer = _after(script.buffers[0], params.text_document.version, params.content_changes)
        return replace(script, buffers=(buffer,))

    def opened_notebook(self, params: types.DidOpenNotebookDocumentParams) -> Document:
        notebook = params.notebook_document
        known = {item.uri: self._buffer(item) for item in params.cell_text_documents}
        buffers = tuple(known[cell.document] for cell in notebook.cells)
        return NotebookDocument(notebook.uri, self._path(notebook.uri, "untitled.ipynb"), buffers)

    def changed_notebook(self, params: types.DidChangeNotebookDocumentParams) -> Document:
        notebook = self.by_uri[params.notebook_document.uri]
        changes = params.change.cells or types.NotebookDocumentCellChanges()
        known = {each.uri: each for each in notebook.buffers}
        order = list(known)
        if structure := changes.structure:
            known |= {item.uri: self._buffer(item) for item in structure.did_open or ()}
            splice = structure.array
            added = [cell.document for cell in splice.cells or ()]
            order[splice.start : splice.start + splice.delete_count] = added
        for typed in changes.text_content or ():
            uri = typed.document.uri
            known[uri] = _after(known[uri], typed.document.version, typed.changes)
        return replace(notebook, buffers=tuple(known[uri] for uri in order))

    def _buffer(self, item: types.TextDocumentItem) -> Buffer:
        return Buffer(item.uri, item.text, item.version, plain(item.language_id), self.encoding)

    def _path(self, uri: str, unsaved_name: str) -> str:
        path = to_fs_path(uri) if uri.startswith("file:") else None
        # What was never saved counts as lying at the top of the workspace.
        return path or os.path.join(self.root, unsaved_name)


def plain(value: str) -> str:
    """The protocol's library gives an enum member for a value that it knows, and else a string."""
    return str(getattr(value, "value", value))


def _after(
    buffer: Buffer, version: int, changes: Iterable[types.TextDocumentContentChangeEvent]
) -> Buffer:
    for change in changes:
        buffer = buffer.changed(version, change)
    return buffer
