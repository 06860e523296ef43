"""Checks syntax with CPython's parser, whose positions are the ones that users know."""

from __future__ import annotations

import ast
import warnings

from mlint.base.errors import Unanalysable
from mlint.base.limits import MAX_NESTING

# One of these comes with each level, or with each pair of levels.
_NESTING_MARKS = (*".([{+-*/%@&|^<>~", "if", "not", "lambda", "await", "and", "or ")


class Respelled(ast.Module):
    """Only its names and line numbers are the text's."""


def too_deep() -> Unanalysable:
    return Unanalysable(f"its syntax tree nests deeper than the limit of {MAX_NESTING} levels")


def parse(text: str) -> ast.Module:
    """The tree of `text`, which is `Respelled` for syntax newer than this Python."""
    try:
        return parse_strictly(text)
    except SyntaxError as error:
        # These come from CPython's own depth limits, past which libcst would crash.
        if "too many" in error.msg or "null bytes" in error.msg:
            raise
        from mlint.syntax.newer_syntax import downgraded

        older = downgraded(text)
        if older is None:
            raise
    return Respelled(parse_strictly(older).body, [])


def syntax_error(text: str) -> SyntaxError | None:
    try:
        parse(text)
    except SyntaxError as error:
        return error
    except Unanalysable:
        pass
    return None


def check_nesting(text: str) -> None:
    """Refuse what would take libcst too long, or overflow its stack."""
    if not _may_nest(text, MAX_NESTING):
        return
    try:
        level: list[ast.AST] = [parse_strictly(text)]
    except SyntaxError:
        return  # Newer syntax, which libcst has already read once.
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
        if not level:
            return
    raise too_deep()


def _may_nest(text: str, levels: int) -> bool:
    return len(text) >= 2 * levels and sum(map(text.count, _NESTING_MARKS)) >= levels // 2


def parse_strictly(text: str) -> ast.Module:
    """Only the syntax of the running Python."""
    if (nul := text.find("\0")) >= 0:
        line, column = text.count("\n", 0, nul) + 1, nul - text.rfind("\n", 0, nul)
        raise SyntaxError("source code cannot contain null bytes", ("", line, column, ""))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    except (RecursionError, MemoryError):
        raise too_deep() from None
    except ValueError as error:  # A lone surrogate, as a notebook's JSON can hold.
        raise SyntaxError(str(error), ("", 1, 1, "")) from None
