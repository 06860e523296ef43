"""A GitLab Code Quality report."""

from __future__ import annotations

import json

from mlint.base.findings import Finding
from mlint.formats.common import fingerprinted, message_with_cell, repository_path, span_in_file
from mlint.running.run import Results

_SEVERITIES = {"error": "major", "warning": "minor"}


def render(results: Results) -> str:
    return json.dumps([_issue(*pair) for pair in fingerprinted(results.findings)], indent=2) + "\n"


def _issue(finding: Finding, fingerprint: str) -> dict[str, object]:
    span = span_in_file(finding)
    return {
        "description": f"{finding.code} {message_with_cell(finding)}",
        "check_name": finding.code,
        "fingerprint": fingerprint,
        "severity": _SEVERITIES[finding.level],
        "location": {
            "path": repository_path(finding.path),
            "lines": {"begin": span.line, "end": span.end_line},
        },
    }
