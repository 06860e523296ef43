"""Respells syntax that the running Python is too old for, keeping every line number.

CPython can then outline the file, and still rejects the real errors that libcst lets through.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlint.base.errors import Unanalysable
from mlint.base.findings import Edit, Span
from mlint.base.limits import MAX_NESTING
from mlint.syntax import cst
from mlint.syntax.splicing import apply
from mlint.syntax.trees import Tree, children

_MAX_BRACKETS = 200


def downgraded(text: str) -> str | None:
    """`text` in older syntax, or None when it holds nothing new that would explain an error."""
    if _could_crash_libcst(text):
        return None
    try:
        tree = Tree(text)
    except Unanalysable:
        return None
    edits = list(_edits(tree))
    return apply(text, edits) if edits else None


def _could_crash_libcst(text: str) -> bool:
    """CPython stopped at its first error, so nothing has checked how deep the rest nests."""
    depth = 0
    for bracket in re.findall(r"[][(){}]", text):
        depth = depth + 1 if bracket in "([{" else max(depth - 1, 0)
        if depth > 2 * _MAX_BRACKETS:
            return True
    return text.count("elif") > MAX_NESTING


def _edits(tree: Tree) -> Iterator[Edit]:
    pending: list[tuple[cst.CSTNode, bool]] = [(tree.module, False)]
    while pending:
        node, in_type = pending.pop()
        if isinstance(node, cst.FormattedString | cst.TemplatedString):
            span = tree.span(node)
            yield Edit(span, ' """' + "\n" * (span.end_line - span.line) + '""" ')
            continue
        if isinstance(node, cst.TypeParameters):
            yield _blank(tree.span(node.lbracket), tree.span(node.rbracket))
            continue
        yield from _respelled(tree, node, in_type)
        in_type = in_type or isinstance(node, cst.Annotation)
        pending.extend((child, in_type) for child in children(node))


def _respelled(tree: Tree, node: cst.CSTNode, in_type: bool) -> Iterator[Edit]:
    if isinstance(node, cst.TypeAlias):
        yield _without(tree, node, r"type[ \t]*")
    elif type(node).__name__ in ("LazyImport", "LazyImportFrom"):
        yield _without(tree, node, r"lazy[ \t]*")
    elif (isinstance(node, cst.Index) and node.star) or (
        isinstance(node, cst.StarredElement) and in_type
    ):
        yield _without(tree, node, r"\*")
    elif isinstance(node, cst.ListComp | cst.SetComp | cst.GeneratorExp):
        if type(node.elt).__name__ == "StarredElement":
            yield _without(tree, node.elt, r"\*")
    elif type(node).__name__ == "StarredDictComp":
        yield _without(tree, node, r"\*\*")
    if isinstance(node, cst.ExceptStarHandler):
        yield _without(tree, node, r"\*", " ")
    if isinstance(node, cst.ExceptHandler | cst.ExceptStarHandler) and isinstance(
        node.type, cst.Tuple
    ):
        span = tree.span(node.type)
        if not node.type.lpar:
            yield Edit(Span.at(span.line, span.column), "(")
            yield Edit(Span.at(span.end_line, span.end_column), ")")


def _blank(first: Span, last: Span) -> Edit:
    span = Span(first.line, first.column, last.end_line, last.end_column)
    return Edit(span, " \\\n" * (span.end_line - span.line))


def _without(tree: Tree, node: cst.CSTNode, pattern: str, instead: str = "") -> Edit:
    """Replace the first match of `pattern` from where `node` starts."""
    span = tree.span(node)
    match = re.compile(pattern).search(tree.lines[span.line - 1], span.column - 1)
    start, end = match.span() if match else (0, 0)
    return Edit(Span(span.line, start + 1, span.line, end + 1), instead if match else "")
