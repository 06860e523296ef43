"""Cheap looks at source text, for deciding what deserves a tree."""

from __future__ import annotations

import re

from mlint.semantic.memo import memo
from mlint.syntax.outline import Function

_SEPARATORS = bytes(
    code if code > 127 or chr(code).isalnum() or chr(code) == "_" else 32 for code in range(256)
)
_CALL_BACKWARDS = re.compile(r"\( *([\w.]+)")
_QUALIFIER = re.compile(r"(\w+)\s*(?:\([\w\s,]*\))?[\s\\]*\.[\s\\]*$")


def words_in(text: str) -> set[str]:
    # Several times as fast as a regular expression, and every line of every file comes here.
    return set(text.encode().translate(_SEPARATORS).decode().split())


def calls_in(text: str) -> set[str]:
    """The dotted name before each `(`. For a method of some other expression, that is `.name`."""
    # Backwards, the pattern starts with a literal, which is three times as fast.
    return set(" ".join(_CALL_BACKWARDS.findall(text[::-1]))[::-1].split())


def is_capitalized(path: str) -> bool:
    """Whether the last word of `a.b.C` is spelled as a class is."""
    return path.rpartition(".")[2].lstrip("_")[:1].isupper()


def words_of(function: Function) -> set[str]:
    known = memo().words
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
