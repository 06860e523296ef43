"""Fixes and suppressions as the protocol's code actions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from lsprotocol import types

from mlint.base.findings import NOT_CHECKED, Edit, Finding
from mlint.editors.lsp.buffers import Buffer
from mlint.editors.lsp.documents import Document, NotebookDocument
from mlint.editors.lsp.protocol import diagnostic
from mlint.editors.lsp.suppressing import Suppressor
from mlint.fixing.merging import merge
from mlint.fixing.repair import allowed_fixes

QUICK_FIX = types.CodeActionKind.QuickFix.value
FIX_ALL = "source.fixAll.mlint"


def quick_fixes(
    findings: Iterable[Finding], document: Document, selection: types.Range
) -> Iterator[types.CodeAction]:
    """The actions for each finding that touches the selected lines of their buffer."""

    def action(title: str, edits: Iterable[Edit], preferred: bool = False) -> types.CodeAction:
        return types.CodeAction(
            title,
            kind=QUICK_FIX,
            diagnostics=[diagnostic(finding, document)],
            is_preferred=preferred,
            edit=_workspace_edit(edits, document),
        )

    is_notebook = isinstance(document, NotebookDocument)
    suppressor = Suppressor(document)
    for finding in findings:
        span, code = finding.span, finding.code
        is_selected = span.line <= selection.end.line + 1 and selection.start.line < span.end_line
        if not is_selected or (finding.cell and not is_notebook):
            continue
        if fix := finding.fix:
            title = f"Fix {code}{'' if fix.safe else ' (unsafe)'}: {fix.title}"
            yield action(title, fix.edits, preferred=fix.safe)
        if code not in NOT_CHECKED:
            if edit := suppressor.on_statement(finding):
                yield action(f"Suppress {code} here", [edit])
            if edit := suppressor.in_file(finding):
                whole = "notebook" if is_notebook else "file"
                yield action(f"Suppress {code} in this {whole}", [edit])


def fix_cell(findings: Iterable[Finding], document: Document) -> types.CodeAction:
    """On save, an editor asks each cell for its fixes, so none may repeat another's."""
    edits, _ = merge(allowed_fixes(findings, unsafe=False))
    edit = _workspace_edit(edits, document)
    return types.CodeAction("Apply this cell's safe mlint fixes", kind=FIX_ALL, edit=edit)


def fix_script(script: Buffer, fixed_text: str) -> types.CodeAction:
    edit = types.WorkspaceEdit(changes={script.uri: [script.replacement(fixed_text)]})
    return types.CodeAction("Apply all safe mlint fixes", kind=FIX_ALL, edit=edit)


def _workspace_edit(edits: Iterable[Edit], document: Document) -> types.WorkspaceEdit:
    changes: dict[str, list[types.TextEdit]] = {}
    for edit in edits:
        buffer = document.buffer(edit.cell)
        changes.setdefault(buffer.uri, []).append(buffer.text_edit(edit))
    return types.WorkspaceEdit(changes=changes)
