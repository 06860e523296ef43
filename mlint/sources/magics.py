"""Turn IPython's additions into plain Python, line for line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mlint.sources.scanner import Scanner

# The statement after these runs in the notebook's own namespace.
_TIMED = re.compile(r"(\s*)(%time\s+)(?![\s\-!%]|(?:async|class|def|for|if|try|while|with)\b)(?=.)")
_ESCAPE = re.compile(r"\s*[%!?,;/]")
_HELP = re.compile(r"[\w*\]]\?\??\s*$")
_CAPTURED = re.compile(r"\s*(?:!|%\s*\w)")
# IPython takes these without their `%`.
_AUTOMAGIC = re.compile(
    r"\s*(?:autoreload|cat|cd|conda|cp|env|history|less|ll|load|load_ext|ls|mamba|man|matplotlib"
    r"|mkdir|more|mv|pip|pwd|pylab|reload_ext|reset|rm|rmdir|run|set_env|store|time|timeit|uv|who"
    r"|whos)\s+(?![\s=(\[,:#]|[-+*/|&^%@]+=|(?:and|if|in|is|not|or)\b)\S"
)


class Row(NamedTuple):
    """One line of a cell, as Python."""

    text: str
    own_from: int = 1
    """The columns before this one are mlint's stand-in for a magic."""


def without_magics(lines: Iterable[str]) -> Iterator[Row]:
    remaining = iter(lines)
    for line in remaining:
        timed = _TIMED.match(line)
        start = timed.end() if timed else 0
        rows = _statement(line[start:], remaining)
        if timed:
            text = timed[1] + "pass;".ljust(len(timed[2])) + rows[0].text
            rows[0] = Row(text, start + rows[0].own_from)
        yield from rows


def _statement(first: str, remaining: Iterator[str]) -> list[Row]:
    """The statement that starts with `first`. Its other lines are taken from `remaining`."""
    nothing = first[: len(first) - len(first.lstrip())] + "pass"
    if _ESCAPE.match(first) or _AUTOMAGIC.match(first):
        return _standing_in(nothing, [first], remaining)
    scanner, line = Scanner(), first
    earlier: list[str] = []
    while True:
        scanner.feed(line)
        if scanner.value_start and _CAPTURED.match(line, scanner.value_start):
            assignment = f"{line[: scanner.value_start]} get_ipython()"
            return [*map(Row, earlier), *_standing_in(assignment, [line], remaining)]
        earlier.append(line)
        if scanner.at_statement_start or (following := next(remaining, None)) is None:
            break
        line = following
    if scanner.at_statement_start and scanner.ends_in_code and _HELP.search(line):
        return _standing_in(nothing, earlier, remaining)
    return [*map(Row, earlier)]


def _standing_in(stand_in: str, lines: list[str], remaining: Iterator[str]) -> list[Row]:
    """Python in place of the lines of a magic, and of those that a backslash adds to it."""
    while lines[-1].endswith("\\") and (following := next(remaining, None)) is not None:
        lines = [*lines, following]
    first = Row(stand_in, max(len(lines[0]), len(stand_in)) + 2)
    return [first, *(Row("", len(line) + 2) for line in lines[1:])]
