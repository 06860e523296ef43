"""Print the results as the flags ask."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import TextIO

from mlint.base.errors import UsageError, reason
from mlint.base.findings import Finding
from mlint.cli import streams
from mlint.cli.arguments import Arguments
from mlint.formats import MACHINE_FORMATS, template
from mlint.formats.common import printable
from mlint.formats.summary import advice, summary
from mlint.running.run import Results


class Reporter:
    """Made before the run, so that a bad format is refused before the work."""

    def __init__(self, arguments: Arguments, stream: TextIO) -> None:
        self._arguments = arguments
        self._stream = stream
        self._file = None if arguments.output_file == "-" else arguments.output_file
        self._on_terminal = not self._file and streams.is_terminal(stream)
        self._color = streams.wants_color(arguments.color, self._on_terminal)
        self._format = arguments.format or ("pretty" if self._on_terminal else "default")
        if self._format not in ("pretty", *MACHINE_FORMATS):
            self._template = template.template_for(self._format)

    def print(self, results: Results, *, excused: Sequence[Finding], suggest_strict: bool) -> None:
        """`excused` are the warnings that do not fail the run."""
        arguments = self._arguments
        if arguments.quiet:
            closing = ""
        elif streams.is_terminal(sys.stderr) or self._format == "pretty":
            closing = _text(summary(results, excused, suggest_strict=suggest_strict))
        elif arguments.advises and self._format not in MACHINE_FORMATS:
            closing = _text(f"mlint: {line}" for line in advice(results.findings, excused))
        else:
            closing = ""
        totals = _text(template.statistics(results.findings) if arguments.statistics else [])
        totals += f"{len(results.findings)}\n" if arguments.count else ""
        if self._format in MACHINE_FORMATS:
            # Nothing but the document may reach its reader.
            self.write(import_module(f"mlint.formats.{self._format}").render(results))
            streams.write(sys.stderr, closing + totals)
        elif self._format == "pretty":
            self.write(self._findings(results) + closing + totals)
        else:
            self.write(self._findings(results) + totals)
            streams.write(sys.stderr, closing)

    def write(self, output: str | bytes) -> None:
        if not self._file:
            if self._on_terminal and isinstance(output, bytes):
                lines = output.decode("utf-8", "surrogateescape").replace("\r\n", "\n").split("\n")
                output = "\n".join(map(printable, lines))
            streams.write(self._stream, output)
            return
        if isinstance(output, str):
            output = output.encode("utf-8", "backslashreplace")
        try:
            os.makedirs(os.path.dirname(self._file) or os.curdir, exist_ok=True)
            with open(self._file, "wb") as file:
                file.write(output)
        except OSError as error:
            raise UsageError(f"--output-file: cannot write {self._file}: {reason(error)}") from None

    def _findings(self, results: Results) -> str:
        findings = results.findings
        if self._arguments.quiet > 1 or not findings:
            return ""
        if self._arguments.quiet:
            return _text(dict.fromkeys(printable(finding.path) for finding in findings))
        if self._format == "pretty":
            from mlint.formats import pretty

            width = streams.terminal_width(self._stream)
            return pretty.render(findings, color=self._color, width=width)
        source = self._arguments.show_source
        return _text(
            template.lines(findings, self._template, color=self._color, show_source=source)
        )


def _text(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
