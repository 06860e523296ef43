"""Trees that are kept for a while, since the next files are likely to need them."""

from __future__ import annotations

from mlint.semantic.scopes import Scope
from mlint.syntax.outline import Function, Outline

_MAX_CHARACTERS_WITH_SYNTAX = 1_500_000  # CPython's tree takes about thirty times its text.


class _WithSyntax:
    """The outlines that were read last, which still have CPython's tree."""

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


with_syntax = _WithSyntax()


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
