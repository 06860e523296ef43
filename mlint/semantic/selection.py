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
from mlint.syntax.outline import Class, Function
from mlint.syntax.sites import (
    AllOf,
    AnyOf,
    Beside,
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


class Survey:
    """Some units of one file. Taken as a whole, they rule most sites out at once."""

    def __init__(self, units: list[Unit]) -> None:
        self.units = units
        self.signs: set[object] = set()
        for unit in units:
            self.signs.update(unit.digest.names, unit.digest.defined, unit.digest.constructs)

    @lazy
    def distant(self) -> dict[Unit, int]:
        return {unit: sites_matching(unit) for unit in self.units}

    @lazy
    def any_distant(self) -> int:
        return reduce(or_, self.distant.values())

    def selected(self, site: Site | None) -> list[Unit]:
        if not site or not memo().selects:
            return self.units
        signs, bits = _signs_of(site)
        has_sign = signs is None or not signs.isdisjoint(self.signs)
        may_match = has_sign or (bits and bits & self.any_distant)
        return _selected(site, self.units, self) if may_match else []


def is_selected(site: Site, scope: Scope) -> bool:
    """For a rule with several parts, each of which has a site of its own."""
    return matches(site, scope.outermost.outlined or scope.outline)


@remembered
def matches(site: Site, unit: Unit) -> bool:
    return bool(Survey([unit]).selected(site))


@cache
def _signs_of(site: Site) -> tuple[frozenset[object] | None, int]:
    """A file where it matches has one of these signs, or one of these distant sites.

    None stands for any file.
    """
    if isinstance(site, Distant):
        return frozenset(), site.bit
    if isinstance(site, Mark) and site.signs:
        return site.signs, 0
    if not isinstance(site, AllOf | AnyOf):
        return None, 0
    (signs, bits), (more_signs, more_bits) = _signs_of(site.first), _signs_of(site.second)
    if isinstance(site, AllOf):
        return (more_signs, more_bits) if signs is None else (signs, bits)
    if signs is None or more_signs is None:
        return None, 0
    return signs | more_signs, bits | more_bits


def _selected(site: Site, units: list[Unit], file: Survey) -> list[Unit]:
    if type(site) is AllOf:
        units = _selected(site.first, units, file)
        return units and _selected(site.second, units, file)
    if type(site) is AnyOf:
        first = _selected(site.first, units, file)
        if not first:
            return _selected(site.second, units, file)
        taken = set(first)
        taken.update(_selected(site.second, [unit for unit in units if unit not in taken], file))
        return [unit for unit in units if unit in taken]
    if isinstance(site, Distant):
        is_in_file = bool(site.bit & file.any_distant)
        return [unit for unit in units if site.bit & file.distant[unit]] if is_in_file else []
    if isinstance(site, Mark):
        is_in_file = not site.signs or not site.signs.isdisjoint(file.signs)
        return [unit for unit in units if site.is_in(unit.digest)] if is_in_file else []
    outline = outline_with(file.units[0])
    if type(site) is Recurses:
        recursing = cycles_in(outline)
        return [unit for unit in units if unit in recursing] if recursing else []
    if isinstance(site, Imports):
        return units if imports_any(outline, site.packages) else []
    if isinstance(site, Derives):
        return _derived(site, [unit for unit in units if isinstance(unit, Function)])
    return [unit for unit in units if _is_in_surroundings(site, unit)]


def _is_in_surroundings(site: Site, unit: Unit) -> bool:
    if isinstance(site, Spells):
        text = unit.outline.source_of(unit)[0] if isinstance(unit, Function) else unit.text
        return site.is_in(text, unit.digest)
    if not isinstance(unit, Function):
        return isinstance(site, Keeps) and bool(unit.digest.stored)
    if isinstance(site, Under | Beside):
        names = run_by(unit.owner, site.mark) if unit.owner else frozenset()
        is_in_class = unit.name in names if isinstance(site, Under) else bool(names)
        return is_in_class or site.mark.is_in(unit.digest)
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
