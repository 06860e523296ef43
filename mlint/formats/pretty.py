"""For a terminal: each finding with its source, its trail of related places and its remedy.

Everything goes through `Text`, which rich never reads as markup.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from io import StringIO

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from mlint.base.findings import Finding, Related
from mlint.base.paths import shortened
from mlint.formats.common import printable, rule_name

_FRAME = "blue"
_LEVEL_COLORS = {"error": "red", "warning": "yellow"}
_NARROWEST = 40


def render(findings: Sequence[Finding], *, color: bool, width: int) -> str:
    output = StringIO()
    console = _console(output, color, width)
    for finding in findings:
        for line in _Block(finding, console).lines():
            line.rstrip()
            console.print(line, soft_wrap=True)
        console.print()
    return output.getvalue()


def render_markdown(text: str, *, width: int) -> str:
    from rich.markdown import Markdown

    output = StringIO()
    _console(output, True, width).print(Markdown(text, code_theme="ansi_dark", hyperlinks=False))
    return output.getvalue()


def _console(output: StringIO, color: bool, width: int) -> Console:
    """A console that the environment has no say in."""
    return Console(
        file=output,
        width=max(width, _NARROWEST),
        height=25,
        force_terminal=color,
        color_system="standard" if color else None,
        no_color=False,
        legacy_windows=False,
        force_jupyter=False,
    )


class _Block:
    def __init__(self, finding: Finding, console: Console) -> None:
        self._finding = finding
        self._console = console
        self._last_source = ""
        places: list[Finding | Related] = [finding, *finding.related]
        self._margin = " " * (1 + max(len(str(place.span.line)) for place in places))

    def lines(self) -> Iterator[Text]:
        finding = self._finding
        color = _LEVEL_COLORS[finding.level]
        yield from self._heading(color)
        yield from self._paragraph(f"{finding.level}: ", finding.problem, f"bold {color}")
        yield from self._excerpt(finding, "^", f"bold {color}")
        previous: Finding | Related = finding
        for related in finding.related:
            if (related.path, related.cell) != (previous.path, previous.cell):
                path = related.path if related.path == finding.path else shortened(related.path)
                yield Text(f"{self._margin} > {_address(path, related)}", _FRAME)
                self._last_source = ""
            yield from self._excerpt(related, "-", "cyan", related.message)
            previous = related
        if finding.remedy:
            yield from self._paragraph("help: ", finding.remedy, "bold green")
        if finding.fix:
            flags = "--fix" if finding.fix.safe else "--fix --unsafe-fixes"
            yield from self._paragraph("fix: ", f"{finding.fix.title} ({flags})", "bold green")

    def _heading(self, color: str) -> Iterator[Text]:
        finding = self._finding
        place = Text.assemble((_address(finding.path, finding), "bold"), ":")
        rule = Text.assemble((finding.code, "bold"), f" {rule_name(finding.code)}", style=color)
        if place.cell_len + 1 + rule.cell_len <= self._console.width:
            yield Text.assemble(place, " ", rule)
        else:
            yield from (place, Text.assemble("  ", rule))

    def _paragraph(self, label: str, words: str, style: str) -> Iterator[Text]:
        room = self._console.width - len(label) - 2
        for line in Text(printable(words)).wrap(self._console, room):
            yield Text.assemble("  ", (label, style), line)
            label = " " * len(label)

    def _excerpt(
        self, place: Finding | Related, mark: str, style: str, label: str = ""
    ) -> Iterator[Text]:
        if not place.source_line:
            yield from self._paragraph("", label, "") if label else ()
            return
        room = self._console.width - len(self._margin) - 3
        before, culprit, after = _cut(place, room)
        number = str(place.span.line).rjust(len(self._margin))
        source = Text.assemble((f"{number} | ", _FRAME), before, (culprit, "bold"), after)
        # Places on one line share it, each with its own underline.
        if source.plain != self._last_source:
            self._last_source = source.plain
            yield source
        underline = " " * cell_len(before) + mark * max(cell_len(culprit), 1)
        for line in self._labelled(underline, printable(label), room):
            yield Text.assemble((f"{self._margin} | ", _FRAME), (line, style))

    def _labelled(self, underline: str, label: str, room: int) -> list[str]:
        """The label goes beside its underline if it fits, and else below it."""
        if not label or cell_len(f"{underline} {label}") <= room:
            return [f"{underline} {label}"]
        start = len(underline) - len(underline.lstrip())
        indent = min(start, max(room - cell_len(label), room // 4))
        lines = Text(label).wrap(self._console, room - indent)
        return [underline, *(" " * indent + line.plain for line in lines)]


def _address(path: str, place: Finding | Related) -> str:
    cell = f" [cell {place.cell}]" if place.cell else ""
    return f"{printable(path)}:{place.span.line}:{place.span.column}{cell}"


def _cut(place: Finding | Related, room: int) -> tuple[str, str, str]:
    """The source line before, in and after the span, shortened around it to fit."""
    span, line = place.span, place.source_line.rstrip()
    start, end = span.column - 1, span.end_column - 1 if span.end_line == span.line else len(line)
    parts = (line[:start], line[start:end], line[max(start, end) :])
    before, culprit, after = (printable(part).replace("\t", "    ") for part in parts)
    if cell_len(before + culprit + after) <= room:
        return before, culprit, after
    # The indentation is the first to go.
    before = before.lstrip()
    if cell_len(before + culprit) > room - 3 and cell_len(before) > room // 3:
        before = "..." + _clipped(before[::-1], room // 3 - 3)[::-1]
    if cell_len(before + culprit + after) > room:
        kept = _clipped(culprit + after, room - cell_len(before) - 3)
        return before, kept[: len(culprit)], kept[len(culprit) :] + "..."
    return before, culprit, after


def _clipped(text: str, room: int) -> str:
    """As much of `text` as fits, and no part of a name unless nothing else does."""
    kept = set_cell_size(text, room).rstrip()
    splits_a_name = re.fullmatch(r"\w\w", text[len(kept) - 1 : len(kept) + 1])
    return (re.sub(r"\w+$", "", kept) if splits_a_name else kept) or kept
