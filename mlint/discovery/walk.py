"""Turn the paths that were named into the files to check."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from mlint.discovery.gitignore import GitIgnore
from mlint.settings.resolver import Resolver

SUFFIXES = (".py", ".ipynb")
_ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})


def discover(paths: Iterable[str], resolver: Resolver, force_exclude: bool = False) -> list[str]:
    """Each file once, sorted. What cannot be listed stays in, so that reading it says why."""
    found: dict[str, str] = {}
    for path in paths:
        if force_exclude and resolver.is_excluded(path):
            continue
        named = [(os.path.abspath(path), path)]
        for absolute, shown in _walk(path, resolver) if os.path.isdir(path) else named:
            found.setdefault(absolute, shown)
    return sorted(found.values())


def _walk(root: str, resolver: Resolver) -> Iterator[tuple[str, str]]:
    """The absolute path of each file below `root`, and the path to show for it."""
    top = os.path.abspath(root)
    pending = [(top, "" if os.path.normpath(root) == os.curdir else root, GitIgnore.above(top))]
    while pending:
        folder, shown, ignored = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError:
            yield folder, shown or os.curdir
            continue
        if folder != top and not _ENVIRONMENT_MARKERS.isdisjoint(entries):
            continue
        if ".gitignore" in entries:
            ignored = ignored.reading(folder)
        settings, prefix = resolver.settings_in(folder), os.path.join(shown, "")
        for name, entry in entries.items():
            # Links to folders are not followed: they may loop, or lead out of the project.
            is_folder = entry.is_dir(follow_symlinks=False)
            if not is_folder and not name.endswith(SUFFIXES):
                continue
            if settings.excludes(entry.path) or ignored.ignores(entry.path, is_folder=is_folder):
                continue
            if is_folder:
                pending.append((entry.path, prefix + name, ignored))
            else:
                yield entry.path, prefix + name
