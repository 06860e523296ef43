"""Matches sites. This is all the selecting that there is: with it off, everything matches."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from mlint.facts.names import CONVENTIONS, canonical
from mlint.semantic import symbols
from mlint.semantic.call_cycles import cycle_mates
from mlint.semantic.memo import lasting_query, memo, query
from mlint.semantic.suppliers import (
    MAX_CROSSINGS,
    Unit,
    marks_around,
    named_members,
    suppliers_of,
    suppliers_within,
)
from mlint.syntax.digests import Construct, Digest, Import
from mlint.syntax.makers import ALTERED
from mlint.syntax.outline import Assignment, Class, Function, Outline, Symbol
from mlint.syntax.sites import (
    AllOf,
    AnyOf,
    Derives,
    Imports,
    Invokes,
    Keeps,
    Mark,
    Reaches,
    Receives,
    Refers,
    Runs,
    Site,
    Spells,
    Under,
)

_SHORTHANDS = frozenset(CONVENTIONS)


def selected(site: Site | None, units: list[Unit]) -> list[Unit]:
    if not site or not units or not memo().selects:
        return units
    if isinstance(site, Mark):
        return [unit for unit in units if site.is_in(unit.digest)]
    if isinstance(site, Imports):
        outline = units[0] if isinstance(units[0], Outline) else units[0].outline
        return units if imports_any(outline, site.packages) else []
    if isinstance(site, AllOf):
        return selected(site.second, selected(site.first, units))
    if isinstance(site, AnyOf):
        taken = set(selected(site.first, units))
        taken.update(selected(site.second, [unit for unit in units if unit not in taken]))
        return [unit for unit in units if unit in taken]
    return [unit for unit in units if _is_in_surroundings(site, unit)]


def imports_any(outline: Outline, packages: frozenset[str]) -> bool:
    """As `Imports`, but for the analysis: it holds with selection off too."""
    return not packages.isdisjoint(_packages_of(outline))


@query()
def _packages_of(outline: Outline) -> set[str]:
    digests = [outline.digest, *(function.digest for function in outline.functions)]
    imports = [each for named in outline.members.values() for each in named if type(each) is Import]
    imports += outline.star_imports + [each for digest in digests for _, each in digest.imports]
    found = {each.parts[0] for each in imports if each.parts}
    return found.union(outline.members, *(_SHORTHANDS & digest.names for digest in digests))


def _is_in_surroundings(site: Site, unit: Unit) -> bool:
    if isinstance(site, Reaches):
        return site.mark.is_in(unit.digest) or bool(
            site.bit & marks_around(unit, len(site.watched))
        )
    if isinstance(site, Runs):
        return may_run(unit, site)
    if isinstance(site, Receives):
        return _receives(unit, site.source, MAX_CROSSINGS)
    if isinstance(site, Invokes):
        return any(site.mark.is_in(each.digest) for each in _invoked(unit))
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


def may_run(unit: Unit, site: Runs) -> bool:
    return not memo().selects or _runs(unit, site, MAX_CROSSINGS)


@lasting_query(start=False)
def _runs(code: Unit | Assignment, site: Runs, crossings: int) -> bool:
    if _has(code, site.mark):
        return True
    return any(
        _hands_on(each, site)
        if site.skips_methods and isinstance(each, Function) and each.owner
        else _runs(each, site, left)
        for each, left in suppliers_within(code, crossings)
        if isinstance(each, Function | Assignment)
    )


@lasting_query(start=False)
def _hands_on(method: Function, site: Runs) -> bool:
    """Whether it may keep a function that runs the mark, for another method to call."""
    digest, mark = method.digest, site.mark
    may_hold_one = isinstance(mark, Refers) or Construct.INNER_FUNCTION in digest.constructs
    if digest.stored and may_hold_one and _has(method, mark):
        return True
    named = (each for each in suppliers_of(method) if isinstance(each, Function) and not each.owner)
    return any(
        _runs(each, site, 1)
        for each in named
        if each.name not in digest.called
        or (each.name in digest.kept and _may_return_a_function(each.digest))
    )


def _may_return_a_function(digest: Digest) -> bool:
    return Construct.INNER_FUNCTION in digest.constructs or digest.returned <= {"partial"}


def _has(code: Unit | Assignment, mark: Mark | Refers) -> bool:
    return mark.is_in(code.digest) if isinstance(mark, Mark) else _refers(code, mark)


def _refers(code: Unit | Assignment, site: Refers) -> bool:
    digest, outline = code.digest, code if isinstance(code, Outline) else code.outline
    if site.words.isdisjoint(digest.names):
        return False
    paths = [p for p in digest.paths if outline.aliases.get(p[-1], p[-1]) in site.words]
    if digest.imports or any(path[1:] and path[0] in digest.aliases for path in paths):
        return True
    found = (each for path in paths for each in symbols.dotted_symbols(outline, None, path))
    return any(isinstance(each, str) and canonical(each) in site.names for each in found)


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
    named: list[Symbol] = [*suppliers_of(function)]
    for cls in [each for each in named if isinstance(each, Class)]:
        named += (found for word in wanted for found in symbols.class_attribute(cls, word))
    helpers = (each for each in named if isinstance(each, Function) and each.name in wanted)
    return any(_is_made_by(wanted[each.name], each, False) for each in helpers)


@lasting_query(start=False)
def _receives(code: Unit | Assignment, source: Site, crossings: int) -> bool:
    return bool(selected(source, [cast("Unit", code)])) or any(
        _receives(each, source, left)
        for supplier, left in suppliers_within(code, crossings)
        for each in (named_members(supplier, code) if isinstance(supplier, Class) else [supplier])
        if _hands_over(each, code)
    )


def _invoked(unit: Unit) -> Iterator[Function]:
    for each in suppliers_of(unit):
        if isinstance(each, Class):
            members = (*symbols.class_attribute(each, "__init__"), *named_members(each, unit))
            yield from (member for member in members if isinstance(member, Function))
        elif isinstance(each, Function):
            yield each
        elif isinstance(each, Assignment) and each.name in unit.digest.called:
            yield from (named for named in suppliers_of(each) if isinstance(named, Function))


def _hands_over(supplier: Unit | Assignment, user: Unit | Assignment) -> bool:
    digest = supplier.digest
    if not isinstance(supplier, Function) or Construct.RESULT in digest.constructs or digest.shared:
        return True
    return any(path[1] in digest.stored for path in user.digest.paths if path[1:])
