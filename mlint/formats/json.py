"""A JSON array with all that mlint knows of each finding."""

from __future__ import annotations

import json
from dataclasses import asdict

from mlint.base.findings import Finding, Fix, Related
from mlint.base.paths import shortened
from mlint.formats.common import fingerprinted, rule_name
from mlint.running.run import Results


def render(results: Results) -> str:
    rows = [_finding(*pair) for pair in fingerprinted(results.findings)]
    return json.dumps(rows, indent=2) + "\n"


def _finding(finding: Finding, fingerprint: str) -> dict[str, object]:
    return {
        "path": finding.path,
        "cell": finding.cell,
        **asdict(finding.span),
        "code": finding.code,
        "name": rule_name(finding.code),
        "message": finding.message,
        "related": [_related(related, finding) for related in finding.related],
        "fix": finding.fix and _fix(finding.fix),
        "fingerprint": fingerprint,
        "level": finding.level,
    }


def _related(related: Related, finding: Finding) -> dict[str, object]:
    path = related.path if related.path == finding.path else shortened(related.path)
    return {"path": path, "cell": related.cell, **asdict(related.span), "message": related.message}


def _fix(fix: Fix) -> dict[str, object]:
    edits = [{"cell": edit.cell, **asdict(edit.span), "text": edit.text} for edit in fix.edits]
    return {"title": fix.title, "safe": fix.safe, "edits": edits}
