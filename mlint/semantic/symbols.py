"""What the names of modules and classes stand for, across files. Needs outlines only."""

from __future__ import annotations

import builtins
import os
from collections.abc import Iterable, Iterator
from itertools import islice

from mlint.facts.names import CONVENTIONS, FRAMEWORKS, canonical
from mlint.semantic import imports
from mlint.semantic.memo import lasting_query
from mlint.syntax.outline import Assignment, Class, Member, Outline, Symbol
from mlint.syntax.spellings import Dotted, Import

Symbols = tuple[Symbol, ...]

_BUILTINS = frozenset(dir(builtins))
_MAX_ANCESTORS = 200
_MAX_STARRED = 100  # The front page of a large package can star-import thousands of modules.


def unresolved(name: str) -> str:
    """Stands for something of which only the name is known."""
    return f"?.{name}"


@lasting_query(start=())
def global_symbols(outline: Outline, name: str) -> Symbols:
    if name in outline.members:
        return _resolved(outline.members[name], outline)
    if name in _BUILTINS:
        return (name,)
    if found := _starred(outline, name):
        return found
    if name in CONVENTIONS:
        return (CONVENTIONS[name],)
    for star in reversed(outline.star_imports):
        if not star.level and star.parts[0] in FRAMEWORKS:
            return (".".join((*star.parts, name)),)
    return (unresolved(name),)


@lasting_query(start=())
def imported(outline: Outline, statement: Import) -> Symbols:
    folder = os.path.dirname(outline.path)
    if statement.level:
        for _ in range(statement.level - 1):
            folder = os.path.dirname(folder)
        start, rest = imports.package(folder), statement.parts
    else:
        start, rest = imports.top_level_module(folder, statement.parts[0]), statement.parts[1:]
    if not start:
        return ("." * statement.level + ".".join(statement.parts),)
    # In `from a.b import c`, b is a module even if a binds something else to that name.
    while len(rest) > 1 and (inner := imports.submodule(start, rest[0])):
        start, rest = inner, rest[1:]
    return follow((start,), rest)


def follow(symbols: Symbols, attributes: Dotted) -> Symbols:
    for name in attributes:
        symbols = _unique(found for symbol in symbols for found in member_of(symbol, name))
    return symbols


def dotted_symbols(outline: Outline, owner: Class | None, parts: Dotted) -> Symbols:
    """What `parts` means at the top level of `outline`, or in the body of `owner`."""
    first = parts[0]
    found = _class_symbols(owner, first) if owner and first in owner.members else ()
    return follow(found or global_symbols(outline, first), parts[1:])


def member_of(symbol: Symbol, name: str) -> Symbols:
    if isinstance(symbol, str):
        return (f"{symbol}.{name}",)
    if isinstance(symbol, Class):
        return class_attribute(symbol, name) or (unresolved(name),)
    if not isinstance(symbol, Outline):
        return (unresolved(name),)
    if name in symbol.members and (found := global_symbols(symbol, name)):
        return found
    if module := imports.submodule(symbol, name):
        return (module,)
    return _starred(symbol, name) or (unresolved(name),)


def class_attribute(cls: Class, name: str, inherited_only: bool = False) -> Symbols:
    """The attribute as the project's classes define it; nothing if none of them does."""
    for ancestor in ancestry(cls)[inherited_only:]:
        if isinstance(ancestor, Class) and name in ancestor.members:
            return _class_symbols(ancestor, name)
    return ()


@lasting_query(start=())
def ancestry(cls: Class) -> tuple[Class | str, ...]:
    """`cls` and its bases in lookup order. A base outside the project is a qualified name."""
    order: list[Class | str] = [cls]
    for base in cls.bases:
        found = dotted_symbols(cls.outline, cls.owner, base) if isinstance(base, tuple) else (base,)
        known = [symbol for symbol in found if isinstance(symbol, Class | str) and symbol != cls]
        for symbol in known or [unresolved("base")]:
            order += ancestry(symbol) if isinstance(symbol, Class) else [canonical(symbol)]
    # A shared base comes after all the classes that derive from it.
    unique = list(dict.fromkeys(reversed(order)))[::-1]
    return tuple(unique if len(unique) <= _MAX_ANCESTORS else unique[:100] + unique[-100:])


@lasting_query(start={})
def heirs(outline: Outline) -> dict[Class | str, list[Class]]:
    """For each class, those of this file that derive from it."""
    found: dict[Class | str, list[Class]] = {}
    for cls in outline.classes:
        for base in ancestry(cls)[1:]:
            found.setdefault(base, []).append(cls)
    return found


@lasting_query(start=())
def _class_symbols(cls: Class, name: str) -> Symbols:
    return _resolved(cls.members[name], cls.outline)


def _resolved(members: list[Member], outline: Outline) -> Symbols:
    found: list[Symbol] = []
    for member in members:
        if isinstance(member, Import):
            found += imported(outline, member)
        elif isinstance(member, Assignment) and member.alias and _names_a_definition(member):
            found += dotted_symbols(outline, member.owner, member.alias)
        else:
            found.append(member)
    return _unique(found)


def _names_a_definition(assignment: Assignment) -> bool:
    """`Base = nn.Module` does, and `weights = model.weight` does not."""
    parts = assignment.alias or ()
    members = assignment.outline.members.get(parts[0], ())
    return len(parts) == 1 or not any(
        isinstance(member, Assignment) and not member.alias for member in members
    )


@lasting_query(start=())
def _starred(outline: Outline, name: str) -> Symbols:
    importers = []
    for module in islice(_star_imported(outline), _MAX_STARRED):
        members = module.members.get(name, ())
        if not all(isinstance(member, Import) for member in members):
            return global_symbols(module, name)
        importers += [module] if members else []
    # These come last, as they may well get the name from `outline` itself.
    return next(filter(None, (global_symbols(module, name) for module in importers)), ())


def _star_imported(outline: Outline) -> Iterator[Outline]:
    """The modules whose names reach `outline` through star imports, the nearest first."""
    reached = [outline]
    for module in reached:
        stars = module.star_imports if len(module.star_imports) <= _MAX_STARRED else []
        for star in reversed(stars):
            for source in imported(module, star):
                if isinstance(source, Outline) and source not in reached:
                    reached.append(source)
                    yield source


def _unique(symbols: Iterable[Symbol]) -> Symbols:
    return tuple(dict.fromkeys(symbols))
