"""Outlines any valid file, from CPython's tree of all of it."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from mlint.syntax import parsing
from mlint.syntax.outline import UNKNOWN_PATH, Assignment, Class, Dotted, Function, Outline
from mlint.syntax.sketch import FUNCTIONS, bound_imports, path_of
from mlint.syntax.tidying import without_comment_lines


def from_tree(path: str, text: str) -> Outline:
    outline = Outline(path, text)
    _read(outline, parsing.parse(text).body, None)
    return outline.finish(without_comment_lines(outline.top_level_text()))


def _read(outline: Outline, body: list[ast.stmt], owner: Class | None) -> None:
    for node in _statements(body):
        if isinstance(node, FUNCTIONS):
            _function(outline, node, owner)
        elif isinstance(node, ast.ClassDef):
            text = "\n".join(outline.lines[node.lineno - 1 : node.end_lineno])
            cls = Class(node.name, outline, owner, _paths(node.bases), text=text)
            outline.add_class(cls)
            _read(outline, node.body, cls)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for name, imported in bound_imports(node):
                outline.add_import(name, imported, owner)
        elif isinstance(node, ast.AnnAssign) and not node.value:
            if owner and isinstance(node.target, ast.Name):
                owner.declared.add(node.target.id)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            _leave_out(outline, node)
        else:
            _assignment(outline, node, owner)


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements of one scope in source order, through `if`, `try`, loops and the like."""
    pending = body[::-1]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            clauses = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
            inner = [statement for clause in clauses for statement in getattr(clause, "body", ())]
            pending += (inner + getattr(node, "orelse", []) + getattr(node, "finalbody", []))[::-1]


def _function(
    outline: Outline, node: ast.FunctionDef | ast.AsyncFunctionDef, owner: Class | None
) -> None:
    first, last = node.lineno, node.end_lineno or node.lineno
    if node.decorator_list:
        first = node.decorator_list[0].lineno
        while "@" not in outline.lines[first - 1]:
            first -= 1
    parameters = node.args.posonlyargs or node.args.args
    receiver = parameters[0].arg if parameters else ""
    function = Function(
        node.name, outline, owner, _paths(node.decorator_list), first, last, receiver
    )
    outline.add_function(function, "\n".join(outline.lines[first - 1 : last]))


def _assignment(outline: Outline, node: ast.stmt, owner: Class | None) -> None:
    assignment = unpacked = Assignment(outline, owner)
    if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        before, source, _ = _cut_out(outline, node.value)
        alias = path_of(node.value) or None
        assignment = Assignment(outline, owner, source, node.value.lineno, len(before), alias)
        if assignment.is_long_table:
            assignment = unpacked
            _leave_out(outline, node)
    for target in _targets(node):
        for name in ast.walk(target):
            if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                outline.bind(name.id, assignment if name is target else unpacked, owner)


def _targets(node: ast.stmt) -> list[ast.expr]:
    if isinstance(node, ast.Assign):
        return node.targets
    if isinstance(node, ast.AnnAssign | ast.AugAssign | ast.For):
        return [node.target]
    if isinstance(node, ast.With):
        return [item.optional_vars for item in node.items if item.optional_vars]
    return []


def _leave_out(outline: Outline, node: ast.stmt) -> None:
    before, _, after = _cut_out(outline, node)
    if not before.strip() and after.lstrip()[:1] in ("", "#"):
        outline.inert_lines.append((node.lineno, node.end_lineno or node.lineno))


def _cut_out(outline: Outline, node: ast.expr | ast.stmt) -> tuple[str, str, str]:
    """Its lines as what is before it, itself and what is after. CPython's columns count bytes."""
    lines = outline.lines[node.lineno - 1 : node.end_lineno]
    text = "\n".join(lines).encode()
    start, end = node.col_offset, len(text) - len(lines[-1].encode()) + (node.end_col_offset or 0)
    before, itself, after = (
        part.decode(errors="ignore") for part in (text[:start], text[start:end], text[end:])
    )
    return before, itself, after


def _paths(nodes: list[ast.expr]) -> tuple[Dotted, ...]:
    return tuple(path_of(_undecorated(node)) or UNKNOWN_PATH for node in nodes)


def _undecorated(node: ast.expr) -> ast.expr:
    """`Base[T]` as `Base`, and `decorator(option)` as `decorator`."""
    if isinstance(node, ast.Subscript):
        return node.value
    return node.func if isinstance(node, ast.Call) else node
