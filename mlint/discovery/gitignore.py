"""What git ignores in a folder. As in git, a walk asks about each step of a path in turn."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from mlint.base.paths import is_within, lineage
from mlint.discovery.repository import Repository, git_file
from mlint.discovery.wildcards import compile_wildcards

_WITHOUT_TRAILING_SPACES = re.compile(rb"(?: *(?:\\.?|[^ \\]))*", re.DOTALL)


class _Pattern(NamedTuple):
    wildcards: re.Pattern[bytes]
    is_path: bool
    """Or else it is a name, at any depth."""
    folders_only: bool
    takes_back: bool


@dataclass(frozen=True)
class GitIgnore:
    repository: Repository
    files: tuple[tuple[str, tuple[_Pattern, ...]], ...] = ()
    """The folder of each file, and its patterns. In both, the first that matches decides."""
    in_ignored_folder: bool = False

    @classmethod
    def at_top(cls, top: str) -> GitIgnore:
        """A repository starts afresh, whatever lies around it."""
        repository = Repository(top)
        return cls(repository)._adding(top, repository.exclude_file)

    @classmethod
    def above(cls, root: str) -> GitIgnore:
        """What the folders above `root` ignore, up to the repository or the working directory."""
        folders = lineage(root)
        repositories = (each for each in folders if os.path.exists(os.path.join(each, ".git")))
        top = next(repositories, os.getcwd())
        if not is_within(root, top):
            return cls(Repository(root))
        found = cls.at_top(top)
        for folder in reversed(folders[: folders.index(top)]):
            found = found.reading(os.path.dirname(folder))
            if found._matches(folder, is_folder=True):
                # Someone who names an ignored folder wants it checked.
                return cls(found.repository)
        return found

    def reading(self, folder: str) -> GitIgnore:
        """These rules, and those of a folder's own .gitignore."""
        path = os.path.join(folder, ".gitignore")
        return self if os.path.islink(path) else self._adding(folder, path)

    def entering(self, folder: str) -> GitIgnore | None:
        """The rules inside a folder, or None if git ignores all that is in it."""
        if not self._matches(folder, is_folder=True):
            return self
        is_needed = folder in self.repository.force_added
        return replace(self, in_ignored_folder=True) if is_needed else None

    def ignores(self, file: str) -> bool:
        return self._matches(file, is_folder=False) and file not in self.repository.force_added

    def _adding(self, folder: str, path: str) -> GitIgnore:
        patterns = tuple(_patterns(git_file(path)))[::-1]
        added = (os.path.join(folder, ""), patterns)
        return replace(self, files=(added, *self.files)) if patterns else self

    def _matches(self, path: str, *, is_folder: bool) -> bool:
        for folder, patterns in () if self.in_ignored_folder else self.files:
            relative = os.fsencode(path[len(folder) :].replace(os.sep, "/"))
            name = relative.rpartition(b"/")[2]
            for wildcards, is_path, folders_only, takes_back in patterns:
                if (is_folder or not folders_only) and wildcards.fullmatch(
                    relative if is_path else name
                ):
                    return not takes_back
        return self.in_ignored_folder


def _patterns(content: bytes) -> Iterator[_Pattern]:
    for line in content.removeprefix(codecs.BOM_UTF8).split(b"\n"):
        kept = _WITHOUT_TRAILING_SPACES.match(line.removesuffix(b"\r"))
        if kept and kept[0] and not line.startswith(b"#"):
            pattern = kept[0].removeprefix(b"!").removesuffix(b"/")
            wildcards = compile_wildcards(pattern.removeprefix(b"/"))
            yield _Pattern(wildcards, b"/" in pattern, kept[0].endswith(b"/"), line[:1] == b"!")
