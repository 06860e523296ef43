"""What several formats need."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from mlint.base.findings import Finding, Related, Span
from mlint.base.paths import lineage, portable
from mlint.catalog.registry import registry
from mlint.running.identity import essence

# Control characters, line separators, direction overrides, and what is not Unicode text.
_UNPRINTABLE = re.compile(
    "[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """One line that no terminal or parser will act on."""
    return _UNPRINTABLE.sub(_escape, text)


def _escape(match: re.Match[str]) -> str:
    number = ord(match[0])
    # Python carries the bytes of a name that is not UTF-8 in this range.
    return f"\\x{number - 0xDC00:02x}" if 0xDC80 <= number <= 0xDCFF else ascii(match[0])[1:-1]


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def wrapped(text: str, width: int, first: str = "", rest: str = "") -> list[str]:
    """Lines that start with `first` and then `rest`. No word, flag or path is broken."""
    from textwrap import wrap

    return wrap(
        text,
        width,
        break_long_words=False,
        break_on_hyphens=False,
        initial_indent=first,
        subsequent_indent=rest,
    )


def message_with_cell(place: Finding | Related) -> str:
    return f"[cell {place.cell}] {place.message}" if place.cell else place.message


def rule_name(code: str) -> str:
    return registry().rules[code].name


def span_in_file(place: Finding | Related) -> Span:
    return place.notebook_span or place.span


def repository_path(path: str) -> str:
    """A path from the top of the repository, which is where CI services look for it."""
    folders = lineage(os.getcwd())
    top = next((each for each in folders if os.path.exists(os.path.join(each, ".git"))), folders[0])
    resolved = portable(os.path.realpath(path), top)
    return portable(path, top) if resolved.startswith("../") else resolved


def fingerprinted(findings: Sequence[Finding]) -> Iterator[tuple[Finding, str]]:
    """Each finding with a digest that is unique and that moved lines do not change."""
    from hashlib import sha256

    seen: Counter[str] = Counter()
    for finding in findings:
        parts = (repository_path(finding.path), finding.code, finding.scope)
        identity = "\0".join((*parts, essence(finding.statement)))
        seen[identity] += 1
        data = f"{identity}\0{seen[identity]}".encode("utf-8", "backslashreplace")
        yield finding, sha256(data).hexdigest()[:32]
