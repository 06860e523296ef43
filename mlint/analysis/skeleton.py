"""Parses a file without the insides of its functions, which are nine tenths of the work.

A function's extent is judged by indentation. Where that goes wrong, as when a bracket closes at the
margin, what is left does not parse, and then the whole file is parsed.
"""

from __future__ import annotations

import ast
import re

from mlint.analysis import syntax

_FUNCTION = re.compile(
    r"""\n(?P<indent>[ \t]*)(?P<head>(?:async[ ])?def[ ](?P<name>\w+)\()
    (?:\s|\#.*)* (?P<receiver>\w*) .*
    (?: \n (?:[ \t]*(?:\#.*)?\n)* (?P=indent)[ \t)\]] .* )*""",
    re.VERBOSE,
)


def parse_skeleton(text: str) -> ast.Module:
    """A function in it has its name, decorators, first parameter and lines, and no more."""
    try:
        return syntax.parse_strictly(_skeleton(text))
    except SyntaxError:
        return syntax.parse(text)


def functions_in(text: str) -> list[tuple[str, str]]:
    """The name of each outermost function, and its text after that."""
    return [
        (each["name"], text[each.end("head") : each.end()]) for each in _FUNCTION.finditer(text)
    ]


def _skeleton(text: str) -> str:
    text = f"\n{text}"
    parts, done = [], 0
    for function in _FUNCTION.finditer(text):
        before, source = text[done : function.start()], function[0]
        if _ends_in_the_open(before) and _ends_in_the_open(source):
            indent, head, _, receiver = function.groups()
            gap = "\n" * (source.count("\n") - 1)
            parts += [before, f"\n{indent}{head}{receiver}):{gap}{indent} pass"]
            done = function.end()
    return "".join([*parts, text[done:]])[1:]


def _ends_in_the_open(code: str) -> bool:
    """As opposed to inside a string or a continued line."""
    return not (code.count('"""') % 2 or code.count("'''") % 2 or code.endswith("\\"))
