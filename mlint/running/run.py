"""One run: each file comes from the cache or a worker, and then meets its baseline."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from mlint.base.findings import Finding
from mlint.checking.check import Outcome, Target, check
from mlint.running.baselines import Baselines
from mlint.settings.resolver import Resolver

if TYPE_CHECKING:
    from mlint.running.cache import Cache
    from mlint.running.pool import Pool

Progress = Callable[[int, int], None]
"""Told how many files are done, and of how many."""


@dataclass
class Results:
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    files: int = 0
    baselined: int = 0
    fixed: int = 0
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    """By path, before any baseline."""


class Run:
    """Without a pool, the files are checked in this process."""

    def __init__(
        self,
        resolver: Resolver,
        *,
        pool: Pool | None = None,
        cache: Cache | None = None,
        progress: Progress = lambda done, total: None,
    ) -> None:
        self.resolver = resolver
        self.baselines = Baselines(resolver)
        self._pool = pool
        self._cache = cache
        self._progress = progress

    def target(self, path: str, content: bytes | str | None = None) -> Target:
        return Target(path, self.resolver.checks_for(path), content)

    def lint(self, targets: Sequence[Target]) -> Results:
        # A broken baseline should stop the run before the work, and even when all is clean.
        self.baselines.load(target.path for target in targets)
        return self.results(self.outcomes(targets))

    def results(self, outcomes: dict[str, Outcome]) -> Results:
        results = Results(notes=sorted(self.resolver.notes), files=len(outcomes))
        for path, outcome in sorted(outcomes.items()):
            new = self.baselines.new_among(path, outcome.findings)
            results.findings += new
            results.baselined += len(outcome.findings) - len(new)
            results.notes += (f"{path}: {note}" for note in outcome.notes)
        results.outcomes = outcomes
        return results

    def outcomes(self, targets: Sequence[Target]) -> dict[str, Outcome]:
        """By path, before any baseline."""
        outcomes = self._cache.lookup(targets) if self._cache else {}
        missing = [target for target in targets if target.path not in outcomes]
        check_all = self._pool.check if self._pool else _check_here
        for done, (target, outcome) in enumerate(check_all(missing) if missing else (), 1):
            outcomes[target.path] = outcome
            if self._cache:
                self._cache.store(target, outcome)
            self._progress(done, len(missing))
        return outcomes

    def close(self) -> None:
        if self._pool:
            self._pool.close()
        if self._cache:
            self._cache.save()


def _check_here(targets: Sequence[Target]) -> Iterator[tuple[Target, Outcome]]:
    from mlint.semantic.workspace import Workspace

    workspace = Workspace()
    return ((target, check(target, workspace)) for target in targets)
