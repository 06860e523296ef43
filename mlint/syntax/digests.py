"""What a definition names and does, as sets of words. Comments and strings leave no trace here.

Sites are matched against digests, and the analysis uses them as an index of what to parse.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain, filterfalse
from typing import Any

from mlint.syntax.makers import ALTERED
from mlint.syntax.spellings import Dotted, Import

NO_WORDS: frozenset[Any] = frozenset()
GIVEN: Dotted = ("",)  # in a slice that rests on a parameter


class Construct(Enum):
    LOOP = auto()  # or a comprehension
    REPETITION = auto()  # [f()] * n
    JOINED_CONTEXTS = auto()  # with a and b:
    IN_PLACE_WRITE = auto()  # a += b, a[i] = b, or f(out=a)
    INNER_FUNCTION = auto()  # or a lambda
    INNER_RECURSION = auto()  # An inner function names itself, or another one.
    CLASS = auto()
    LITERAL_FOR_VARIABLE = auto()  # `f(x, 0.5)` or `self.f(True)`, with f no global
    CALLED_RESULT = auto()  # f(a)(b), also by way of a variable
    DISCARDED_APPLICATION = auto()  # `self.f(x)` or `f(x)` as a statement, with f no global
    RESULT = auto()  # return or yield
    DISPLACED_SIZE = auto()  # x.view(b, c, n), after `b, n, c = x.shape` or a transposition
    SINGLE_OUTPUT = auto()  # a literal 1 that may become a layer's number of outputs

    __hash__ = object.__hash__  # Enum's own is written in Python.


@dataclass(eq=False, slots=True)
class Digest:
    """Most of its fields are empty, and then shared."""

    names: frozenset[str]  # variables, attributes and keywords
    paths: Collection[Dotted]  # each whole `a.b.c`; `a().b` counts as `a.b`, `a[0].b` as `.b`
    called: dict[str, int]  # last word: most positional arguments
    constructs: frozenset[Construct] = NO_WORDS
    discarded: frozenset[str] = NO_WORDS  # called as a statement
    stored: frozenset[str] = NO_WORDS  # attributes that are assigned
    kept: frozenset[str] = NO_WORDS  # what makes their values: see `Makers.of`
    returned: frozenset[str] = NO_WORDS  # and the values that it returns
    defined: frozenset[str] = NO_WORDS  # functions: itself, and those inside it
    shared: frozenset[str] = NO_WORDS  # declared `global`
    unread: Collection[Dotted] = ()  # paths that are only assigned, or tested against
    declared: Collection[Dotted] = ()  # in the annotations of its parameters
    loose: tuple[str, ...] = ()  # names that are in no path: keywords, and those behind aliases
    imports: Sequence[tuple[str, Import]] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)  # `new = a.old`, `import old as new`
    slices: Mapping[str, Collection[Dotted]] = field(default_factory=dict)  # see `slices_of`

    @property
    def read_paths(self) -> Collection[Dotted]:
        unread = self.unread
        return [*filterfalse(unread.__contains__, self.paths)] if unread else self.paths

    def undo_aliases(self, of_file: dict[str, str]) -> None:
        """Whatever is done under an alias is done under the real name too."""
        if not self.aliases and self.names.isdisjoint(of_file):
            return
        aliases, real = {**of_file, **self.aliases}, []
        for alias in aliases.keys() & self.names:
            word, seen = alias, {alias}
            while (word := aliases.get(word, word)) not in seen:
                seen.add(word)
                real.append((alias, word))
        if unnamed := {word for _, word in real} - self.names:
            self.names |= unnamed
            self.loose += tuple(unnamed)
        for alias, word in real:
            if alias in self.called:
                self.called[word] = max(self.called[alias], self.called.get(word, 0))
                self.discarded = _with_real(self.discarded, alias, word)
                self.kept = _with_real(self.kept, alias, word)
                self.returned = _with_real(self.returned, alias, word)

    def of_slice(self, key: str) -> Digest:
        """The part of it that one of its `slices` rests on."""
        paths = self.slices[key]
        names = frozenset(chain(self.loose, *paths))
        called = {word: self.called[word] for word in names.intersection(self.called)}
        constructs = self.constructs
        if Construct.INNER_FUNCTION not in constructs:
            constructs &= {Construct.SINGLE_OUTPUT}
        piece = Digest(names, paths, called, constructs, unread=self.unread, aliases=self.aliases)
        piece.imports, piece.declared = self.imports, self.declared if GIVEN in paths else ()
        return piece


def joined(digests: Sequence[Digest]) -> Digest:
    """Of the statements of one top level."""
    called: dict[str, int] = {}
    for word, count in (pair for each in digests for pair in each.called.items()):
        called[word] = max(count, called.get(word, 0))

    def union(name: str) -> frozenset[Any]:
        return NO_WORDS.union(*(getattr(each, name) for each in digests))

    aliases = {alias: word for each in digests for alias, word in each.aliases.items()}
    whole = Digest(union("names"), union("paths"), called, union("constructs"), aliases=aliases)
    whole.discarded, whole.stored = union("discarded"), union("stored")
    return whole


def _with_real(words: frozenset[str], alias: str, word: str) -> frozenset[str]:
    real = [mark + word for mark in ("", ALTERED) if mark + alias in words]
    return words.union(real) if real else words
