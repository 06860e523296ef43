"""Fix the files of a run, on disk or as a diff."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator, Sequence
from difflib import diff_bytes, unified_diff
from io import BytesIO

from mlint.base.atomic import write_atomically
from mlint.base.errors import reason
from mlint.base.paths import shortened
from mlint.checking.check import Target
from mlint.fixing.repair import Repair, allowed_fixes, settle
from mlint.running.run import Results, Run
from mlint.sources.reading import read_bytes
from mlint.sources.source import Refused

# A fix in one file can change what is found in the files that import it.
_MOST_ROUNDS = 5


def plan_repairs(
    run: Run, targets: Sequence[Target], found: Results, unsafe: bool
) -> list[Repair[bytes]]:
    """What each file with a fixable finding would become. Nothing is written."""
    fixable = {each.path for each in found.findings if allowed_fixes([each], unsafe)}
    repairs: dict[str, Repair[bytes]] = {}
    for target in targets:
        if target.path in fixable:
            repairs.setdefault(os.path.realpath(target.path), _begin(target))
    settle(run, [repair for repair in repairs.values() if not repair.failure], unsafe)
    return list(repairs.values())


def fix_files(run: Run, targets: Sequence[Target], unsafe: bool) -> Results:
    """Write the fixes, and return what is left."""
    results = run.lint(targets)
    failed: dict[str, Repair[bytes]] = {}
    fixed = 0
    for _ in range(_MOST_ROUNDS):
        repairs = plan_repairs(run, [t for t in targets if t.path not in failed], results, unsafe)
        for repair in repairs:
            if repair.content != repair.original:
                _write(repair)
            if repair.failure:
                failed[repair.target.path] = repair
            fixed += repair.fixed
        if not repairs:
            break
        results = run.lint(targets)
    results.fixed = fixed
    results.notes += failure_notes(list(failed.values()))
    return results


def failure_notes(repairs: Sequence[Repair[bytes]]) -> list[str]:
    return [f"{each.target.path}: not fixed: {each.failure}" for each in repairs if each.failure]


def diff(repair: Repair[bytes]) -> Iterator[bytes]:
    """A patch in the file's own encoding and line ends, so that `git apply` takes it."""
    name = os.fsencode(shortened(os.path.abspath(repair.target.path)).replace(os.sep, "/"))
    name = name.lstrip(b"/") + (b"\t" if b" " in name else b"")
    old, new = (BytesIO(data).readlines() for data in (repair.original, repair.content))
    for line in diff_bytes(unified_diff, old, new, b"a/" + name, b"b/" + name):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _begin(target: Target) -> Repair[bytes]:
    if isinstance(target.content, bytes):
        return Repair(target, target.content)
    try:
        return Repair(target, read_bytes(target.path))
    except Refused as refusal:
        return Repair(target, b"", failure=str(refusal))


def _write(repair: Repair[bytes]) -> None:
    path = repair.target.path
    try:
        status = os.stat(path)
        # Replacing a file needs no right to write it, so ask.
        if not os.access(path, os.W_OK) or not status.st_mode & (stat.S_IWUSR | stat.S_IWGRP):
            repair.fail("it is read-only")
        elif status.st_nlink > 1:
            repair.fail("replacing it would part it from its other hard links")
        else:
            write_atomically(path, repair.content, replacing=repair.original)
    except OSError as error:
        repair.fail(reason(error))
