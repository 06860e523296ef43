"""The .gitignore files that bear on a folder."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mlint.base.paths import is_within, lineage

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


@dataclass(frozen=True)
class GitIgnore:
    specs: tuple[tuple[str, GitIgnoreSpec], ...] = ()
    """Each with its folder, innermost first."""

    @classmethod
    def above(cls, root: str) -> GitIgnore:
        """What the folders above `root` ignore, up to the repository or the working directory."""
        folders = lineage(root)
        repositories = (each for each in folders if os.path.exists(os.path.join(each, ".git")))
        top = next(repositories, os.getcwd())
        found = cls().reading(top, os.path.join(".git", "info", "exclude"))
        for folder in reversed(folders[1:]):
            if is_within(folder, top):
                found = found.reading(folder)
        # Someone who names an ignored folder wants it checked.
        return cls() if not is_within(root, top) or found.ignores(root, is_folder=True) else found

    def reading(self, folder: str, name: str = ".gitignore") -> GitIgnore:
        """These rules, and those of one more file."""
        path = os.path.join(folder, name)
        if not os.path.isfile(path):
            return self
        try:
            with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
                lines = file.read().split("\n")
        except OSError:
            return self
        return GitIgnore(((os.path.join(folder, ""), _compile(lines)), *self.specs))

    def ignores(self, path: str, *, is_folder: bool) -> bool:
        for folder, spec in self.specs:
            if path.startswith(folder):
                relative = path[len(folder) :] + ("/" if is_folder else "")
                verdict = spec.check_file(relative).include
                if verdict is not None:
                    return verdict
        return False


def _compile(lines: list[str]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):
            return False
        return True

    try:
        return GitIgnoreSpec.from_lines(lines)
    except (ValueError, re.error):
        # git passes over a malformed pattern.
        return GitIgnoreSpec.from_lines(filter(is_valid, lines))
