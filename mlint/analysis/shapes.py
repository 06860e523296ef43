"""Source text without whatever could fool a regular expression.

The shape of a statement is one line with no strings, no comments and nothing inside its brackets:
`self.head = nn.Linear() if sizes[] else None`. It costs a tenth as much as a sketch.
"""

from __future__ import annotations

import re
from functools import cache

_LEVELS = 12  # of brackets; deeper ones leave their statement on several lines
_DOUBLE_QUOTED = r'"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"""|"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
_QUOTED = _DOUBLE_QUOTED + "|" + _DOUBLE_QUOTED.replace('"', "'")
_PROSE = re.compile(rf"{_QUOTED}|#[^\n]*", re.DOTALL)


def shapes_in(text: str) -> str:
    """Each line has a line end on both sides. `if a: b; c` stays on one."""
    code = _PROSE.sub("", text).replace("\\\n", " ")
    return "".join(["\n", *_brackets().split(code), "\n"])


def without_prose(text: str) -> str:
    """No comments and no strings, except those that may be an f-string with a call."""
    return _PROSE.sub(lambda found: found[0] if _may_call(found[0]) else "", text)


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
