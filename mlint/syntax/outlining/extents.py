"""Where a function ends, judged by indentation. A bracket at the margin fools this."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from mlint.syntax.tidying import PROSE

_HEAD = re.compile(r"\n([ \t]*)(?:async )?def (\w+)\(")


def functions_in(text: str) -> Iterator[tuple[str, str]]:
    """The name of each outermost one, and its text from its parameters on."""
    position = 0
    while head := _HEAD.search(text, position):
        position = end_of_function(text, head.end(), len(head[1]))
        yield head[2], text[head.end() : position]


def end_of_function(text: str, parameters: int, indent: int) -> int:
    """The offset of the line end after its last statement."""
    following = _next_statement(indent).search(text, parameters)
    end = following.start() if following else len(text)
    while start := text.rfind("\n", parameters, end) + 1:
        if text[start:end].lstrip()[:1] not in ("", "#"):
            break
        end = start - 1
    return end


def end_past_strings(text: str, parameters: int, indent: int) -> int:
    """The same, more slowly, for a function with a string that reaches the margin."""
    end = end_of_function(text, parameters, indent)
    for prose in PROSE.finditer(text, parameters):
        if prose.start() >= end:
            break
        if prose.end() > end:
            end = end_of_function(text, prose.end(), indent)
    return end


@lru_cache(maxsize=100)
def _next_statement(indent: int) -> re.Pattern[str]:
    return re.compile(rf"\n(?![ \t]{{{indent + 1}}})[ \t]*[^ \t\n#)\]]")
