"""One line per finding, from a `%` template as in flake8."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from mlint.base.errors import UsageError, did_you_mean
from mlint.base.findings import Finding, Span
from mlint.formats import MACHINE_FORMATS
from mlint.formats.common import message_with_cell, printable

_NAMED = {
    "default": "%(bold)s%(path)s%(reset)s%(cyan)s:%(reset)s%(row)d%(cyan)s:%(reset)s%(col)d"
    "%(cyan)s:%(reset)s %(bold)s%(red)s%(code)s%(reset)s %(text)s",
    "pylint": "%(path)s:%(row)d: [%(code)s] %(text)s",
}
_COLORS = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_ESCAPES = {
    "bold": "\033[1m",
    "reset": "\033[m",
    **{name: f"\033[{number}m" for number, name in enumerate(_COLORS, 30)},
}


def template_for(name: str) -> str:
    """The template that --format names or spells out."""
    if name in _NAMED:
        return _NAMED[name]
    if "%" not in name:
        hint = did_you_mean(name, [*_NAMED, "pretty", *MACHINE_FORMATS])
        raise UsageError(f"--format: unknown format '{name}'; {hint}")
    sample = _fields(Finding("a.py", Span.at(1), "ML000", "text"), color=False)
    try:
        name % sample
    except KeyError as error:
        fields = ", ".join(name for name in sample if name not in _ESCAPES)
        hint = did_you_mean(error.args[0], sample, otherwise=f"the fields are {fields}")
        raise UsageError(f"--format: unknown field '{error.args[0]}'; {hint}") from None
    except (ValueError, TypeError, OverflowError, MemoryError) as error:
        raise UsageError(f"--format: bad template: {error}") from None
    if "%(" not in name or re.search(r"%(?!\()", name.replace("%%", "")):
        raise UsageError("--format: bad template: each % needs a field, as in %(path)s")
    return name


def lines(
    findings: Sequence[Finding], template: str, *, color: bool, show_source: bool
) -> Iterator[str]:
    for finding in findings:
        yield template % _fields(finding, color)
        if show_source and finding.source_line:
            yield printable(finding.source_line)
            before = printable(finding.source_line[: finding.column - 1])
            yield re.sub(r"\S", " ", before) + "^"


def statistics(findings: Sequence[Finding]) -> Iterator[str]:
    """For each code, how often it was reported and its first message."""
    first = {finding.code: finding for finding in reversed(findings)}
    for code, number in sorted(Counter(finding.code for finding in findings).items()):
        yield f"{number:<5} {code} {printable(first[code].message)}"


def _fields(finding: Finding, color: bool) -> dict[str, object]:
    return {
        "path": printable(finding.path),
        "row": finding.line,
        "col": finding.column,
        "code": finding.code,
        "level": finding.level,
        "text": printable(message_with_cell(finding)),
        **(_ESCAPES if color else dict.fromkeys(_ESCAPES, "")),
    }
