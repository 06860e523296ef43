"""Turn IPython's additions into plain Python, line for line."""

from __future__ import annotations

import re
from collections.abc import Iterator

# Cell magics whose body is Python.
_WRAPPERS = frozenset(
    {"capture", "debug", "ipytest", "memit", "prun", "pypy", "python", "python3", "time", "timeit"}
)
_CELL_MAGIC = re.compile(r"\s*%%(\w*)")
# The statement after these runs in the notebook's own namespace.
_TIMED = re.compile(r"(\s*)(%time\s+)(?![\s\-!%]|(?:async|class|def|for|if|try|while|with)\b)(?=.)")
_ESCAPE = re.compile(r"\s*(?:[%!?,;/]|[\w.*\[\]]+\?\??\s*$)")
_CAPTURE = re.compile(r"(\s*[\w.,()\[\]* ]+=)\s*(?:!|%\w)")
# IPython takes these without their `%`.
_AUTOMAGIC = re.compile(
    r"\s*(?:autoreload|cat|cd|conda|cp|env|history|less|ll|load|load_ext|ls|mamba|man|matplotlib"
    r"|mkdir|more|mv|pip|pwd|pylab|reload_ext|reset|rm|rmdir|run|set_env|store|time|timeit|uv|who"
    r"|whos)\s+(?![\s=(\[,:#]|[-+*/|&^%@]+=|(?:and|if|in|is|not|or)\b)\S"
)
_SIGNIFICANT = re.compile(r"""\\.|\\$|'''|\"\"\"|['"#()\[\]{}]""")


def python_start(lines: list[str]) -> int | None:
    """How many lines of cell magics come first, or None if the body is in another language."""
    start = 0
    for index, line in enumerate(lines):
        if magic := _CELL_MAGIC.match(line):
            if magic[1] not in _WRAPPERS:
                return None
            start = index + 1
        elif line.strip() and not line.lstrip().startswith("#"):
            break
    return start


def without_magics(lines: list[str]) -> Iterator[tuple[str, int]]:
    """Each line as Python, and the first column from which it is still the user's own text."""
    scanner = _Scanner()
    magic_goes_on = False
    for line in lines:
        if magic_goes_on:
            magic_goes_on = line.endswith("\\")
            yield "", len(line) + 2
        elif not scanner.at_statement_start:
            scanner.feed(line)
            yield line, 1
        elif timed := _TIMED.match(line):
            scanner.feed(line[timed.end() :])
            yield timed[1] + "pass;".ljust(len(timed[2])) + line[timed.end() :], timed.end() + 1
        elif stand_in := _stand_in(line):
            magic_goes_on = line.endswith("\\")
            yield stand_in, max(len(line), len(stand_in)) + 2
        else:
            scanner.feed(line)
            yield line, 1


def _stand_in(line: str) -> str | None:
    if _ESCAPE.match(line) or _AUTOMAGIC.match(line):
        return line[: len(line) - len(line.lstrip())] + "pass"
    if capture := _CAPTURE.match(line):
        return f"{capture[1]} get_ipython()"
    return None


class _Scanner:
    """Follows strings and brackets, in which a leading `%` is not a magic."""

    def __init__(self) -> None:
        self._quote = ""
        self._depth = 0
        self._continued = False

    @property
    def at_statement_start(self) -> bool:
        return not (self._quote or self._depth > 0 or self._continued)

    def feed(self, line: str) -> None:
        self._continued = False
        for mark in _SIGNIFICANT.findall(line):
            if mark == "\\":
                self._continued = True
            elif self._quote:
                self._quote = "" if mark.startswith(self._quote) else self._quote
            elif mark == "#":
                break
            elif mark[0] in "'\"":
                self._quote = mark
            else:
                self._depth += (mark in "([{") - (mark in ")]}")
        if len(self._quote) == 1 and not self._continued:
            self._quote = ""
