"""Finds functions in text, and parses a file without their insides.

A function's extent is judged by indentation. Where that goes wrong, as when a bracket closes at the
margin, what is left does not parse, and then the whole file is parsed.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from mlint.analysis import syntax

_HEAD = re.compile(r"def (\w+)\((?:\s|#.*)*(\w*)")
_COMMENT_LINE = re.compile(r"\n[ \t]*#.*")
_MARGIN = re.compile(r"([ \t]*)(async )?")


class Extent(NamedTuple):
    name: str
    receiver: str
    indent: str
    parameters: int  # where they start
    end: int


def parse_skeleton(text: str) -> ast.Module:
    """A function in it has its name, decorators, first parameter and lines, and no more."""
    try:
        return syntax.parse_strictly(_skeleton(text))
    except SyntaxError:
        return syntax.parse(text)


def functions_in(text: str) -> Iterator[Extent]:
    """The outermost ones."""
    position = 0
    while head := _HEAD.search(text, position):
        position = head.end(1) + 1
        if margin := _MARGIN.fullmatch(text, text.rfind("\n", 0, head.start()) + 1, head.start()):
            following = _next_statement(margin[1]).search(text, position)
            end = following.start() if following else len(text)
            yield Extent(head[1], head[2], margin[1], position, end)
            position = end


@lru_cache(maxsize=100)
def _next_statement(indent: str) -> re.Pattern[str]:
    return re.compile(rf"\n[ \t]{{0,{len(indent)}}}[^ \t\n#)\]]")


def without_comment_lines(text: str) -> str:
    """Where a long string could hold such a line, they all stay."""
    if "#" not in text or '"""' in text or "'''" in text:
        return text
    return _COMMENT_LINE.sub("", f"\n{text}")[1:]


def without_docstring(text: str) -> str:
    before, quotes, rest = text.partition('"""')
    header, _, margin = before.rpartition("\n")
    if quotes and header.endswith(":") and margin.lstrip() in ("", "r"):
        docstring, quotes, after = rest.partition('"""')
        if quotes and not docstring.endswith("\\"):
            return header + after
    return text


def _skeleton(text: str) -> str:
    parts, done = [], 0
    for _, receiver, indent, start, end in functions_in(text):
        before, source = text[done:start], _without_trailing_comments(text[start:end])
        if _ends_in_the_open(before) and _ends_in_the_open(source):
            parts += [before, receiver, "):", "\n" * source.count("\n"), indent, " pass"]
            done = start + len(source)
    return "".join([*parts, text[done:]])


def _without_trailing_comments(code: str) -> str:
    rest, _, line = (code := code.rstrip()).rpartition("\n")
    while rest and line.lstrip().startswith("#") and line[-1] not in "'\"":
        rest, _, line = (code := rest.rstrip()).rpartition("\n")
    return code


def _ends_in_the_open(code: str) -> bool:
    """As opposed to inside a string or a continued line."""
    return not (code.count('"""') % 2 or code.count("'''") % 2 or code.endswith("\\"))
