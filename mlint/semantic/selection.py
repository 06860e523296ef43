"""Matches sites. This is all the selecting that there is: with it off, everything matches."""

from __future__ import annotations

from functools import cache, reduce
from operator import or_

from mlint.base.lazy import lazy
from mlint.semantic import symbols
from mlint.semantic.call_cycles import cycles_in
from mlint.semantic.imports import imports_any
from mlint.semantic.memo import lasting_query, memo, remembered
from mlint.semantic.reach import sites_matching
from mlint.semantic.scopes import Scope
from mlint.semantic.suppliers import Unit, far_suppliers, near_suppliers, outline_with
from mlint.syntax.digests import Construct
from mlint.syntax.makers import ALTERED
from mlint.syntax.outline import Class, Function, Outline
from mlint.syntax.sites import (
    AllOf,
    AnyOf,
    Derives,
    Distant,
    Imports,
    Keeps,
    Mark,
    Recurses,
    Site,
    Spells,
    Under,
)


class _Survey:
    """A file as a whole, which rules most sites out at once."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.units: list[Unit] = [outline, *outline.functions]
        self.words: set[str] = set()
        for unit in self.units:
            self.words.update(unit.digest.names, unit.digest.defined)

    @lazy
    def distant(self) -> dict[Unit, int]:
        return {unit: sites_matching(unit) for unit in self.units}

    @lazy
    def any_distant(self) -> int:
        return reduce(or_, self.distant.values())


@remembered
def _survey(outline: Outline, distant_sites: int) -> _Survey:
    """A rule that is imported late may add to those."""
    return _Survey(outline)


def selected(site: Site | None, units: list[Unit]) -> list[Unit]:
    if not site or not units or not memo().selects:
        return units
    file = _survey(outline_with(units[0]), len(Distant.watched))
    words, bits = _signs_of(site)
    has_word = words is None or not words.isdisjoint(file.words)
    return _selected(site, units, file) if has_word or (bits and bits & file.any_distant) else []


@cache
def _signs_of(site: Site) -> tuple[frozenset[str] | None, int]:
    """A file where it matches has one of these words, or one of these distant sites.

    None stands for any file.
    """
    if isinstance(site, Distant):
        return frozenset(), site.bit
    if isinstance(site, Mark) and site.needs_a_word:
        return site.words, 0
    if not isinstance(site, AllOf | AnyOf):
        return None, 0
    (words, bits), (more_words, more_bits) = _signs_of(site.first), _signs_of(site.second)
    if isinstance(site, AllOf):
        return (more_words, more_bits) if words is None else (words, bits)
    if words is None or more_words is None:
        return None, 0
    return words | more_words, bits | more_bits


def _selected(site: Site, units: list[Unit], file: _Survey) -> list[Unit]:
    if isinstance(site, AllOf):
        units = _selected(site.first, units, file)
        return units and _selected(site.second, units, file)
    if isinstance(site, AnyOf):
        taken = set(_selected(site.first, units, file))
        taken.update(_selected(site.second, [unit for unit in units if unit not in taken], file))
        return [unit for unit in units if unit in taken]
    if isinstance(site, Distant):
        is_in_file = bool(site.bit & file.any_distant)
        return [unit for unit in units if site.bit & file.distant[unit]] if is_in_file else []
    if isinstance(site, Mark):
        is_in_file = not site.needs_a_word or not site.words.isdisjoint(file.words)
        return [unit for unit in units if site.is_in(unit.digest)] if is_in_file else []
    if isinstance(site, Imports):
        return units if imports_any(file.outline, site.packages) else []
    if isinstance(site, Recurses):
        recursing = cycles_in(file.outline)
        return [unit for unit in units if unit in recursing] if recursing else []
    if isinstance(site, Derives):
        return _derived(site, [unit for unit in units if isinstance(unit, Function)])
    return [unit for unit in units if _is_in_surroundings(site, unit)]


def is_selected(site: Site, scope: Scope) -> bool:
    """For a rule with several parts, each of which has a site of its own."""
    return bool(selected(site, [scope.outermost.outlined or scope.outline]))


def _is_in_surroundings(site: Site, unit: Unit) -> bool:
    if isinstance(site, Spells):
        text = unit.outline.source_of(unit)[0] if isinstance(unit, Function) else unit.text
        return site.is_in(text, unit.digest)
    if not isinstance(unit, Function):
        return isinstance(site, Keeps) and bool(unit.digest.stored)
    if isinstance(site, Under):
        owner, mark = unit.owner, site.mark
        return mark.is_in(unit.digest) or bool(owner and unit.name in run_by(owner, mark))
    assert isinstance(site, Keeps)
    may_keep = bool(unit.digest.kept) or len(unit.digest.defined) > 1
    return may_keep and _is_made_by(site.words, unit, True)


def _derived(site: Derives, functions: list[Function]) -> list[Unit]:
    owners = {
        owner
        for owner in {function.owner for function in functions}
        if owner and any(type(b) is str and site.is_base(b) for b in symbols.ancestry(owner))
    }
    return [f for f in functions if f.owner in owners or Construct.CLASS in f.digest.constructs]


@lasting_query(start=frozenset())
def run_by(cls: Class, mark: Mark) -> frozenset[str]:
    """The names of the methods that have the mark, and of those that they may lead to."""
    methods: dict[str, list[Function]] = {}
    for ancestor in symbols.ancestry(cls):
        for method in ancestor.methods if isinstance(ancestor, Class) else ():
            methods.setdefault(method.name, []).append(method)
    found = [name for name in methods if any(mark.is_in(each.digest) for each in methods[name])]
    for name in found:
        for method in methods[name]:
            found += (methods.keys() & method.digest.called).difference(found)
    return frozenset(found)


@lasting_query(start=False)
def _is_made_by(makers: frozenset[str], function: Function, is_kept: bool) -> bool:
    """Asks about what it keeps, or else about what it returns."""
    digest = function.digest
    words = digest.kept if is_kept else digest.returned
    if is_kept and len(digest.defined) > 1:
        words = words | digest.returned | {ALTERED + word for word in digest.returned}
    if not words or not words.isdisjoint(makers):
        return bool(words)
    unaltered = frozenset(word[1:] for word in makers if word.startswith(ALTERED))
    wanted = dict.fromkeys(words, makers)
    wanted |= {w[1:]: makers | unaltered for w in words if unaltered and w.startswith(ALTERED)}
    named = (each for each, _, _ in (*near_suppliers(function), *far_suppliers(function)))
    helpers = (each for each in named if isinstance(each, Function) and each.name in wanted)
    return any(_is_made_by(wanted[each.name], each, False) for each in helpers)
