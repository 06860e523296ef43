"""The only place where the analysis touches the disk."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache

from mlint.base.errors import Unanalysable
from mlint.base.stamps import stamp
from mlint.semantic.scopes import Scope
from mlint.semantic.solver import Solver
from mlint.sources.script import Script
from mlint.sources.source import Refused
from mlint.syntax.outline import Function, Outline
from mlint.syntax.outlining import lenient_outline_of, outline_of

_MAX_IMPORTED_BYTES = 4_000_000
_MAX_KEPT_CHARACTERS = 22_000_000  # Outlines and answers take about ten times their text.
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

    Each answer knows the paths that were looked at for it, so that the cache can watch them.
    """

    def __init__(self, is_for_cache: bool = True) -> None:
        super().__init__(keeps_reads=True)
        self.is_for_cache = is_for_cache  # If not, no one asks for those paths.
        self.size = 0  # in characters of outlined text
        self.drafts = Drafts()
        self._outlines: dict[str, Outline | None] = {}
        self._stamps: list[tuple[str, str]] = []
        self._places: dict[str, int] = {}  # in that list, which is also the bit of the path

    def stamp(self, path: str) -> str:
        place = self._places.setdefault(path, len(self._stamps))
        if place == len(self._stamps):
            self._stamps.append((path, stamp(path)))
        if self.is_for_cache:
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


class Workspace:
    """Serves the checks of one run. Make a new one when files may have changed."""

    def __init__(self, is_for_cache: bool = True) -> None:
        self._index = Index(is_for_cache)

    @property
    def size(self) -> int:
        """In characters of outlined text."""
        return self._index.size

    def open(self, path: str, text: str) -> tuple[Outline, Index]:
        """For checking `text` as the file at `path`. Raises its syntax error."""
        if self._index.size > _MAX_KEPT_CHARACTERS:
            self._index.drafts.trim(0)
            self._index = Index(self._index.is_for_cache)
        index = self._index
        index.drafts.trim(_MAX_DRAFTED_NODES)
        saved = index.read(path) if path.endswith(".py") else None
        index.take_dependencies()
        if saved and saved.text == text:
            return saved, index
        # Where other files can import it, what they make of this text is of no use later.
        index = Index(index.is_for_cache) if path.endswith(".py") else index
        index.keep(path, outline := outline_of(path, text))
        return outline, index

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
