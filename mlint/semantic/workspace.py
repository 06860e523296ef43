"""The only place where the analysis touches the disk."""

from __future__ import annotations

from functools import lru_cache

from mlint.base.errors import Unanalysable
from mlint.base.stamps import stamp
from mlint.sources.script import Script
from mlint.sources.source import Refused
from mlint.syntax.outline import Outline
from mlint.syntax.outlining import lenient_outline_of

_MAX_IMPORTED_BYTES = 4_000_000
_OUTLINES_KEPT = 400


class Workspace:
    """Remembers the files that imports lead to. Make a new one when they may have changed."""

    def __init__(self) -> None:
        self.stamp = lru_cache(maxsize=None)(stamp)
        self.outline = lru_cache(maxsize=_OUTLINES_KEPT)(_read)


def _read(path: str) -> Outline | None:
    """A file that cannot be read defines nothing here; linting it says what is wrong with it."""
    try:
        with open(path, "rb") as file:
            content = file.read(_MAX_IMPORTED_BYTES + 1)
        is_small = len(content) <= _MAX_IMPORTED_BYTES
        return _outline_of(path, content) if is_small else None
    except (OSError, ValueError, Refused, SyntaxError, Unanalysable):
        return None


@lru_cache(maxsize=_OUTLINES_KEPT)
def _outline_of(path: str, content: bytes) -> Outline:
    """This outlives a workspace, so that the language server reads only what has changed."""
    outline = lenient_outline_of(path, Script(path, content).text)
    outline.forget_indexes()
    return outline
