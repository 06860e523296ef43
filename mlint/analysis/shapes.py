"""Source text without whatever could fool a regular expression.

The shape of a statement is one line with no strings, no comments and nothing inside its brackets:
`self.head = nn.Linear() if sizes[] else None`. It costs a tenth as much as a sketch.
"""

from __future__ import annotations

import keyword
import re
from functools import cache

_LEVELS = 12  # of brackets; deeper ones leave their statement on several lines
_LONG = r'"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"""'
_SHORT = r'"(?!"")[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"'
STRING = "|".join([_LONG, _SHORT, _LONG.replace('"', "'"), _SHORT.replace('"', "'")])
PROSE = re.compile(rf"{STRING}|#.*")
_BARE_CALL = re.compile(r"\n(?!return\b|raise\b|assert\b)([^=\n]*)\(\)(?=\n)")
_END_OF_HEADER = re.compile(r": *(?!\n)")
_KEYWORD = "|".join(keyword.kwlist)
_NO_KEYWORD = "".join(rf"(?<!\b{word} .)" for word in keyword.kwlist)
_SPACED_CALL = re.compile(rf"\((?<=\w \(){_NO_KEYWORD}")
_SPACED_DOT = re.compile(rf"\.(?<=[\w)\]] \.)(?!\.){_NO_KEYWORD}")
_CONTINUATION = re.compile(r" *\\\n[ \t]*")
_SPARE_SPACE = re.compile(
    rf"(?P<keyword>\b(?:{_KEYWORD}) +)|(?<=[\w)\]]) +(?=[.(\[])|(?<=[.(\[@]) +|(?<=\S) +(?=[)\],:])"
)
_COMMENT_LINE = re.compile(r"\n[ \t]*#.*")


def shapes_in(text: str) -> str:
    """Each line has a line end on both sides, and no indent. `if a: b` stays on one."""
    code = "".join(_brackets().split(PROSE.sub("", text)))
    return "\n".join(["", *filter(None, map(str.strip, code.replace(";", "\n").split("\n"))), ""])


def bare_calls(shapes: str) -> list[str]:
    """What is called by a statement that is nothing but that call, as `a.b` or `a().b`."""
    return _BARE_CALL.findall(_END_OF_HEADER.sub("\n", shapes))


def tightened(text: str) -> str:
    """`a . b (c)` as `a.b(c)`, and a line that a backslash continues as one line."""
    if "\\\n" not in text and not _SPACED_CALL.search(text) and not _SPACED_DOT.search(text):
        return text
    return _SPARE_SPACE.sub(r"\g<keyword>", _CONTINUATION.sub(" ", text))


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


def _may_call(string: str) -> bool:
    return "(" in string and ("{" in string or "}" in string)


@cache
def _brackets() -> re.Pattern[str]:
    """Captures the two ends of an outermost pair."""
    opening, closing, between = r"[(\[{]", r"[)\]}]", r"[^()\[\]{}]*"
    inside = between
    for _ in range(_LEVELS - 1):
        inside = f"{between}(?:{opening}{inside}{closing}{between})*"
    return re.compile(f"({opening}){inside}({closing})")
