"""Answer an editor: diagnostics as it types, and code actions."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from mlint import __version__
from mlint.base.findings import Finding
from mlint.editors.lsp.documents import Checker, Document
from mlint.editors.lsp.protocol import FIX_ALL, Translator

_Result = TypeVar("_Result")

# Whole texts, since pygls splits lines at form feeds when it applies partial changes.
_server = LanguageServer(
    "mlint", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full
)
_checker = Checker()
# One check at a time, and off the thread that reads the editor's messages.
_queue = ThreadPoolExecutor(1)
_open: dict[str, Document] = {}
_checked: dict[str, tuple[Document, list[Finding]]] = {}


def serve() -> None:
    try:
        _server.start_io()
    finally:
        _open.clear()
        _queue.shutdown(cancel_futures=True)
        _checker.close()


@_server.feature(types.TEXT_DOCUMENT_DID_OPEN)
async def _opened(params: types.DidOpenTextDocumentParams) -> None:
    await _publish(_remember(params.text_document.uri))


@_server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
async def _changed(params: types.DidChangeTextDocumentParams) -> None:
    await _publish(_remember(params.text_document.uri))


@_server.feature(types.TEXT_DOCUMENT_DID_SAVE)
async def _saved(params: types.DidSaveTextDocumentParams) -> None:
    await _publish_all()


@_server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
async def _changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
    await _publish_all()


@_server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    _open.pop(uri, None)
    _checked.pop(uri, None)
    _server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


@_server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix, FIX_ALL]),
)
async def _code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
    document = _open.get(params.text_document.uri)
    if document is None:
        return []
    # The edits must fit the text that the editor has now.
    checked, findings = _checked.get(document.uri, (None, []))
    if checked is not document:
        findings = await _in_turn(lambda: _checker.findings(document))
    translator = _translator(document)
    only = params.context.only
    actions: list[types.CodeAction] = []
    if not only or types.CodeActionKind.QuickFix in only:
        lines = range(params.range.start.line, params.range.end.line + 1)
        actions += (action for each in findings for action in translator.quick_fixes(each, lines))
    wants_all = any(f"{FIX_ALL}.".startswith(f"{kind}.") for kind in map(_plain, only or ()))
    if wants_all and any(finding.fix and finding.fix.safe for finding in findings):
        fixed = await _in_turn(lambda: _checker.with_safe_fixes(document))
        actions += [translator.fix_all(fixed)] if fixed != document.text else []
    return actions


def _remember(uri: str) -> Document:
    held = _server.workspace.get_text_document(uri)
    path = to_fs_path(uri) if uri.startswith("file:") else None
    # A buffer that was never saved counts as lying at the top of the workspace.
    path = path or os.path.join(_server.workspace.root_path or os.getcwd(), "untitled")
    _open[uri] = Document(uri, path, held.source, held.version)
    return _open[uri]


async def _publish_all() -> None:
    """Any open document may import the file that changed, or be configured by it."""
    for document in list(_open.values()):
        await _publish(document)


async def _publish(document: Document) -> None:
    def is_current() -> bool:
        return _open.get(document.uri) is document

    # Fast typing queues up texts that are out of date by their turn.
    findings = await _in_turn(lambda: _checker.findings(document) if is_current() else [])
    if is_current():
        _checked[document.uri] = (document, findings)
        diagnostics = list(map(_translator(document).diagnostic, findings))
        params = types.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
        _server.text_document_publish_diagnostics(params)


async def _in_turn(work: Callable[[], _Result]) -> _Result:
    return await asyncio.get_running_loop().run_in_executor(_queue, work)


def _translator(document: Document) -> Translator:
    return Translator(document, _plain(_server.workspace.position_encoding or "utf-16"))


def _plain(value: str) -> str:
    """The protocol's library gives an enum member for a value that it knows, and else a string."""
    return str(getattr(value, "value", value))
