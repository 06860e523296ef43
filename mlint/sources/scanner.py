"""Follows strings, brackets and comments through text that is not valid Python."""

from __future__ import annotations

import re

_SIGNIFICANT = re.compile(r"""\\.|\\$|'''|\"\"\"|['"#()\[\]{}]|[-+*/%&|^@<>=!:]?=""")


class Scanner:
    def __init__(self) -> None:
        self._quote = ""
        self._depth = 0
        self._continued = False
        self._has_assigned = False
        self.value_start: int | None = None
        """Where the last line goes on after the first `=` of its statement, if that is in it."""
        self.ends_in_code = False
        """Whether the last line ends outside of strings and comments."""

    @property
    def in_string(self) -> bool:
        return bool(self._quote)

    @property
    def at_statement_start(self) -> bool:
        return not (self._quote or self._depth > 0 or self._continued)

    def feed(self, line: str) -> None:
        self._has_assigned &= not self.at_statement_start
        self._continued, self.value_start, has_comment = False, None, False
        for match in _SIGNIFICANT.finditer(line):
            mark = match[0]
            if mark == "\\":
                self._continued = True
            elif self._quote:
                self._quote = "" if mark.startswith(self._quote) else self._quote
            elif has_comment := mark == "#":
                break
            elif mark[0] in "'\"":
                self._quote = mark
            elif mark == "=" and not self._depth and not self._has_assigned:
                self.value_start, self._has_assigned = match.end(), True
            else:
                self._depth = max(0, self._depth + (mark in "([{") - (mark in ")]}"))
        self.ends_in_code = not (self._quote or has_comment)
        if len(self._quote) == 1 and not self._continued:
            self._quote = ""
