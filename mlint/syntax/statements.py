"""Comments and statements as the tokenizer sees them, which works on broken code too."""

from __future__ import annotations

import io
import math
import tokenize
import warnings
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from tokenize import TokenInfo

_LAYOUT = (tokenize.NL, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)
_COMPOUND = frozenset(
    {"async", "class", "def", "elif", "else", "except", "finally", "for", "if", "try", "while"}
    | {"with", "case"}
)


@dataclass(frozen=True)
class Statement:
    """A simple statement, or the header of a compound one."""

    tokens: tuple[TokenInfo, ...]
    scope: str
    """The dotted names of the classes and functions around it."""

    @property
    def lines(self) -> range:
        return range(self.tokens[0].start[0], self.tokens[-1].end[0] + 1)


class Layout:
    """The comments and statements of a text, up to the first thing that cannot be tokenized.

    Tokenizing is slow, so it can stop after the statement that is on `last_line`.
    """

    def __init__(self, text: str, last_line: float = math.inf) -> None:
        self._lines = text.split("\n")
        self.tokens: list[TokenInfo] = []
        # The tokenizer of Python 3.12 raises SystemError on a null byte.
        errors = (tokenize.TokenError, SyntaxError, ValueError, SystemError)
        with suppress(*errors), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for token in tokenize.generate_tokens(io.StringIO(text).readline):
                self.tokens.append(token)
                if token.type == tokenize.NEWLINE and token.start[0] >= last_line:
                    break
        self._statements = list(_statements(self.tokens))
        self._starts = [statement.tokens[0].start for statement in self._statements]

    @classmethod
    def of_lines(cls, text: str, wanted: set[int], functions: Iterable[range]) -> Layout:
        """Less the functions that have none of these lines, and what comes after the last."""
        lines = text.split("\n")
        for function in filter(wanted.isdisjoint, functions):
            lines[function.start - 1 : function.stop - 1] = [""] * len(function)
        return cls("\n".join(lines), max(wanted))

    def comments(self) -> Iterator[tuple[int, int, str]]:
        """Line, column and text. Past a broken token, whatever follows a `#` counts."""
        for token in self.tokens:
            if token.type == tokenize.COMMENT:
                yield token.start[0], token.start[1] + 1, token.string
        reached = self.tokens[-1].end[0] if self.tokens else 0
        if self.tokens and self.tokens[-1].type not in (tokenize.NEWLINE, tokenize.NL):
            reached -= 1
        for number, line in enumerate(self._lines[reached:], reached + 1):
            if "#" in line:
                yield number, line.index("#") + 1, line[line.index("#") :]

    def statement_at(self, line: int, column: int) -> Statement | None:
        index = bisect_right(self._starts, (line, column - 1)) - 1
        if index >= 0 and line in self._statements[index].lines:
            return self._statements[index]
        return None

    def on_one_line(self, statement: Statement, limit: int) -> str:
        """The start of a statement's text, without comments or line breaks."""
        text = ""
        end = statement.tokens[0].start
        for token in statement.tokens:
            if token.start[0] == end[0]:
                text += self._lines[end[0] - 1][end[1] : token.start[1]]
            elif text[-1:] not in "([{" and token.string not in ")]}":
                text += " "
            text += token.string
            end = token.end
            if len(text) > 8 * limit:
                break
        return " ".join(text.split())[:limit]


def _statements(tokens: list[TokenInfo]) -> Iterator[Statement]:
    scopes: list[tuple[int, str]] = []
    for line in _logical_lines(tokens):
        indent = line[0].start[1]
        while scopes and scopes[-1][0] >= indent:
            scopes.pop()
        words = [token.string for token in line[:3] if token.string != "async"]
        if len(words) > 1 and words[0] in ("class", "def"):
            scopes.append((indent, words[1]))
        scope = ".".join(name for _, name in scopes)
        yield from (Statement(tuple(part), scope) for part in _split(line) if part)


def _logical_lines(tokens: list[TokenInfo]) -> Iterator[list[TokenInfo]]:
    line: list[TokenInfo] = []
    for token in tokens:
        if token.type == tokenize.NEWLINE and line:
            yield line
            line = []
        elif token.type not in (*_LAYOUT, tokenize.COMMENT, tokenize.NEWLINE):
            line.append(token)
    if line:
        yield line


def _split(line: list[TokenInfo]) -> Iterator[list[TokenInfo]]:
    """Cut `if a: b; c` into the three statements that a formatter would make of it."""
    part: list[TokenInfo] = []
    depth = 0
    for token in line:
        operator = token.string if token.type == tokenize.OP else ""
        depth += (operator in ("(", "[", "{")) - (operator in (")", "]", "}"))
        ends_header = operator == ":" and part and part[0].string in _COMPOUND
        if depth == 0 and (operator == ";" or ends_header):
            yield part
            part = []
        else:
            part.append(token)
    yield part
