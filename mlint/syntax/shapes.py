"""The shape of a statement: one line with no strings, no comments and nothing in its brackets.

`self.head = nn.Linear() if sizes[] else None` is one. Shapes cost a tenth as much as a sketch.
"""

from __future__ import annotations

import re
from functools import cache

from mlint.syntax.tidying import PROSE

_LEVELS = 12  # of brackets; deeper ones leave their statement on several lines
_BARE_CALL = re.compile(r"\n(?!return\b|raise\b|assert\b)([^=\n]*)\(\)(?=\n)")
_END_OF_HEADER = re.compile(r": *(?!\n)")


def shapes_in(text: str) -> str:
    """Each line has a line end on both sides, and no indent. `if a: b` stays on one."""
    code = "".join(_brackets().split(PROSE.sub("", text)))
    return "\n".join(["", *filter(None, map(str.strip, code.replace(";", "\n").split("\n"))), ""])


def bare_calls(shapes: str) -> list[str]:
    """What is called by a statement that is nothing but that call, as `a.b` or `a().b`."""
    return _BARE_CALL.findall(_END_OF_HEADER.sub("\n", shapes))


@cache
def _brackets() -> re.Pattern[str]:
    """Captures the two ends of an outermost pair."""
    opening, closing, between = r"[(\[{]", r"[)\]}]", r"[^()\[\]{}]*"
    inside = between
    for _ in range(_LEVELS - 1):
        inside = f"{between}(?:{opening}{inside}{closing}{between})*"
    return re.compile(f"({opening}){inside}({closing})")
