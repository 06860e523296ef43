"""Remember outcomes between runs. A fault here makes a run slower and changes nothing else."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from hashlib import blake2b

from mlint.base.paths import absolute, project_top
from mlint.base.stamps import stamp
from mlint.checking.check import Outcome, Target
from mlint.running.cache_file import CacheFile
from mlint.running.inputs import Inputs
from mlint.running.plain_data import Plain, from_plain, to_plain
from mlint.settings.resolver import Checks

# These may come from the state of the machine, and not from the file.
_NEVER_STORED = ("E902", "ML000")
_SETTINGS_KEPT = 4  # for each file
# Sweeping looks at every file that the cache knows, which a commit of five should not wait for.
_GROWTH_BETWEEN_SWEEPS = 1.25
_FAULTS = (OSError, LookupError, TypeError, ValueError, RecursionError)

_Entry = tuple[str, list[Plain], list[str]]  # inputs, findings and notes


def default_cache_dir() -> str:
    """At the top of the project that holds the working directory."""
    return os.path.join(project_top(os.getcwd()) or os.getcwd(), ".mlint_cache")


class Cache:
    def __init__(self, folder: str) -> None:
        root = project_top(os.getcwd())
        # With no root to stop at, where imports are looked for depends on the folders above.
        self._movable = root is not None
        root = root or os.getcwd()
        self._file = CacheFile(folder, root)
        self._inputs = Inputs(root, [])
        self._entries: dict[str, dict[str, _Entry]] = {}  # by file, then by settings
        self._swept_size = 0
        self._before_check: dict[str, tuple[str, str]] = {}
        self._changed = False
        with suppress(*_FAULTS):
            self._swept_size, rows, self._entries = self._file.read()
            self._inputs = Inputs(root, rows)

    def lookup(self, targets: Sequence[Target]) -> dict[str, Outcome]:
        """The outcomes that still hold, by path."""
        self._inputs.look_again()
        if 2 * len(targets) > len(self._entries):
            with suppress(*_FAULTS):
                self._inputs.look_at_all()
        found = {}
        folders: dict[str, str] = {}
        for target in targets:
            if target.content is not None:
                continue
            path = absolute(target.path, folders)
            if outcome := self._outcome(target, path):
                found[target.path] = outcome
            else:
                # Taken before the file is read, so that an edit during the check is noticed.
                self._before_check[target.path] = (path, stamp(path))
        return found

    def store(self, target: Target, outcome: Outcome) -> None:
        own = self._before_check.pop(target.path, None)
        if own is None or any(finding.code in _NEVER_STORED for finding in outcome.findings):
            return
        inputs = self._inputs.record((own, *outcome.dependencies.items()), movable=self._movable)
        if inputs is not None:
            name, settings = self._inputs.name_of(own[0]), _settings_key(target.checks)
            findings = [to_plain(finding, self._inputs.name_of) for finding in outcome.findings]
            others = [each for each in self._entries.get(name, {}).items() if each[0] != settings]
            newest = (settings, (inputs, findings, [*outcome.notes]))
            self._entries[name] = dict([*others, newest][-_SETTINGS_KEPT:])
            self._changed = True

    def save(self) -> None:
        if self._changed or self._inputs.changed:
            with suppress(*_FAULTS):
                self._swept_size = self._swept_size or len(self._inputs.rows)
                if len(self._inputs.rows) > self._swept_size * _GROWTH_BETWEEN_SWEEPS:
                    self._sweep()
                self._file.write([self._swept_size, self._inputs.rows, self._entries])

    def _outcome(self, target: Target, path: str) -> Outcome | None:
        with suppress(*_FAULTS):
            by_settings = self._entries[self._inputs.name_of(path)]
            inputs, findings, notes = by_settings[_settings_key(target.checks)]
            if self._inputs.hold(inputs):
                restored = (from_plain(f, target.path, self._inputs.path_of) for f in findings)
                return Outcome((*restored,), (*notes,))
        return None

    def _sweep(self) -> None:
        """Forget the outcomes that no longer hold, and the inputs that only they had."""
        self._inputs.look_at_all()
        kept = [
            (name, settings, entry)
            for name, by_settings in self._entries.items()
            for settings, entry in by_settings.items()
            if self._inputs.hold(entry[0])
        ]
        renumbered = self._inputs.keep_only(entry[0] for _, _, entry in kept)
        self._entries, self._swept_size = {}, len(self._inputs.rows)
        for (name, settings, entry), inputs in zip(kept, renumbered, strict=True):
            self._entries.setdefault(name, {})[settings] = (inputs, entry[1], entry[2])


@cache
def _settings_key(checks: Checks) -> str:
    settings = {**vars(checks), "codes": sorted(checks.codes)}
    return blake2b(repr(settings).encode(), digest_size=8).hexdigest()
