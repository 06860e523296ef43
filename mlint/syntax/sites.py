"""Where a rule applies, as data. `a & b` needs both, and `a | b` either.

A site only saves time, so it must be generous: it may take a definition that has no finding, but
never leave out one that has. Names are given in full or by their last word.

The marks come first, and then the sites that look around. Those follow at most two imports from
file to file (`MAX_CROSSINGS`), as the value model does.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar

from mlint.base.words import words_of
from mlint.syntax.digests import Construct, Digest
from mlint.syntax.makers import ALTERED


class Site:
    """A test of one definition. `mlint.semantic.selection` matches it."""

    def __and__(self, other: Site) -> Site:
        return AllOf(self, other)

    def __or__(self, other: Site) -> Site:
        return AnyOf(self, other)


@dataclass(frozen=True, eq=False)
class AllOf(Site):
    """`first & second`. The second is tried only where the first holds: put the cheap one first."""

    first: Site
    second: Site


@dataclass(frozen=True, eq=False)
class AnyOf(Site):
    """`first | second`."""

    first: Site
    second: Site


class Mark(Site):
    """A site that the definition's own digest settles."""

    def __init__(self, *names: str | Iterable[str]) -> None:
        given = (name for each in names for name in ([each] if isinstance(each, str) else each))
        self.words = frozenset(name.rpartition(".")[2] for name in given)
        # If there are any, no code has it without one of these words or constructs.
        self.signs: frozenset[object] = self.words

    def is_in(self, digest: Digest) -> bool:
        raise NotImplementedError

    def _meets(self, words: frozenset[str]) -> bool:
        return not self.words.isdisjoint(words) if self.words else bool(words)


class Uses(Mark):
    """It has a variable, an attribute or a keyword of one of these names."""

    def is_in(self, digest: Digest) -> bool:
        return self._meets(digest.names)


class Mentions(Mark):
    """It has a name with such a word in it, as `val_loader` has `val`."""

    def __init__(self, word: re.Pattern[str], but_not: str = "") -> None:
        super().__init__()
        self._word, self._seen = word, {but_not}
        self._matching: set[str] = set()

    def is_in(self, digest: Digest) -> bool:
        if new := digest.names - self._seen:
            self._seen |= new
            likely = (name for name in new if self._word.search(name.lower()))
            self._matching.update(n for n in likely if any(map(self._word.fullmatch, words_of(n))))
        return not self._matching.isdisjoint(digest.names)


class Calls(Mark):
    """It calls one of these, with at least so many positional arguments."""

    def __init__(self, *names: str | Iterable[str], arguments: int = 0) -> None:
        super().__init__(*names)
        self.arguments = arguments

    def is_in(self, digest: Digest) -> bool:
        words = self.words.intersection(digest.called)
        return bool(words) and max(map(digest.called.__getitem__, words)) >= self.arguments


class Discards(Mark):
    """It calls one of these as a statement. With no names, anything."""

    def is_in(self, digest: Digest) -> bool:
        return self._meets(digest.discarded)


class Sets(Mark):
    """It assigns to an attribute of one of these names. With no names, to any."""

    def is_in(self, digest: Digest) -> bool:
        return self._meets(digest.stored)


class Mutates(Mark):
    """It has `a += b` or `a[i] = b`, a call such as `add_`, or one of these names."""

    def __init__(self, *names: str | Iterable[str]) -> None:
        super().__init__(*names)
        self.signs = frozenset()

    def is_in(self, digest: Digest) -> bool:
        return (
            Construct.IN_PLACE_WRITE in digest.constructs
            or not self.words.isdisjoint(digest.names)
            or any(word[-1:] == "_" and word[-2:] != "__" for word in digest.called)
        )


class Defines(Mark):
    """It is, or holds, a function of one of these names."""

    def is_in(self, digest: Digest) -> bool:
        return self._meets(digest.defined)


class Has(Mark):
    """It holds one of these constructs."""

    def __init__(self, *constructs: Construct) -> None:
        super().__init__()
        self.signs = frozenset(constructs)

    def is_in(self, digest: Digest) -> bool:
        return not self.signs.isdisjoint(digest.constructs)


class DefinesClass(Has):
    """It holds a class statement. For plugins."""

    def __init__(self) -> None:
        super().__init__(Construct.CLASS)


class Spells(Site):
    """One of these words is anywhere in its text, comments and strings included. For plugins."""

    def __init__(self, words: frozenset[str]) -> None:
        self.words = words

    def is_in(self, text: str, digest: Digest) -> bool:
        return not self.words.isdisjoint(digest.names.union(re.findall(r"\w+", text)))


class Imports(Site):
    """Its file imports one of these packages anywhere, or has a name that is spelled like one."""

    def __init__(self, packages: frozenset[str]) -> None:
        self.packages = packages


class Recurses(Site):
    """It may come back to itself, through the functions of its file."""


@dataclass(frozen=True, eq=False)
class Derives(Site):
    """It is a method of a class with such an outside base, or holds a class."""

    is_base: Callable[[str], bool]


@dataclass(frozen=True, eq=False)
class Under(Site):
    """The mark is in it, or in a method of its class that may lead to a call of it."""

    mark: Mark


@dataclass(frozen=True, eq=False)
class Beside(Site):
    """The mark is in it, or in a method of its class."""

    mark: Mark


class Distant(Site):
    """The mark is in it, or in code that it leads to. Each kind follows other links."""

    # Every one that has been made, so that one search serves them all.
    watched: ClassVar[list[Distant]] = []

    def __init__(self, mark: Site) -> None:
        self.mark = mark
        self.bit = 1 << len(self.watched)
        self.watched.append(self)


class Reaches(Distant):
    """The mark is in it, or in the project's code that it may call or get a value from.

    That takes in the functions, classes and globals that it names, what is put in the attributes
    that it reads, and its callers in its own file.
    """


class Runs(Distant):
    """As `Reaches`, but it takes no other class and no caller."""


class RunsFreely(Runs):
    """As `Runs`, but it takes no method either."""


class Receives(Distant):
    """The mark is in it, or in code that may hand it a value.

    Unlike `Reaches`, it takes only functions that return something, only those members of a class
    that it names, and no caller.
    """


class ReceivesAlone(Receives):
    """As `Receives`, but not by way of an attribute of `self`: what `infer` sees with ALONE."""


class Invokes(Distant):
    """The mark is in it, or in a function, method or constructor that it names itself."""


class Refers(Mark):
    """It names one of these outside things, which are given in full. Only at a distance.

    Unlike `Uses`, it resolves the name: `self.dropout` is not `torch.nn.functional.dropout`.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self.names = frozenset(names)
        super().__init__(self.names)


class Keeps(Site):
    """It puts what one of these makes in an attribute, though a helper may do the making.

    A container that is written out counts as made by `list`. With `altered`, what it puts there
    is computed from that.
    """

    def __init__(self, names: Iterable[str], altered: bool = False) -> None:
        self.words = frozenset(ALTERED * altered + word for word in Mark(names).words)
