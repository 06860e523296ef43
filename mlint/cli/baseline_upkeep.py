"""Keep baselines true: update them, and report or drop the entries that have gone stale."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from mlint.base.errors import UsageError
from mlint.base.paths import shortened
from mlint.checking.check import Target
from mlint.cli.arguments import Arguments
from mlint.formats.common import counted
from mlint.running.baseline import Baseline, BaselineEntry
from mlint.running.run import Results, Run


@dataclass(frozen=True)
class BaselineUpkeep:
    arguments: Arguments
    run: Run
    roots: Sequence[str]
    """The paths that were named. Standard input has none."""
    inform: Callable[[str], None]

    def update(self, targets: Sequence[Target]) -> Results:
        paths = [target.path for target in targets] or self._stand_ins()
        self.run.baselines.load_or_begin(paths, self.roots or paths)
        if not self.run.baselines:
            raise UsageError(
                "--update-baseline needs --baseline FILE, as the default is turned off"
            )
        outcomes = self.run.outcomes(targets)
        for baseline in self.run.baselines.update(outcomes, self.roots):
            name = shortened(baseline.path)
            self.inform(f"{name} now lists {counted(len(baseline), 'finding')}")
            if self.arguments.baseline and not self._is_found_unaided(baseline, paths[0]):
                self.inform(
                    f"only runs with --baseline will read {name}; "
                    "for the others, name it as `baseline` in [tool.mlint]"
                )
        return self.run.results(outcomes)

    def handle_stale_entries(self, results: Results) -> bool:
        """Drop them or tell of them, and say whether they fail the run."""
        # Standard input says nothing about the file on disk.
        if not self.roots or self.arguments.update_baseline:
            return False
        if not results.outcomes:
            self.run.baselines.load(self._stand_ins(), missing_ok=True)
        if self.arguments.prune_baseline and not self.run.baselines:
            raise UsageError("--prune-baseline: there is no baseline; --update-baseline makes one")
        fails = False
        for baseline, stale in self.run.baselines.stale(results.outcomes, self.roots).items():
            if self.arguments.prune_baseline:
                self._prune(baseline, stale)
            elif stale:
                fails |= self._tell_of(baseline, stale)
        return fails

    def _prune(self, baseline: Baseline, stale: Sequence[BaselineEntry]) -> None:
        if stale:
            baseline.drop(stale)
            baseline.write()
        left = f"{shortened(baseline.path)} lists {counted(len(baseline), 'finding')}"
        self.inform(f"dropped {_stale_entries(stale)}; {left}")

    def _tell_of(self, baseline: Baseline, stale: Sequence[BaselineEntry]) -> bool:
        folder = os.path.dirname(baseline.path)
        paths = (os.path.normpath(os.path.join(folder, entry.path)) for entry in stale)
        failing = [
            f"{shortened(path)}: stale baseline entry: {entry.code} {entry.statement}"
            for path, entry in zip(paths, stale, strict=True)
            if self.run.resolver.settings_for(path).fail_on_stale
        ]
        for line in failing:
            self.inform(line)
        if failing or self.arguments.advises:
            self.inform(
                f"{shortened(baseline.path)} has {_stale_entries(stale)}, which would hide a bug "
                "that comes back; run with --prune-baseline"
            )
        return bool(failing)

    def _stand_ins(self) -> list[str]:
        """A folder with no file left to check still has a baseline."""
        return [os.path.join(root, "file") for root in self.roots if os.path.isdir(root)] or [
            "file"
        ]

    def _is_found_unaided(self, baseline: Baseline, path: str) -> bool:
        try:
            unaided = replace(self.arguments, baseline=None, isolated=False).resolver()
            return unaided.baseline_for(path) == baseline.path
        except UsageError:  # --isolated has hidden a broken config.
            return False


def _stale_entries(entries: Sequence[BaselineEntry]) -> str:
    return counted(len(entries), "stale entry", "stale entries")
