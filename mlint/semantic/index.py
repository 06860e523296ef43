"""The only place where the analysis touches the disk."""

from __future__ import annotations

import re
import time
from contextlib import suppress
from functools import lru_cache

from mlint.base.errors import Unanalysable
from mlint.base.stamps import has_settled, is_of_file, stamp
from mlint.semantic.recent import Drafts, with_syntax
from mlint.semantic.solver import Solver
from mlint.sources.script import Script
from mlint.sources.source import Refused
from mlint.syntax.outline import Outline
from mlint.syntax.outlining import lenient_outline_of

_MAX_IMPORTED_BYTES = 4_000_000
_RECENT_OUTLINES = 200


class Index(Solver):
    """The outlines that imports lead to, and the answers that rest on those alone.

    With `tracks_paths`, each answer knows the paths that were looked at for it. So the cache can
    watch them, and the answer can be kept for as long as they stay the same.
    """

    def __init__(self, tracks_paths: bool = True) -> None:
        super().__init__(keeps_reads=True)
        self.tracks_paths = tracks_paths
        self.size = 0  # in characters of outlined text
        self.waste = 0  # the part of that which has been replaced
        self.drafts = Drafts()
        self._outlines: dict[str, Outline | None] = {}
        self._stamps: list[tuple[str, str]] = []
        self._places: dict[str, int] = {}  # in that list, which is also the bit of the path
        self._unsettled: set[str] = set()  # An edit might not change their stamps.

    def stamp(self, path: str) -> str:
        place = self._places.setdefault(path, len(self._stamps))
        if place == len(self._stamps):
            self._stamps.append(self._stamped(path))
        if self.tracks_paths:
            self.note(1 << place)
        return self._stamps[place][1]

    def read(self, path: str) -> Outline | None:
        exists = self.stamp(path)
        if path not in self._outlines:
            self.keep(path, _read(path) if exists else None)
        return self._outlines[path]

    def keep(self, path: str, outline: Outline | None) -> None:
        self._outlines[path] = outline
        self.size += len(outline.text) if outline else 0

    def take_dependencies(self) -> dict[str, str]:
        """The paths behind all that was asked since the last time, with their stamps."""
        bits, self.all_reads = f"{self.all_reads:b}"[::-1], 0
        return dict(self._stamps[bit.start()] for bit in re.finditer("1", bits))

    def refresh(self) -> None:
        """Forget what rests on a path that may have changed."""
        doubtful, self._unsettled = self._unsettled, set()
        changed = [path for path, mark in self._stamps if path in doubtful or stamp(path) != mark]
        for path in changed:
            self._stamps[self._places[path]] = self._stamped(path)
        self.forget_paths(changed)

    def forget_paths(self, paths: list[str]) -> None:
        for outline in filter(None, [self._outlines.pop(path, None) for path in paths]):
            self.waste += len(outline.text)
        if paths:
            self.forget(sum(1 << self._places[path] for path in paths))

    def _stamped(self, path: str) -> tuple[str, str]:
        mark = stamp(path)
        if is_of_file(mark) and not has_settled(mark, time.time()):
            self._unsettled.add(path)
        return path, mark


def _read(path: str) -> Outline | None:
    """A file that cannot be read defines nothing here; linting it says what is wrong with it."""
    with (
        suppress(OSError, ValueError, Refused, SyntaxError, Unanalysable),
        open(path, "rb") as file,
    ):
        content = file.read(_MAX_IMPORTED_BYTES + 1)
        return _outline_of(path, content) if len(content) <= _MAX_IMPORTED_BYTES else None
    return None


@lru_cache(maxsize=_RECENT_OUTLINES)
def _outline_of(path: str, content: bytes) -> Outline:
    """This outlives an index, so that a file that comes back unchanged is not parsed again."""
    outline = lenient_outline_of(path, Script(path, content).text)
    if outline.syntax:
        with_syntax.add(outline)
    return outline
