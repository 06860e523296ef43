"""Makes a file's outline from CPython's tree of it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from mlint.syntax import parsing
from mlint.syntax.digesting import digest_of
from mlint.syntax.digests import Construct, Digest, joined
from mlint.syntax.outline import UNKNOWN_PATH, Assignment, Class, Function, Outline
from mlint.syntax.spellings import FUNCTIONS, Dotted, bound_imports, path_of, statements_in

_LONG_TABLE = 200  # lines
_MAX_BROKEN_FUNCTIONS = 10
_FUNCTION = re.compile(r"^([ \t]*)(?:async )?def .*(?:\n(?:\1[ \t)].*|[ \t]*(?:#.*)?$))*", re.M)


def outline_of(path: str, text: str) -> Outline:
    """Raises the file's syntax error. Call it on a deep stack."""
    outline = Outline(path, text)
    module = parsing.parse(text)
    outline.digest = joined(list(_read(outline, module.body, None)))
    if isinstance(module, parsing.Respelled):
        outline.syntax.clear()
    if outline.classes:
        outline.digest.constructs |= {Construct.CLASS}
    outline.aliases |= outline.digest.aliases
    tables = [outline.members, *(cls.members for cls in outline.classes)]
    members = (member for table in tables for named in table.values() for member in named)
    assigned = {each.digest for each in members if isinstance(each, Assignment)}
    for digest in (outline.digest, *assigned, *(function.digest for function in outline.functions)):
        digest.undo_aliases(outline.aliases)
    return outline


def lenient_outline_of(path: str, text: str) -> Outline:
    """For an imported file, in which a function with a syntax error hides only itself."""
    for _ in range(_MAX_BROKEN_FUNCTIONS):
        try:
            return outline_of(path, text)
        except SyntaxError as error:
            offset = len("\n".join(text.split("\n")[: error.lineno or 1]))
            broken = next((f for f in _FUNCTION.finditer(text) if f.end() >= offset), None)
            if not broken or broken.start() > offset:
                raise
            stand_in = f"{broken[1]}pass" + "\n" * broken[0].count("\n")
            text = text[: broken.start()] + stand_in + text[broken.end() :]
    return outline_of(path, text)


def _read(outline: Outline, body: list[ast.stmt], owner: Class | None) -> Iterator[Digest]:
    """Gives the digests of what is outside functions."""
    for node in statements_in(body):
        if isinstance(node, FUNCTIONS):
            _function(outline, node, owner)
        elif isinstance(node, ast.ClassDef):
            cls = Class(node.name, outline, owner, _paths(node.bases), _paths(node.decorator_list))
            cls.first, cls.is_unconditional = node.lineno, not node.col_offset
            outline.classes.append(cls)
            outline.bind(cls.name, cls, owner)
            yield digest_of([node], outline.aliases, with_blocks=False)
            yield from _read(outline, node.body, cls)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            _import(outline, node, owner)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            _leave_out(outline, node)
        else:
            yield _statement(outline, node, owner)


def _import(outline: Outline, node: ast.Import | ast.ImportFrom, owner: Class | None) -> None:
    for name, imported in bound_imports(node):
        if name == "*":
            outline.star_imports.append(imported)
            continue
        outline.bind(name, imported, owner)
        if name != imported.parts[-1]:
            outline.aliases[name] = imported.parts[-1]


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
    decorators, digest = _paths(node.decorator_list), digest_of([node], outline.aliases)
    function = Function(node.name, outline, owner, decorators, digest, first, last, receiver)
    function.is_unconditional = not node.col_offset
    outline.functions.append(function)
    outline.syntax[function] = node
    outline.bind(function.name, function, owner)


def _statement(outline: Outline, node: ast.stmt, owner: Class | None) -> Digest:
    digest = digest_of([node], outline.aliases, with_blocks=False)
    if isinstance(node, ast.AnnAssign) and owner and isinstance(node.target, ast.Name):
        owner.fields.append(node.target.id)
        if not node.value:
            owner.declared.add(node.target.id)
    value = node.value if isinstance(node, ast.Assign | ast.AnnAssign) else None
    if value and (node.end_lineno or 0) - node.lineno >= _LONG_TABLE and not digest.called:
        _leave_out(outline, node)
    for target in _targets(node):
        _bind(outline, target, owner, digest, path_of(value) if value else ())
    return digest


def _bind(
    outline: Outline, target: ast.expr, owner: Class | None, digest: Digest, alias: Dotted
) -> None:
    for name in [target] if isinstance(target, ast.Name) else ast.walk(target):
        if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
            path = alias if alias and name is target else None
            outline.bind(name.id, Assignment(name.id, outline, owner, digest, path), owner)


def _targets(node: ast.stmt) -> list[ast.expr]:
    if isinstance(node, ast.Assign):
        return node.targets
    if isinstance(node, ast.AugAssign | ast.For) or (
        isinstance(node, ast.AnnAssign) and node.value
    ):
        return [node.target]
    if isinstance(node, ast.With):
        return [item.optional_vars for item in node.items if item.optional_vars]
    return []


def _leave_out(outline: Outline, node: ast.stmt) -> None:
    """Only what has its lines to itself. CPython's columns count bytes."""
    last = node.end_lineno or node.lineno
    before = outline.lines[node.lineno - 1].encode()[: node.col_offset]
    after = outline.lines[last - 1].encode()[node.end_col_offset :]
    if not before.strip() and after.lstrip()[:1] in (b"", b"#"):
        outline.inert_lines.append((node.lineno, last))


def _paths(nodes: list[ast.expr]) -> tuple[Dotted, ...]:
    return tuple([path_of(_undecorated(node)) or UNKNOWN_PATH for node in nodes]) if nodes else ()


def _undecorated(node: ast.expr) -> ast.expr:
    """`Base[T]` as `Base`, and `decorator(option)` as `decorator`."""
    if isinstance(node, ast.Subscript):
        return node.value
    return node.func if isinstance(node, ast.Call) else node
