"""Lints tests/cases/<family>/, where each finding of that family is marked on its line.

`# expect: CODE` marks a default finding and `# opt-in: CODE` one that needs --strict. A folder
inside a family is a small project. Any finding without a marker fails.
"""

import re
from pathlib import Path

import pytest

from tests.rules.support import RULES, lint

CASES = Path(__file__).parents[1] / "cases"
FILES = sorted(CASES.glob("*/**/*.py"))
MARKER = re.compile(r"# (expect|opt-in): (ML\d+)")
OPT_IN = {rule.code for rule in RULES if rule.opt_in}


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(CASES)))
def test_findings_are_exactly_the_marked_ones(path):
    family = path.relative_to(CASES).parts[0]
    text = path.read_text(encoding="utf-8")
    marked = {
        (number, code, kind == "opt-in")
        for number, line in enumerate(text.split("\n"), 1)
        for kind, code in MARKER.findall(line)
    }
    # Markers are comments, and a comment must not help the cheap pre-selection.
    text = MARKER.sub("", text)
    findings = lint(text, path)
    relevant = [f for f in findings if f.code.startswith((family, "ML0", "E"))]

    assert {(f.span.line, f.code, f.code in OPT_IN) for f in relevant} == marked
    assert lint(text, path, exhaustive=True) == findings
    for finding in findings:
        assert "\n" not in finding.message
        assert finding.remedy
