"""Takes out of source text what could fool a regular expression: prose and odd spacing."""

from __future__ import annotations

import re
from functools import cache
from keyword import kwlist

_LONG = r'"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"""'
_SHORT = r'"(?!"")[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"'
STRING = "|".join([_LONG, _SHORT, _LONG.replace('"', "'"), _SHORT.replace('"', "'")])
PROSE = re.compile(rf"{STRING}|#.*")

_COMMENT_LINE = re.compile(r"\n[ \t]*#.*")
_KEYWORDS = tuple(f"{before}{word}" for word in kwlist for before in " \t")
_CONTINUATION = re.compile(r"(#.*)|\\\n[ \t]*")


def without_prose(text: str) -> str:
    """No comments and no strings, except those that may be an f-string with a call."""
    return PROSE.sub(lambda found: found[0] if _may_call(found[0]) else "", text)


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


def tightened(text: str) -> str:
    """`a . b (c)` as `a.b(c)`, and a line that a backslash continues as one line."""
    if "\\" in text and "\\\n" in text:  # The first search is far quicker.
        text = _CONTINUATION.sub(lambda found: found[1] or " ", text.replace(" \\\n", "\\\n"))
    if _is_spaced(text) and _is_spaced(PROSE.sub("''", text)):
        text = _spare_space().sub("", text)
    return text


def _is_spaced(text: str) -> bool:
    """After a name. All code comes here, and a regular expression takes far longer."""
    for before in text.split(" (")[:-1] + text.split(" .")[:-1]:
        if (before[-1:].isalnum() or before.endswith("_")) and not before.endswith(_KEYWORDS):
            return True
    return False


def _may_call(string: str) -> bool:
    return "(" in string and ("{" in string or "}" in string)


@cache
def _spare_space() -> re.Pattern[str]:
    after_keyword = "|".join(rf"(?<=\b{word} )" for word in kwlist)
    spare = r"(?<=[\w)\]] )(?=[.(\[])|(?<=[.(\[@] )|(?=[)\],:])"
    return re.compile(rf" (?<=\S )(?:{spare})(?!{after_keyword})")
