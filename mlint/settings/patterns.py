"""Path patterns, for `exclude` and `per-file-ignores`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from fnmatch import translate

from mlint.base.paths import is_within, lineage, portable


class Patterns:
    """Shell patterns. One with a slash is a path from `base`; one without is a name anywhere."""

    def __init__(self, patterns: Iterable[str], base: str) -> None:
        self._base = base
        self.written = tuple(patterns)
        names: list[str] = []
        paths: list[str] = []
        for pattern in self.written:
            pattern = pattern.replace("\\", "/").rstrip("/")
            if "/" not in pattern:
                names.append(pattern)
            elif os.path.isabs(pattern):
                # A leading slash may also anchor the pattern, as it does in .gitignore.
                paths += [portable(pattern, base), pattern[1:]]
            else:
                pattern = os.path.normpath(pattern).replace(os.sep, "/")
                paths += [pattern, pattern.replace("**/", "")]
        self._names = _any_of(names)
        self._paths = _any_of(paths)

    def match(self, path: str) -> bool:
        """Whether this very file or folder matches. The folders that hold `base` never do."""
        if self._names and self._names.match(os.path.basename(path)):
            return not is_within(self._base, path)
        if self._paths:
            inside = os.path.join(self._base, "")
            if path.startswith(inside):
                return bool(self._paths.match(path[len(inside) :].replace(os.sep, "/")))
            if not is_within(self._base, path):
                return bool(self._paths.match(portable(path, self._base)))
        return False

    def matching(self, path: str) -> str | None:
        """The first pattern that `match` would go by."""
        return next((p for p in self.written if Patterns([p], self._base).match(path)), None)

    def cover(self, path: str) -> bool:
        """Whether the file, or a folder that holds it, matches."""
        return any(map(self.match, lineage(path)))


def _any_of(patterns: list[str]) -> re.Pattern[str] | None:
    return re.compile("|".join(map(translate, patterns))) if patterns else None
