"""--show-files and --show-settings: what a run would check, and why. They check nothing."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from mlint.base.errors import UsageError
from mlint.base.paths import is_within, lineage, shortened
from mlint.cli import streams
from mlint.cli.arguments import STDIN, Arguments
from mlint.discovery.walk import SUFFIXES, discover, is_dropping
from mlint.formats.common import counted, printable, wrapped
from mlint.settings.description import ShownSetting, describe
from mlint.settings.resolver import Resolver


def show_files(arguments: Arguments) -> int:
    files = discover(_paths(arguments), arguments.resolver(), arguments.force_exclude)
    _print(map(printable, files))
    return 0


def show_settings(arguments: Arguments) -> int:
    """One block for each set of files that have the same settings."""
    resolver, paths = arguments.resolver(), _paths(arguments)
    groups: dict[tuple[ShownSetting, ...], list[str]] = {}
    for path in discover(paths, resolver):
        groups.setdefault(describe(resolver, path), []).append(path)
    blocks = [(_heading(files), rows) for rows, files in groups.items()] or [
        (f"Settings for {path}, which has no file to check", describe(resolver, f"{path}/file"))
        for path in paths
    ]
    width = streams.terminal_width(sys.stdout) if streams.is_terminal(sys.stdout) else sys.maxsize
    lines = [line for heading, rows in blocks for line in _block(heading, rows, width)]
    for path in arguments.paths:
        if path != STDIN and (cause := _why_a_walk_skips(path, resolver)):
            lines += wrapped(printable(f"{path} is skipped unless it is named: {cause}."), width)
    _print(lines if lines[-1] else lines[:-1])
    return 0


def _paths(arguments: Arguments) -> Sequence[str]:
    if STDIN in arguments.paths:
        return [arguments.stdin_display_name or "stdin"]
    for path in arguments.paths:
        if not os.path.lexists(path):
            raise UsageError(f"{path}: no such file or folder")
    return arguments.paths or [os.curdir]


def _heading(files: Sequence[str]) -> str:
    others = f" and {counted(len(files) - 1, 'more file')}" if files[1:] else ""
    return f"Settings for {files[0]}{others}"


def _block(heading: str, rows: Sequence[ShownSetting], width: int) -> Iterator[str]:
    yield from wrapped(printable(heading), width)
    margin = 4 + max(len(row.key) for row in rows)
    for key, value, origin in rows:
        text = printable(f"{value} (from {origin})" if origin else value)
        yield from wrapped(text, width, f"  {key}".ljust(margin), " " * margin)
    yield ""


def _why_a_walk_skips(named: str, resolver: Resolver) -> str | None:
    """For a walk of the working directory."""
    path = os.path.abspath(named)
    for step in reversed(lineage(path)):
        is_walked = is_within(os.path.dirname(step), os.getcwd())
        if is_walked and (pattern := resolver.settings_for(step).excluding_pattern(step)):
            return f"the exclude pattern '{pattern}' matches {shortened(step)}"
    if os.path.isdir(path) or not is_within(path, os.getcwd()) or path in _walked(resolver):
        return None
    if not path.endswith(SUFFIXES):
        return f"a walk takes only {' and '.join(SUFFIXES)} files"
    if is_dropping(path):
        return "its name is that of an editor's or the system's scratch file"
    return "git ignores it, or it lies in an environment or behind a link"


@cache
def _walked(resolver: Resolver) -> frozenset[str]:
    return frozenset(map(os.path.abspath, discover([os.curdir], resolver)))


def _print(lines: Iterable[str]) -> None:
    streams.write(sys.stdout, "".join(f"{line}\n" for line in lines))
