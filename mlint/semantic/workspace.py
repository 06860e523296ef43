"""The only place where the analysis touches the disk."""

from __future__ import annotations

import re
import time
from contextlib import suppress
from functools import lru_cache

from mlint.base.errors import Unanalysable
from mlint.base.stamps import has_settled, is_of_file, stamp
from mlint.semantic.scopes import Scope
from mlint.semantic.solver import Solver
from mlint.sources.script import Script
from mlint.sources.source import Refused
from mlint.syntax.outline import Function, Outline
from mlint.syntax.outlining import lenient_outline_of, outline_of

_MAX_IMPORTED_BYTES = 4_000_000
_MAX_KEPT_CHARACTERS = 22_000_000  # Outlines and answers take about ten times their text.
_MAX_WASTED_CHARACTERS = 2_000_000
_MAX_DRAFTED_NODES = 70_000  # Each takes about 600 bytes, with its share of the flow graph.
_MAX_CHARACTERS_WITH_SYNTAX = 1_500_000  # CPython's tree takes about thirty times its text.
_RECENT_OUTLINES = 200


class _WithSyntax:
    """The outlines that were read last. Those are likely to be drafted from, or checked, soon."""

    def __init__(self) -> None:
        self._sizes: dict[Outline, int] = {}
        self._size = 0

    def add(self, outline: Outline) -> None:
        self._size += len(outline.text)
        while self._sizes and self._size > _MAX_CHARACTERS_WITH_SYNTAX:
            self.drop(next(iter(self._sizes)))
        self._sizes[outline] = len(outline.text)

    def drop(self, outline: Outline) -> None:
        self._size -= self._sizes.pop(outline, 0)
        outline.forget_indexes()


_with_syntax = _WithSyntax()


class Drafts:
    """Those that were used last."""

    def __init__(self) -> None:
        self._scopes: dict[Function | Outline, Scope] = {}
        self._nodes = 0

    def take(self, definition: Function | Outline) -> Scope | None:
        if scope := self._scopes.pop(definition, None):
            self._scopes[definition] = scope
        return scope

    def keep(self, definition: Function | Outline, scope: Scope) -> None:
        self._scopes[definition] = scope
        self._nodes += len(scope.links.steps)

    def trim(self, nodes: int) -> None:
        """Only between files."""
        while self._nodes > nodes:
            oldest = self._scopes.pop(next(iter(self._scopes)))
            self._nodes -= len(oldest.links.steps)
            oldest.take_apart()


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


class Workspace:
    """Serves the checks of one run. Call `refresh` when files may have changed."""

    def __init__(self, tracks_paths: bool = True) -> None:
        self._index = Index(tracks_paths)
        self._unsaved: list[str] = []  # the path whose text the last check has replaced

    @property
    def size(self) -> int:
        """In characters of outlined text."""
        return self._index.size

    def refresh(self, tracks_paths: bool) -> None:
        if tracks_paths and self._index.tracks_paths:
            self._index.refresh()
        else:
            self._start_afresh(tracks_paths)

    def open(self, path: str, text: str) -> tuple[Outline, Index]:
        """For checking `text` as the file at `path`. Raises its syntax error."""
        if self.size > _MAX_KEPT_CHARACTERS or self._index.waste > _MAX_WASTED_CHARACTERS:
            self._start_afresh(self._index.tracks_paths)
        index = self._index
        index.forget_paths(self._unsaved)
        self._unsaved = []
        index.drafts.trim(_MAX_DRAFTED_NODES)
        is_importable = path.endswith(".py")
        saved = index.read(path) if is_importable else None
        index.take_dependencies()
        if saved and saved.text == text:
            return saved, index
        outline = outline_of(path, text)
        # What other files have made of the saved text does not hold for this one, and in reverse.
        if is_importable and index.tracks_paths:
            self._unsaved = [path]
            index.forget_paths(self._unsaved)
        elif is_importable:
            index = Index(tracks_paths=False)
        index.keep(path, outline)
        return outline, index

    def _start_afresh(self, tracks_paths: bool) -> None:
        self._index.drafts.trim(0)
        self._index, self._unsaved = Index(tracks_paths), []

    def close(self, outline: Outline) -> None:
        """After its check."""
        _with_syntax.drop(outline)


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
    """This outlives a workspace, so that the language server reads only what has changed."""
    outline = lenient_outline_of(path, Script(path, content).text)
    if outline.syntax:
        _with_syntax.add(outline)
    return outline
