"""Remember outcomes between runs. A fault here makes a run slower and changes nothing else."""

from __future__ import annotations

import json
import os
import re
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from mlint.base.atomic import write_atomically
from mlint.base.paths import absolute, project_top
from mlint.base.stamps import FOLDER, stamp
from mlint.checking.check import Outcome, Target
from mlint.running.code_key import code_key
from mlint.running.plain_data import from_plain, to_plain
from mlint.settings.resolver import Checks

_PREFIX = "results-"
# One file for each installation that uses the folder, such as a hook's and a developer's own.
_FILES_KEPT = 4
_MARKERS = {
    ".gitignore": "# Made by mlint.\n*\n",
    "CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55\n",
}
# These may come from the state of the machine, and not from the file.
_NEVER_STORED = ("E902", "ML000")

Stamped = tuple[str, str]


def default_cache_dir() -> str:
    """At the top of the project that holds the working directory."""
    return os.path.join(project_top(os.getcwd()) or os.getcwd(), ".mlint_cache")


class Cache:
    """One JSON file. Files share most dependencies, so entries point into one table of stamps."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._path = os.path.join(folder, f"{_PREFIX}{code_key()}.json")
        self._stamped: list[Stamped] = []
        self._entries: dict[str, tuple[list[int], list[Any], list[str]]] = {}
        self._numbers: dict[Stamped, int] = {}
        self._before_check: dict[str, Stamped] = {}
        self._changed = False
        self._started = time.time()
        with suppress(OSError, ValueError, TypeError, RecursionError):
            self._load()

    def lookup(self, targets: Sequence[Target]) -> dict[str, Outcome]:
        """The outcomes that still hold, by path."""
        self._started = time.time()
        current = _Freshness(self._stamped)
        clean = Outcome()
        found = {}
        folders: dict[str, str] = {}
        for target in targets:
            if target.content is not None:
                continue
            path = absolute(target.path, folders)
            with suppress(LookupError, TypeError, ValueError):
                numbers, findings, notes = self._entries[_key(target.checks, path)]
                if all(map(current.__getitem__, numbers)):
                    restored = tuple(from_plain(each, target.path) for each in findings)
                    found[target.path] = (
                        Outcome(restored, (*notes,)) if findings or notes else clean
                    )
                    continue
            # Taken before the file is read, so that an edit during the check is noticed later.
            self._before_check[target.path] = (path, stamp(path))
        return found

    def store(self, target: Target, outcome: Outcome) -> None:
        own = self._before_check.pop(target.path, None)
        if own is None or any(finding.code in _NEVER_STORED for finding in outcome.findings):
            return
        stamped = (own, *outcome.dependencies.items())
        if all(each in self._numbers or _has_settled(each, self._started) for each in stamped):
            numbers = [self._number(each) for each in stamped]
            findings = [to_plain(finding) for finding in outcome.findings]
            self._entries[_key(target.checks, own[0])] = (numbers, findings, [*outcome.notes])
            self._changed = True

    def save(self) -> None:
        if self._changed:
            with suppress(OSError, LookupError, TypeError, ValueError):
                self._drop_stale_entries()
                body = json.dumps([self._stamped, self._entries], separators=(",", ":")).encode()
                self._prepare_folder()
                write_atomically(self._path, b"[%10d,%s]" % (zlib.crc32(body), body))
                self._remove_old_files()

    def _load(self) -> None:
        if not os.path.isfile(self._path):
            return
        with open(self._path, "rb") as file:
            data = file.read()
        checksum, body = data[1:11], data[12:-1]
        if int(checksum) == zlib.crc32(body):
            stamped, entries = json.loads(body)
            self._stamped, self._entries = [(path, mark) for path, mark in stamped], dict(entries)

    def _number(self, stamped: Stamped) -> int:
        if not self._numbers:
            self._numbers = {each: number for number, each in enumerate(self._stamped)}
        if stamped not in self._numbers:
            self._numbers[stamped] = len(self._stamped)
            self._stamped.append(stamped)
        return self._numbers[stamped]

    def _drop_stale_entries(self) -> None:
        old, current = self._stamped, _Freshness(self._stamped)
        self._stamped, self._numbers = [], {}
        self._entries = {
            key: ([self._number(old[number]) for number in numbers], findings, notes)
            for key, (numbers, findings, notes) in self._entries.items()
            if all(map(current.__getitem__, numbers))
        }

    def _prepare_folder(self) -> None:
        os.makedirs(self._folder, exist_ok=True)
        # A .gitignore in a folder that holds the user's own files would hide those too.
        names = os.listdir(self._folder)
        if all(name in _MARKERS or name.startswith((_PREFIX, ".mlint-")) for name in names):
            for name in _MARKERS.keys() - names:
                write_atomically(os.path.join(self._folder, name), _MARKERS[name].encode())

    def _remove_old_files(self) -> None:
        ours = re.compile(_PREFIX + r"[0-9a-f]{32}\.json")
        paths = [
            os.path.join(self._folder, n) for n in os.listdir(self._folder) if ours.fullmatch(n)
        ]
        for path in sorted(paths, key=os.path.getmtime)[:-_FILES_KEPT]:
            os.unlink(path)


class _Freshness(dict[int, bool]):
    """Whether each row of a table of stamps is still true, looked up once."""

    def __init__(self, stamped: list[Stamped]) -> None:
        self._stamped = stamped

    def __missing__(self, number: int) -> bool:
        path, mark = self._stamped[number]
        self[number] = stamp(path) == mark
        return self[number]


def _key(checks: Checks, path: str) -> str:
    return f"{_settings_key(checks)} {path}"


@cache
def _settings_key(checks: Checks) -> str:
    from hashlib import blake2b

    settings = {**vars(checks), "codes": sorted(checks.codes)}
    return blake2b(repr(settings).encode(), digest_size=8).hexdigest()


def _has_settled(stamped: Stamped, moment: float) -> bool:
    """Whether an edit at `moment` would change the stamp. Some file systems count in seconds."""
    path, mark = stamped
    if mark in ("", FOLDER):
        return True
    try:
        modified = os.stat(path).st_mtime_ns
    except OSError:
        return False
    tick = 0.02 if modified % 10**9 else 2.0
    return abs(moment - modified / 10**9) > tick
