"""A baseline: a file of known findings, which are not reported again."""

from __future__ import annotations

import json
import os
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from mlint.base.atomic import write_atomically
from mlint.base.errors import UsageError, reason
from mlint.base.findings import NOT_CHECKED, Finding
from mlint.base.paths import is_within, portable, shortened
from mlint.checking.check import Outcome
from mlint.running.identity import essence
from mlint.settings.config_file import read_text

VERSION = 1

CodesFor = Callable[[str], frozenset[str]]
"""Tells which rules ran on a file."""
_Key = TypeVar("_Key")
_Side = TypeVar("_Side", "BaselineEntry", Finding)


class BaselineEntry(NamedTuple):
    """Text and no digest: a reviewer can read it, and a later release can still match it."""

    path: str
    code: str
    scope: str
    statement: str


class Baseline:
    def __init__(self, path: str, entries: Iterable[BaselineEntry] = ()) -> None:
        self.path = path
        self._folder = os.path.dirname(path)
        self._by_file: dict[str, list[BaselineEntry]] = {}
        for entry in entries:
            self._by_file.setdefault(_composed(entry.path), []).append(entry)

    def __len__(self) -> int:
        return sum(map(len, self._by_file.values()))

    def new_among(self, path: str, findings: Sequence[Finding]) -> list[Finding]:
        return _unpaired(findings, self._by_file.get(self._name(path), []))

    def stale(
        self, outcomes: Mapping[str, Outcome], roots: Sequence[str], codes_for: CodesFor
    ) -> list[BaselineEntry]:
        """The entries that a run over `roots` shows to hide nothing."""
        # Working out a file's name here is slow, and most files have no entry.
        listed = {name.rpartition("/")[2] for name in self._by_file}
        paths = (path for path in outcomes if _composed(os.path.basename(path)) in listed)
        checked = {self._name(path): path for path in paths}
        stale: list[BaselineEntry] = []
        for name, entries in sorted(self._by_file.items()):
            if name not in checked:
                stale += entries if self._was_deleted(name, roots) else []
            elif not _has_gaps(findings := outcomes[checked[name]].findings):
                ran = codes_for(checked[name])
                stale += _unpaired([each for each in entries if each.code in ran], findings)
        return stale

    def drop(self, entries: Iterable[BaselineEntry]) -> None:
        for entry in entries:
            self._by_file[_composed(entry.path)].remove(entry)

    def record(self, path: str, findings: Sequence[Finding], codes: frozenset[str]) -> None:
        """Replace a file's entries for `codes`, the rules that ran on it."""
        name = self._name(path)
        old = self._by_file.get(name, [])
        if _has_gaps(findings):
            # An entry may belong to the part that was not checked.
            kept, findings = old, self.new_among(path, findings)
        else:
            kept = [entry for entry in old if entry.code not in codes]
        bugs = (each for each in findings if each.code not in NOT_CHECKED)
        self._by_file[name] = kept + [
            BaselineEntry(name, b.code, b.scope, b.statement) for b in bugs
        ]

    def forget_deleted_files(self, roots: Sequence[str], checked: Iterable[str]) -> None:
        for name in self._by_file.keys() - map(self._name, checked):
            if self._was_deleted(name, roots):
                del self._by_file[name]

    def write(self) -> None:
        entries = sorted(entry for entries in self._by_file.values() for entry in entries)
        rows = ",".join(f"\n    {json.dumps(e._asdict(), ensure_ascii=False)}" for e in entries)
        text = f'{{\n  "version": {VERSION},\n  "findings": [{rows}\n  ]\n}}\n'
        try:
            os.makedirs(self._folder, exist_ok=True)
            # For a file name that is not UTF-8, this error handler writes a JSON escape.
            write_atomically(self.path, text.encode("utf-8", "backslashreplace"))
        except OSError as error:
            raise _error(self.path, f"cannot be written: {reason(error)}") from None

    def _was_deleted(self, name: str, roots: Sequence[str]) -> bool:
        path = os.path.normpath(os.path.join(self._folder, name))
        # The file may be there under the other spelling of its accents.
        spellings = (path, os.path.join(self._folder, unicodedata.normalize("NFD", name)))
        return not any(map(os.path.lexists, spellings)) and any(
            is_within(path, os.path.abspath(root)) for root in roots
        )

    def _name(self, path: str) -> str:
        folder, name = os.path.split(os.path.abspath(path))
        real = os.path.join(os.path.realpath(folder), name)
        # A project may be reached through a link, or hold a link to a folder elsewhere.
        choices = (portable(path, self._folder), portable(real, os.path.realpath(self._folder)))
        return _composed(min(choices, key=lambda choice: choice.count("../")))


def read_entries(path: str) -> list[BaselineEntry]:
    if not os.path.isfile(path):
        raise _error(path, "no such file; create it with --update-baseline")
    try:
        text = read_text(path)
        document = json.loads(text) if text.strip() else {"version": VERSION, "findings": []}
    except OSError as error:
        raise _error(path, f"cannot be read: {reason(error)}") from None
    except (ValueError, RecursionError) as error:
        raise _error(path, f"not valid JSON: {error}") from None
    if not isinstance(document, dict) or type(document.get("version")) is not int:
        raise _error(path, 'not an mlint baseline: it has no "version" number')
    if document["version"] > VERSION:
        raise _error(path, f"version {document['version']} needs a newer mlint")
    if not isinstance(document.get("findings"), list):
        raise _error(path, 'not an mlint baseline: it has no "findings" list')
    entries = []
    for number, row in enumerate(document["findings"], 1):
        for key in BaselineEntry._fields:
            if not isinstance(row, dict) or not isinstance(row.get(key), str):
                raise _error(path, f'entry {number} has no "{key}" string')
        entries.append(BaselineEntry(*(row[key] for key in BaselineEntry._fields)))
    return [entry for entry in entries if entry.code not in NOT_CHECKED]


def _unpaired(ours: Sequence[_Side], theirs: Sequence[BaselineEntry | Finding]) -> list[_Side]:
    """An entry pairs with one finding: in its own function, or else anywhere in the file."""
    exact = Counter((each.code, essence(each.statement), each.scope) for each in theirs)
    left = [
        each for each in ours if not _take(exact, (each.code, essence(each.statement), each.scope))
    ]
    moved = Counter(key[:2] for key in exact.elements())
    return [each for each in left if not _take(moved, (each.code, essence(each.statement)))]


def _has_gaps(findings: Sequence[Finding]) -> bool:
    return any(finding.code in NOT_CHECKED for finding in findings)


def _take(counts: Counter[_Key], key: _Key) -> bool:
    if counts[key] < 1:
        return False
    counts[key] -= 1
    return True


def _composed(name: str) -> str:
    """macOS spells accents in file names differently."""
    return unicodedata.normalize("NFC", name)


def _error(path: str, problem: str) -> UsageError:
    return UsageError(f"baseline {shortened(path)}: {problem}")
