"""Matches sites. This is all the selecting that there is: with it off, everything matches."""

from __future__ import annotations

from mlint.semantic import symbols
from mlint.semantic.call_cycles import cycle_mates
from mlint.semantic.imports import imports_any
from mlint.semantic.memo import lasting_query, memo, query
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
    Site,
    Spells,
    Under,
)


def selected(site: Site | None, units: list[Unit]) -> list[Unit]:
    if not site or not units or not memo().selects:
        return units
    if isinstance(site, Mark):
        return [unit for unit in units if site.is_in(unit.digest)]
    if isinstance(site, Distant):
        bit, matching = site.bit, _distant_sites(outline_with(units[0]))
        return [unit for unit in units if bit & matching[unit]]
    if isinstance(site, Imports):
        return units if imports_any(outline_with(units[0]), site.packages) else []
    if isinstance(site, AllOf):
        return selected(site.second, selected(site.first, units))
    if isinstance(site, AnyOf):
        taken = set(selected(site.first, units))
        taken.update(selected(site.second, [unit for unit in units if unit not in taken]))
        return [unit for unit in units if unit in taken]
    return [unit for unit in units if _is_in_surroundings(site, unit)]


def is_selected(site: Site, scope: Scope) -> bool:
    """For a rule with several parts, each of which has a site of its own."""
    return bool(selected(site, [scope.outermost.outlined or scope.outline]))


@query()
def _distant_sites(outline: Outline) -> dict[Unit, int]:
    units: list[Unit] = [outline, *outline.functions]
    return {unit: sites_matching(unit) for unit in units}


def _is_in_surroundings(site: Site, unit: Unit) -> bool:
    if isinstance(site, Spells):
        text = unit.outline.source_of(unit)[0] if isinstance(unit, Function) else unit.text
        return site.is_in(text, unit.digest)
    if isinstance(unit, Function):
        return _matches_function(site, unit)
    return isinstance(site, Keeps) and bool(unit.digest.stored)


def _matches_function(site: Site, function: Function) -> bool:
    if isinstance(site, Derives):
        bases = symbols.ancestry(function.owner) if function.owner else ()
        is_derived = any(isinstance(base, str) and site.is_base(base) for base in bases)
        return is_derived or Construct.CLASS in function.digest.constructs
    if isinstance(site, Under):
        owner, mark = function.owner, site.mark
        return mark.is_in(function.digest) or bool(owner and function.name in run_by(owner, mark))
    if isinstance(site, Keeps):
        return _is_made_by(site.words, function, True)
    return bool(cycle_mates(function))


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
