"""Fix files in memory, pass after pass, until nothing is left to fix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import AnyStr, Generic

from mlint.base.findings import NOT_CHECKED, Finding, Fix
from mlint.checking.check import Outcome, Target
from mlint.fixing.merging import merge
from mlint.running.run import Run
from mlint.sources.reading import open_source
from mlint.sources.source import Refused

_MOST_PASSES = 50


@dataclass
class Repair(Generic[AnyStr]):
    """One file on its way. After a failure, `content` is the original again."""

    target: Target
    original: AnyStr
    content: AnyStr = field(init=False)
    fixed: int = 0
    failure: str = ""
    gaps: Counter[str] | None = None
    """What could not be checked in the original, such as a broken cell."""

    def __post_init__(self) -> None:
        self.content = self.original

    def fail(self, cause: str) -> None:
        self.content, self.fixed, self.failure = self.original, 0, cause


def allowed_fixes(findings: Iterable[Finding], unsafe: bool) -> list[Fix]:
    return [each.fix for each in findings if each.fix and (unsafe or each.fix.safe)]


def settle(run: Run, repairs: Sequence[Repair[AnyStr]], unsafe: bool) -> None:
    """Each pass checks the result of the one before, so no edit goes unverified."""
    active = list(repairs)
    for _ in range(_MOST_PASSES):
        outcomes = run.outcomes([replace(each.target, content=each.content) for each in active])
        active = [each for each in active if _advance(each, outcomes, run, unsafe)]
    for repair in active:
        repair.fail(f"its fixes did not settle in {_MOST_PASSES} passes")


def _advance(repair: Repair[AnyStr], outcomes: dict[str, Outcome], run: Run, unsafe: bool) -> bool:
    """Make one pass over a file, and say whether it changed."""
    path = repair.target.path
    findings = run.baselines.new_among(path, outcomes[path].findings)
    gaps = Counter(each.code for each in findings if each.code in NOT_CHECKED)
    if repair.gaps is None:
        repair.gaps = gaps
    elif new_gaps := gaps - repair.gaps:
        gap = next(each for each in findings if each.code in new_gaps)
        verb = "parse" if gap.code == "E999" else "pass a new check"
        repair.fail(f"the fixed code would not {verb} ({gap.problem})")
        return False
    edits, count = merge(allowed_fixes(findings, unsafe))
    if not edits:
        return False
    try:
        data = open_source(path, repair.content).edited(edits)
    except (ValueError, Refused) as error:
        repair.fail(str(error))
        return False
    repair.content = data.decode() if isinstance(repair.content, str) else data
    repair.fixed += count
    return True
