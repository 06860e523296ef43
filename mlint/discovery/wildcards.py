"""Git's wildcards as regular expressions. Like git, they work on bytes.

The libraries for this let a pattern match all that lies below a folder, which git does not.
"""

from __future__ import annotations

import re
import string

_PIECE = re.compile(
    rb"(?P<folders>(?<![^/])\*{2,}/)"
    rb"|(?P<everything>(?<![^/])\*{2,}\Z)"
    rb"|(?P<star>\*+)"
    rb"|(?P<one>\?)"
    rb"|\[(?P<negated>[!^]|(?![!^]))(?P<members>(?:\]|(?!\]))(?:\[:\w+:\]|\\.|[^\]\\])*)\]"
    rb"|(?P<malformed>\[|\\\Z)"
    rb"|\\?(?P<literal>.)",
    re.DOTALL,
)
_WILDCARDS = {
    "folders": rb"(?:.*/)?",
    "everything": rb".*",
    "star": rb"[^/]*",
    "one": rb"[^/]",
    "malformed": rb"(?!)",
}
_MEMBER = re.compile(rb"\[:(\w+):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_GRAPHIC = string.ascii_letters + string.digits + string.punctuation
_CLASSES = {
    b"alnum": string.ascii_letters + string.digits,
    b"alpha": string.ascii_letters,
    b"blank": " \t",
    b"cntrl": "".join(map(chr, (*range(32), 127))),
    b"digit": string.digits,
    b"graph": _GRAPHIC,
    b"lower": string.ascii_lowercase,
    b"print": _GRAPHIC + " ",
    b"punct": string.punctuation,
    b"space": " \t\n\r",
    b"upper": string.ascii_uppercase,
    b"xdigit": string.hexdigits,
}


def compile_wildcards(pattern: bytes) -> re.Pattern[bytes]:
    """A malformed pattern matches nothing."""
    return re.compile(_PIECE.sub(_translated, pattern), re.DOTALL)


def _translated(piece: re.Match[bytes]) -> bytes:
    if piece.lastgroup == "members":
        return _bracket(piece["members"], negated=bool(piece["negated"]))
    return _WILDCARDS.get(piece.lastgroup or "") or re.escape(piece["literal"])


def _bracket(members: bytes, *, negated: bool) -> bytes:
    listed: set[int] = set()
    for name, first, last in _MEMBER.findall(members):
        if not name:
            listed.update(first, range(ord(first), ord(last or first) + 1))
        elif name in _CLASSES:
            listed.update(_CLASSES[name].encode())
        else:
            return _WILDCARDS["malformed"]
    return b"(?!/)[%s%s]" % (b"^" if negated else b"", re.escape(bytes(sorted(listed))))
