"""Cheap looks at source text, for deciding what deserves a tree."""

from __future__ import annotations

import re

from mlint.analysis.outline import Function
from mlint.analysis.project import project

_SEPARATORS = bytes(
    code if code > 127 or chr(code).isalnum() or chr(code) == "_" else 32 for code in range(256)
)
_QUALIFIER = re.compile(r"(\w+)\s*(?:\([\w\s,]*\))?[\s\\]*\.[\s\\]*$")
_TEXT = re.compile(
    r"""#.*|\\\n|"{3}(?:[^"\\]|\\[\s\S]|"(?!""))*"{3}|'{3}(?:[^'\\]|\\[\s\S]|'(?!''))*'{3}"""
    r"""|"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'"""
)
_OPTIONAL_SPACE = re.compile(r" (?:(?<!\w )|(?!\w))")
_HEADER = re.compile(r"(?:if|elif|else|for|while|with|try|except|finally|def)\b")


def words_in(text: str) -> set[str]:
    # Several times as fast as a regular expression, and every line of every file comes here.
    return set(text.encode().translate(_SEPARATORS).decode().split())


def words_of(function: Function) -> set[str]:
    known = project().words
    if function not in known:
        known[function] = words_in(function.text)
    return known[function]


def qualifiers(text: str, name: str) -> set[str]:
    """What stands before each use of `name`: `a` for `a.name` or `a(b).name`; "" for a bare one."""
    found = set()
    start = text.find(name)
    while start >= 0:
        end = start + len(name)
        edges = text[start - 1 : start], text[end : end + 1]
        if not any(edge.isalnum() or edge == "_" for edge in edges):
            before = text[max(start - 80, 0) : start].rstrip()
            if before.endswith("."):
                match = _QUALIFIER.search(before.rpartition("  ")[2]) or _QUALIFIER.search(before)
                found.add(match[1] if match else "?")
            elif not before.endswith((" def", "\tdef", "\ndef")) and before != "def":
                found.add("")
        start = text.find(name, end)
    return found


def logical_lines(text: str) -> list[str]:
    """One statement to a line, with no comments, string contents or optional spaces."""
    statements, parts, depth = [], [], 0
    for line in _TEXT.sub(lambda found: " " if found[0][0] in "#\\" else '""', text).split("\n"):
        parts += line.split()
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
        if depth <= 0 and parts:
            statements.append(" ".join(parts))
            parts, depth = [], 0
    lines = _OPTIONAL_SPACE.sub("", "\n".join([*statements, " ".join(parts)])).replace(";", "\n")
    return [piece for line in lines.split("\n") for piece in _with_inline_body(line)]


def _with_inline_body(line: str) -> list[str]:
    """`if a: b = 1` may be cut at any colon, so each way to read it is given."""
    if not _HEADER.match(line) or line.endswith(":"):
        return [line]
    return [line, *(line[colon.end() :] for colon in re.finditer(":", line[:400]))]
