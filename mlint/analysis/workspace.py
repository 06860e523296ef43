"""The only place where the analysis touches the disk."""

from __future__ import annotations

import os
import tokenize
from functools import lru_cache

from mlint.analysis.outline import Outline
from mlint.analysis.outlining import outline_of
from mlint.analysis.syntax import Unanalysable
from mlint.stamps import stamp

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
        if os.path.getsize(path) > _MAX_IMPORTED_BYTES:
            return None
        with tokenize.open(path) as file:
            return _outline_of(path, file.read())
    except (OSError, SyntaxError, ValueError, LookupError, Unanalysable):
        return None


@lru_cache(maxsize=_OUTLINES_KEPT)
def _outline_of(path: str, text: str) -> Outline:
    """This outlives a workspace, so that the language server parses only what has changed."""
    outline = outline_of(path, text)
    outline.forget_syntax()
    return outline
