"""What one check leaves for the next."""

from __future__ import annotations

from mlint.semantic.index import Index
from mlint.semantic.recent import with_syntax
from mlint.syntax.outline import Outline
from mlint.syntax.outlining import outline_of

_MAX_KEPT_CHARACTERS = 22_000_000  # Outlines and answers take about ten times their text.
_MAX_WASTED_CHARACTERS = 2_000_000  # The answers about a text stay when it is replaced.
_MAX_DRAFTED_NODES = 70_000  # Each takes about 600 bytes, with its share of the flow graph.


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
        with_syntax.drop(outline)
