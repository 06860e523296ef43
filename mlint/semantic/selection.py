"""Matches sites. This is all the selecting that there is: with it off, everything matches."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeAlias, cast

from mlint.base.cycles import cycles
from mlint.facts.names import CONVENTIONS, canonical
from mlint.semantic import symbols
from mlint.semantic.imports import is_outside
from mlint.semantic.memo import lasting_query, memo, query
from mlint.syntax.digests import Construct, Digest, Dotted, Import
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
    Uses,
)

# What a rule is run on: an outermost function or method, or the top level of a file.
Unit: TypeAlias = "Function | Outline"
_Code: TypeAlias = "Function | Outline | Class | Assignment"

MAX_CROSSINGS = 2  # from file to file, on the way to a mark
_SHORTHANDS = frozenset(CONVENTIONS)
OPENS_OBJECTS = Uses("__dict__", "__slots__", "vars", "dir", "getmembers")
_DEFINITIONS = (Function, Class, Assignment)
_RUN_UNNAMED = ("__init__", "__call__", "forward", "training_step")
_OWN_CLASS = ("cls", "type", "__class__")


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
        return site.mark.is_in(unit.digest) or bool(site.bit & _around(unit, len(site.watched)))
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
        for each, left in _within(code, crossings)
        if isinstance(each, Function | Assignment)
    )


@lasting_query(start=False)
def _hands_on(method: Function, site: Runs) -> bool:
    """Whether it may keep a function that runs the mark, for another method to call."""
    digest, mark = method.digest, site.mark
    may_hold_one = isinstance(mark, Refers) or Construct.INNER_FUNCTION in digest.constructs
    if digest.stored and may_hold_one and _has(method, mark):
        return True
    named = (each for each in _suppliers(method) if isinstance(each, Function) and not each.owner)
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
    named: list[Symbol] = [*_suppliers(function)]
    for cls in [each for each in named if isinstance(each, Class)]:
        named += (found for word in wanted for found in symbols.class_attribute(cls, word))
    helpers = (each for each in named if isinstance(each, Function) and each.name in wanted)
    return any(_is_made_by(wanted[each.name], each, False) for each in helpers)


def may_lead_to(function: Function, site: Reaches) -> bool:
    """Whether calling `function` can run code with the mark, given nothing that has it."""
    if not memo().selects or site.mark.is_in(function.digest):
        return True
    return bool(site.bit & _reached(function, len(site.watched), MAX_CROSSINGS))


def cycle_mates(function: Function) -> tuple[Function, ...]:
    """The outermost functions that may share a call cycle with this one, itself included."""
    return _cycles_in(function.outline).get(function, ())


def dispatcher_of(function: Function) -> str:
    """`f` for a handler under `@f.register`."""
    registered = (d[-2] for d in function.decorators if len(d) > 1 and d[-1] == "register")
    return next(registered, "")


@lasting_query(start=0)
def _around(unit: Unit, marks: int) -> int:
    """The bits of what it reaches, and of what its callers in its file may hand to it."""
    found = _reached(unit, marks, MAX_CROSSINGS)
    if isinstance(unit, Function):
        for caller in _callers(unit):
            found |= _around(caller, marks)
    return found


def _callers(function: Function) -> Iterator[Unit]:
    outline = function.outline
    for name in call_names(function):
        yield from outline.mentioning.get(name, ())
        if name in outline.digest.names:
            yield outline


def call_names(function: Function) -> list[str]:
    """The last words of the calls by which its own file can be seen to run it."""
    if function.name in ("forward", "__call__"):
        return []
    if function.name != "__init__" or not function.owner:
        return [function.name]
    family = (cls for cls in function.outline.classes if function.owner in symbols.ancestry(cls))
    return list(dict.fromkeys([function.owner.name, *(cls.name for cls in family)]))


@lasting_query(start=0)
def _reached(code: _Code, marks: int, crossings: int) -> int:
    found = 0 if isinstance(code, Class) else _marks_in(code.digest, marks)
    for supplier, left in _within(code, crossings):
        # At the far end, an instance is only built, called, and asked for what is named there.
        is_last = not left and isinstance(supplier, Class) and not isinstance(code, Class)
        for each in _used_members(supplier, code) if is_last else [supplier]:
            found |= _reached(each, marks, left)
    return found


@lasting_query(start=0)
def _marks_in(digest: Digest, marks: int) -> int:
    return sum(1 << place for place, mark in enumerate(Reaches.watched) if mark.is_in(digest))


@lasting_query(start=False)
def _receives(code: Unit | Assignment, source: Site, crossings: int) -> bool:
    return bool(selected(source, [cast("Unit", code)])) or any(
        _receives(each, source, left)
        for supplier, left in _within(code, crossings)
        for each in (_named_members(supplier, code) if isinstance(supplier, Class) else [supplier])
        if _hands_over(each, code)
    )


def _within(code: _Code, crossings: int) -> Iterator[tuple[_Code, int]]:
    """Its suppliers, each with the crossings that are left. Inheriting is no crossing."""
    yield from ((each, crossings) for each in _near_suppliers(code))
    if crossings:
        yield from ((each, crossings - 1) for each in _far_suppliers(code))


def _suppliers(code: _Code) -> tuple[_Code, ...]:
    return _near_suppliers(code) + _far_suppliers(code)


def _invoked(unit: Unit) -> Iterator[Function]:
    for each in _suppliers(unit):
        if isinstance(each, Class):
            members = (*symbols.class_attribute(each, "__init__"), *_named_members(each, unit))
            yield from (member for member in members if isinstance(member, Function))
        elif isinstance(each, Function):
            yield each
        elif isinstance(each, Assignment) and each.name in unit.digest.called:
            yield from (named for named in _suppliers(each) if isinstance(named, Function))


def _used_members(cls: Any, user: Any) -> list[Function | Assignment]:
    usual = (each for name in _RUN_UNNAMED for each in symbols.class_attribute(cls, name))
    return [*(each for each in usual if isinstance(each, Function)), *_named_members(cls, user)]


def _named_members(cls: Class, user: Unit | Assignment) -> list[Function | Assignment]:
    words = {word for path in user.digest.paths for word in path[1:]}
    known = {
        w for c in symbols.ancestry(cls) if isinstance(c, Class) for w in words & c.members.keys()
    }
    members = (member for word in known for member in symbols.class_attribute(cls, word))
    return [member for member in members if isinstance(member, Function | Assignment)]


def _hands_over(supplier: Unit | Assignment, user: Unit | Assignment) -> bool:
    digest = supplier.digest
    if not isinstance(supplier, Function) or Construct.RESULT in digest.constructs or digest.shared:
        return True
    return any(path[1] in digest.stored for path in user.digest.paths if path[1:])


@lasting_query(start=())
def _near_suppliers(code: _Code) -> tuple[_Code, ...]:
    """What it names in its own file or class. An instance may be asked for any of its members."""
    if isinstance(code, Class):
        bases = [base for base in symbols.ancestry(code)[1:] if isinstance(base, Class)]
        members = (member for named in code.members.values() for member in named)
        return (*bases, *(each for each in members if isinstance(each, Function | Assignment)))
    outline = code if isinstance(code, Outline) else code.outline
    found: list[Symbol | Import] = []
    for path in code.digest.paths:
        found += outline.members.get(path[0], ())
        if isinstance(code, Function) and code.owner and path[0] in (code.receiver, "super"):
            found += _own_members(code.owner, path[1] if path[1:] else "forward")
    if isinstance(code, Assignment):
        found += (each for each in outline.functions if code.name in each.digest.shared)
    return tuple(each for each in dict.fromkeys(found) if isinstance(each, _DEFINITIONS))


@lasting_query(start=())
def _far_suppliers(code: _Code) -> tuple[_Code, ...]:
    """What it names by way of an import."""
    if isinstance(code, Class):
        return ()
    outline = code if isinstance(code, Outline) else code.outline
    found: list[Symbol] = []
    imported = _imported_from_project(outline)
    for path in code.digest.paths:
        if path[0] in imported or (outline.star_imports and path[0] not in outline.members):
            found += _along(symbols.global_symbols(outline, path[0]), path)
    for name, statement in code.digest.imports:
        paths = (path for path in code.digest.paths if path[0] == name)
        found += (s for path in paths for s in _along(symbols.imported(outline, statement), path))
    return tuple(each for each in dict.fromkeys(found) if isinstance(each, _DEFINITIONS))


@lasting_query(start=frozenset())
def _imported_from_project(outline: Outline) -> frozenset[str]:
    return frozenset(
        name
        for name, members in outline.members.items()
        for each in members
        if isinstance(each, Import) and (each.level or not is_outside(each.parts[0]))
    )


def _along(found: tuple[Symbol, ...], path: Dotted) -> Iterator[Symbol]:
    """Through modules, as far as the first definition."""
    for name in path[1:]:
        yield from found
        found = symbols.follow(tuple(s for s in found if isinstance(s, Outline)), (name,))
    yield from found


@lasting_query(start=())
def _own_members(cls: Class, name: str) -> tuple[Symbol, ...]:
    """What defines or sets `self.name`."""
    found: list[Symbol] = []
    for ancestor in symbols.ancestry(cls):
        if isinstance(ancestor, Class):
            found += symbols.class_attribute(ancestor, name) if name in ancestor.members else ()
            found += (method for method in ancestor.methods if name in method.digest.stored)
    return tuple(found)


@query()
def _cycles_in(outline: Outline) -> dict[Function, tuple[Function, ...]]:
    if not memo().selects:
        return dict.fromkeys(outline.functions, tuple(outline.functions))
    named: dict[str, list[Function]] = {}
    for function in outline.functions:
        for name in filter(None, {function.name, dispatcher_of(function)}):
            named.setdefault(name, []).append(function)

    def referred_to(function: Function) -> Iterator[Function]:
        digest = function.digest
        if Construct.INNER_RECURSION in digest.constructs or _calls_its_instance(function, digest):
            yield function
        for path in digest.paths:
            yield from (each for each in named.get(path[-1], ()) if _means(function, path, each))

    found = (
        tuple(sorted(c, key=lambda f: f.first)) for c in cycles(outline.functions, referred_to)
    )
    return {function: mates for mates in found for function in mates}


def _calls_its_instance(function: Function, digest: Digest) -> bool:
    """Or calls its namesake on values that it takes from its own attributes."""
    if function.owner and function.name in digest.called and OPENS_OBJECTS.is_in(digest):
        return not function.name.startswith("__")
    return function.name == "__call__" and function.receiver in digest.called


def _means(user: Function, path: Dotted, namesake: Function) -> bool:
    if not namesake.owner or len(path) == 1:
        return not namesake.owner and len(path) == 1
    is_own = user.owner and path[-2] in (user.receiver, *_OWN_CLASS)
    if is_own and user.owner and namesake.name in user.owner.members:
        return namesake.owner is user.owner
    return bool(is_own) or path[-2] == namesake.owner.name
