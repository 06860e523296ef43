"""The baseline of each file in a run. Projects in one tree may each have their own."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence

from mlint.base.findings import Finding
from mlint.base.paths import is_within, project_top
from mlint.checking.check import Outcome
from mlint.running.baseline import Baseline, BaselineEntry, read_entries
from mlint.settings.resolver import DEFAULT_BASELINE, Resolver


class Baselines:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._loaded: dict[str, Baseline] = {}
        self._new_homes: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._loaded)

    def load(self, paths: Iterable[str], *, missing_ok: bool = False) -> None:
        for path in {path.rpartition(os.sep)[0]: path for path in paths}.values():
            self._for_file(path, missing_ok)

    def load_or_begin(self, paths: Sequence[str], roots: Sequence[str]) -> None:
        """Files that have no baseline yet get one, at the top of the project of their root."""
        self.load(paths, missing_ok=True)
        # Where settings name the baselines, a file that has none was meant to have none.
        if all(os.path.basename(location) == DEFAULT_BASELINE for location in self._loaded):
            self._new_homes = sorted(map(_home_for, roots))
            self.load(paths, missing_ok=True)

    def new_among(self, path: str, findings: Sequence[Finding]) -> list[Finding]:
        baseline = self._for_file(path) if findings else None
        return list(findings) if baseline is None else baseline.new_among(path, findings)

    def stale(
        self, outcomes: Mapping[str, Outcome], roots: Sequence[str]
    ) -> dict[Baseline, list[BaselineEntry]]:
        """For each baseline that was loaded, the entries that hide nothing any more."""
        return {each: each.stale(outcomes, roots, self._codes) for each in self._loaded.values()}

    def update(self, outcomes: Mapping[str, Outcome], roots: Sequence[str]) -> list[Baseline]:
        """Record what a run over `roots` found, in the baselines that were loaded for it."""
        for path, outcome in outcomes.items():
            if (baseline := self._for_file(path)) is not None:
                baseline.record(path, outcome.findings, self._codes(path))
        for baseline in self._loaded.values():
            baseline.forget_deleted_files(roots, outcomes)
            baseline.write()
        return list(self._loaded.values())

    def _codes(self, path: str) -> frozenset[str]:
        return self._resolver.checks_for(path).codes

    def _for_file(self, path: str, missing_ok: bool = False) -> Baseline | None:
        location = self._resolver.baseline_for(path)
        if location is None:
            homes = (home for home in self._new_homes if is_within(os.path.abspath(path), home))
            location = next((os.path.join(home, DEFAULT_BASELINE) for home in homes), None)
        if location and location not in self._loaded:
            is_new = missing_ok and not os.path.exists(location)
            self._loaded[location] = Baseline(location, [] if is_new else read_entries(location))
        return self._loaded[location] if location else None


def _home_for(root: str) -> str:
    path = os.path.abspath(root)
    folder = path if os.path.isdir(path) else os.path.dirname(path)
    start = os.getcwd() if is_within(folder, os.getcwd()) else folder
    return project_top(start) or start
