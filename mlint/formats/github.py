"""Workflow commands, which GitHub Actions shows as annotations."""

from __future__ import annotations

from mlint.base.findings import Finding
from mlint.formats.common import (
    message_with_cell,
    printable,
    repository_path,
    rule_name,
    span_in_file,
)
from mlint.running.run import Results


def render(results: Results) -> str:
    return "".join(map(_annotation, results.findings))


def _annotation(finding: Finding) -> str:
    span = span_in_file(finding)
    path = repository_path(finding.path)
    properties = {
        "title": f"mlint {finding.code} ({rule_name(finding.code)})",
        "file": path,
        "line": span.line,
        "col": span.column,
        "endLine": span.end_line,
        "endColumn": span.end_column,
    }
    if span.line != span.end_line:
        # GitHub takes columns only within one line.
        del properties["col"], properties["endColumn"]
    listed = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items())
    # The log shows the message alone, so it repeats the place.
    place = f"{path}:{finding.line}:{finding.column}"
    message = _data(f"{place}: {finding.code} {message_with_cell(finding)}")
    return f"::{finding.level} {listed}::{message}\n"


def _data(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
