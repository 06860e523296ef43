"""The closing lines of a run, for people."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from mlint.base.findings import Finding
from mlint.formats.common import counted
from mlint.running.run import Results


def summary(results: Results, excused: Sequence[Finding], *, suggest_strict: bool) -> Iterator[str]:
    findings = results.findings
    checked = counted(results.files, "file")
    if findings:
        affected = len({finding.path for finding in findings})
        levels = sorted(Counter(finding.level for finding in findings).items())
        kinds = " and ".join(counted(number, level) for level, number in levels)
        yield f"Found {counted(len(findings), 'finding')} in {affected} of {checked}: {kinds}."
    else:
        yield f"No findings in {checked}."
    if results.baselined:
        yield f"The baseline hides {counted(results.baselined, 'known finding')}."
    if excused:
        yield f"{_do_not_fail(excused)}."
    yield from _fixes(findings)
    if findings:
        yield f"To learn about a rule: mlint --explain {findings[0].code}"
    if suggest_strict:
        yield "--strict has more rules to offer."


def advice(findings: Sequence[Finding], excused: Sequence[Finding]) -> Iterator[str]:
    """What the one-line formats have no room for: which findings are warnings, and the fixes."""
    if excused:
        yield f"{_do_not_fail(excused)} ({', '.join(sorted({each.code for each in excused}))})."
    yield from _fixes(findings)


def _do_not_fail(excused: Sequence[Finding]) -> str:
    return f"{counted(len(excused), 'warning does', 'warnings do')} not fail the run"


def _fixes(findings: Sequence[Finding]) -> Iterator[str]:
    fixes = [finding.fix for finding in findings if finding.fix]
    safe = sum(fix.safe for fix in fixes)
    if safe and safe < len(fixes):
        yield f"--fix would fix {safe}, and --unsafe-fixes {len(fixes) - safe} more."
    elif fixes:
        yield f"--fix{'' if safe else ' --unsafe-fixes'} would fix {len(fixes)}."
