"""Turn the paths that were named into the files to check."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from mlint.discovery.gitignore import GitIgnore
from mlint.settings.resolver import Resolver

SUFFIXES = (".py", ".ipynb")
_ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})
# Emacs's locks, macOS's resource forks, and what Jupyter writes while it saves.
_DROPPINGS = (".#", "._", ".~")


def discover(paths: Iterable[str], resolver: Resolver, force_exclude: bool = False) -> list[str]:
    """Each file once, sorted. What cannot be listed stays in, so that reading it says why."""
    found: dict[str, str] = {}
    for path in paths:
        if force_exclude and (resolver.is_excluded(path) or is_dropping(path)):
            continue
        named = [(os.path.abspath(path), path)]
        for absolute, shown in _walk(path, resolver) if os.path.isdir(path) else named:
            found.setdefault(absolute, shown)
    return sorted(found.values())


def is_dropping(path: str) -> bool:
    return os.path.basename(path).startswith(_DROPPINGS) and path.endswith(SUFFIXES)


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
        if folder != top and ".git" in entries:
            ignored = GitIgnore.at_top(folder)
        if ".gitignore" in entries:
            ignored = ignored.reading(folder)
        settings, prefix = resolver.settings_in(folder), os.path.join(shown, "")
        for name, entry in entries.items():
            # Links to folders are not followed: they may loop, or lead out of the project.
            if entry.is_dir(follow_symlinks=False):
                if not settings.excludes(entry.path) and (inside := ignored.entering(entry.path)):
                    pending.append((entry.path, prefix + name, inside))
            elif (
                name.endswith(SUFFIXES)
                and not name.startswith(_DROPPINGS)
                and not settings.excludes(entry.path)
                and not ignored.ignores(entry.path)
            ):
                yield entry.path, prefix + name
