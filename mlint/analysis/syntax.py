"""Checks syntax with CPython's parser, whose positions are the ones that users know."""

from __future__ import annotations

import ast
import warnings

MAX_NESTING = 2500
# One of these comes with each level, or with each pair of levels.
_NESTING_MARKS = (*".([{+-*/%@&|^<>~", "if", "not", "lambda", "await", "and", "or ")
# The compiler looks at `__future__` imports as soon as the whole text has parsed, and stops there.
_REFUSED_AFTER_PARSING = "from __future__ import mlint\n"
_NO_SUCH_FEATURE = "future feature mlint is not defined"
_CHECKED_AT_ONCE = 8  # CPython is quicker on pieces that fit the processor's cache.
_MAX_REMEMBERED = 200_000
_known_valid: set[int] = set()  # Model code is often copied from file to file.


class Unanalysable(Exception):
    """Valid Python that mlint cannot analyse. The message says why."""


def too_deep() -> Unanalysable:
    return Unanalysable(f"its syntax tree nests deeper than the limit of {MAX_NESTING} levels")


def parse(text: str) -> ast.Module:
    """The tree of `text`. For syntax newer than this Python, only its line numbers are exact."""
    try:
        return parse_strictly(text)
    except SyntaxError as error:
        # These come from CPython's own depth limits, past which libcst would crash.
        if "too many" in error.msg or "null bytes" in error.msg:
            raise
        from mlint.analysis.newer_syntax import downgraded

        older = downgraded(text)
        if older is None:
            raise
    return parse_strictly(older)


def are_valid(programs: list[str]) -> bool:
    """For the running Python."""
    if len(_known_valid) > _MAX_REMEMBERED:
        _known_valid.clear()
    fresh = [program for program in programs if hash(program) not in _known_valid]
    batches = (fresh[n : n + _CHECKED_AT_ONCE] for n in range(0, len(fresh), _CHECKED_AT_ONCE))
    if not all(_is_valid("".join(batch)) for batch in batches):
        return False
    _known_valid.update(map(hash, fresh))
    return True


def _is_valid(text: str) -> bool:
    """This takes half the time of `parse`, as it makes no tree."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(_REFUSED_AFTER_PARSING + text, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return _NO_SUCH_FEATURE in str(error)
    return True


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
    if len(text) < 2 * MAX_NESTING or sum(map(text.count, _NESTING_MARKS)) < MAX_NESTING // 2:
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
