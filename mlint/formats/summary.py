"""The closing lines of a run, for people."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.formats.common import counted
from mlint.running.run import Results


def summary(results: Results, *, suggest_strict: bool) -> Iterator[str]:
    findings = results.findings
    checked = counted(results.files, "file")
    if findings:
        affected = len({finding.path for finding in findings})
        yield f"Found {counted(len(findings), 'finding')} in {affected} of {checked}."
    else:
        yield f"No findings in {checked}."
    if results.baselined:
        yield f"The baseline hides {counted(results.baselined, 'known finding')}."
    fixes = [finding.fix for finding in findings if finding.fix]
    safe = sum(fix.safe for fix in fixes)
    if safe and safe < len(fixes):
        yield f"--fix would fix {safe}, and --unsafe-fixes {len(fixes) - safe} more."
    elif fixes:
        yield f"--fix{'' if safe else ' --unsafe-fixes'} would fix {len(fixes)}."
    if findings:
        yield f"To learn about a rule: mlint --explain {findings[0].code}"
    if suggest_strict:
        yield "--strict has more rules to offer."
