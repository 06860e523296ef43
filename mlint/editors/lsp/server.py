"""Answer an editor: diagnostics as it types, code actions, and hovers."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from mlint import __version__
from mlint.base.findings import Finding
from mlint.editors.lsp.actions import FIX_ALL, QUICK_FIX, fix_cell, fix_script, quick_fixes
from mlint.editors.lsp.checker import Checker
from mlint.editors.lsp.documents import Document, NotebookDocument
from mlint.editors.lsp.protocol import diagnostic, findings_in, hover
from mlint.editors.lsp.syncing import OpenDocuments, plain
from mlint.fixing.repair import allowed_fixes

_Result = TypeVar("_Result")

_NOTEBOOKS = types.NotebookDocumentSyncOptions(
    [
        # With all its cells, so that a message numbers them as the command does.
        types.NotebookDocumentFilterWithNotebook("jupyter-notebook"),
        types.NotebookDocumentFilterWithCells([types.NotebookCellLanguage("python")]),
    ]
)

_server = LanguageServer(
    "mlint",
    __version__,
    text_document_sync_kind=types.TextDocumentSyncKind.Full,
    notebook_document_sync=_NOTEBOOKS,
)
_checker = Checker()
# One check at a time, and off the thread that reads the editor's messages.
_queue = ThreadPoolExecutor(1)
_open = OpenDocuments()
# The latest check of each open document, which may still be running.
_checks: dict[str, asyncio.Task[list[Finding]]] = {}


def serve() -> None:
    # It would complain of each partial change to its own copy of a cell, which nothing reads.
    logging.getLogger("pygls.workspace.text_document").disabled = True
    try:
        _server.start_io()
    finally:
        _open.by_uri.clear()
        _queue.shutdown(cancel_futures=True)
        _checker.close()


@_server.feature(types.INITIALIZE)
def _initialize(params: types.InitializeParams) -> None:
    _open.root = _server.workspace.root_path or _open.root
    _open.encoding = plain(_server.workspace.position_encoding or _open.encoding)


# These handlers are not coroutines, so that each change is applied before the next is read.
@_server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    _update(_open.opened_script(params.text_document))


@_server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidChangeTextDocumentParams) -> None:
    _update(_open.changed_script(params))


@_server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    _forget(params.text_document.uri)


@_server.feature(types.NOTEBOOK_DOCUMENT_DID_OPEN)
def _notebook_opened(params: types.DidOpenNotebookDocumentParams) -> None:
    _update(_open.opened_notebook(params))


@_server.feature(types.NOTEBOOK_DOCUMENT_DID_CHANGE)
def _notebook_changed(params: types.DidChangeNotebookDocumentParams) -> None:
    notebook = _open.changed_notebook(params)
    # Running a cell is a change too, but not of any code.
    if notebook != _open.by_uri[notebook.uri]:
        _update(notebook)


@_server.feature(types.NOTEBOOK_DOCUMENT_DID_CLOSE)
def _notebook_closed(params: types.DidCloseNotebookDocumentParams) -> None:
    _forget(params.notebook_document.uri)


@_server.feature(types.TEXT_DOCUMENT_DID_SAVE)
@_server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(
    params: types.DidSaveTextDocumentParams | types.DidChangeWatchedFilesParams,
) -> None:
    """Any open document may import the file that changed, or be configured by it."""
    for document in list(_open.by_uri.values()):
        _update(document)


@_server.feature(types.TEXT_DOCUMENT_HOVER)
async def _hover(params: types.HoverParams) -> types.Hover | None:
    if not (held := _open.holding(params.text_document.uri)):
        return None
    document, buffer = held
    return hover(
        findings_in(buffer, document, await _findings(document)), document, params.position
    )


@_server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions(code_action_kinds=[QUICK_FIX, FIX_ALL]),
)
async def _code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
    def is_asked(kind: str) -> bool:
        only = params.context.only or [QUICK_FIX]
        return any(f"{kind}.".startswith(f"{plain(each)}.") for each in only)

    if not (held := _open.holding(params.text_document.uri)):
        return []
    document, buffer = held
    findings = findings_in(buffer, document, await _findings(document))
    actions = list(quick_fixes(findings, document, params.range)) if is_asked(QUICK_FIX) else []
    if is_asked(FIX_ALL) and allowed_fixes(findings, unsafe=False):
        if isinstance(document, NotebookDocument):
            return [*actions, fix_cell(findings, document)]
        fixed = await _in_turn(lambda: _checker.with_safe_fixes(document))
        actions += [fix_script(buffer, fixed)] if fixed != buffer.text else []
    return actions


def _update(document: Document) -> None:
    if before := _open.by_uri.get(document.uri):
        _clear({each.uri for each in before.buffers} - {each.uri for each in document.buffers})
    _open.by_uri[document.uri] = document
    _checks[document.uri] = asyncio.create_task(_check_and_publish(document))


def _forget(uri: str) -> None:
    if document := _open.by_uri.pop(uri, None):
        del _checks[uri]
        _clear(each.uri for each in document.buffers)


def _clear(uris: Iterable[str]) -> None:
    for uri in uris:
        _server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


async def _check_and_publish(document: Document) -> list[Finding]:
    def is_current() -> bool:
        return _open.by_uri.get(document.uri) is document

    # Fast typing queues up texts that are out of date by their turn.
    findings = await _in_turn(lambda: _checker.findings(document) if is_current() else [])
    for buffer in document.buffers if is_current() else ():
        diagnostics = [
            diagnostic(each, document) for each in findings_in(buffer, document, findings)
        ]
        params = types.PublishDiagnosticsParams(buffer.uri, diagnostics, buffer.version)
        _server.text_document_publish_diagnostics(params)
    return findings


async def _findings(document: Document) -> list[Finding]:
    # The editor may cancel its request, but the diagnostics are still due.
    return await asyncio.shield(_checks[document.uri])


async def _in_turn(work: Callable[[], _Result]) -> _Result:
    return await asyncio.get_running_loop().run_in_executor(_queue, work)
