"""What a git repository knows beyond its .gitignore files."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cached_property

from mlint.base.paths import lineage

# Set in a hook, these would lead git to that hook's repository from any other.
_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
_SECONDS_FOR_GIT = 30


class Repository:
    def __init__(self, top: str) -> None:
        self.top = top

    @property
    def exclude_file(self) -> str:
        """In a submodule or a linked work tree, `.git` is a file that points elsewhere."""
        folder = os.path.join(self.top, ".git")
        folder = os.path.join(self.top, _line_of(folder).removeprefix("gitdir: ") or ".git")
        return os.path.join(folder, _line_of(os.path.join(folder, "commondir")), "info", "exclude")

    @cached_property
    def force_added(self) -> frozenset[str]:
        """What git tracks although a pattern ignores it, and the folders that lead there."""
        if not os.path.exists(os.path.join(self.top, ".git")):
            return frozenset()
        import subprocess

        # A repository's own config could name a program to run as its monitor.
        command = ["git", "-C", self.top, "-c", "core.fsmonitor=", "ls-files", "-z"]
        try:
            listing = subprocess.run(
                [*command, "--cached", "--ignored", "--exclude-standard"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env={key: value for key, value in os.environ.items() if key not in _LOCATIONS},
                timeout=_SECONDS_FOR_GIT,
            ).stdout
        except (OSError, subprocess.TimeoutExpired):
            return frozenset()  # Without git, the patterns alone decide.
        names = map(os.fsdecode, listing.split(b"\0")[:-1])
        paths = (os.path.normpath(os.path.join(self.top, name)) for name in names)
        return frozenset(step for path in paths for step in lineage(path))


def git_file(path: str) -> bytes:
    """What cannot be read says nothing, to git or to mlint."""
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return file.read()
    return b""


def _line_of(path: str) -> str:
    return os.fsdecode(git_file(path)).strip()
