"""The graph of what code names, from digests alone, and the marks that it reaches that way."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeAlias

from mlint.semantic import symbols
from mlint.semantic.imports import is_outside
from mlint.semantic.memo import lasting_query, memo
from mlint.syntax.digests import Digest, Dotted, Import
from mlint.syntax.outline import Assignment, Class, Function, Outline, Symbol
from mlint.syntax.sites import (
    Reaches,
)

# What a rule is run on: an outermost function or method, or the top level of a file.
Unit: TypeAlias = "Function | Outline"
_Code: TypeAlias = "Function | Outline | Class | Assignment"

MAX_CROSSINGS = 2  # from file to file, on the way to a mark
_DEFINITIONS = (Function, Class, Assignment)
_RUN_UNNAMED = ("__init__", "__call__", "forward", "training_step")


def may_lead_to(function: Function, site: Reaches) -> bool:
    """Whether calling `function` can run code with the mark, given nothing that has it."""
    if not memo().selects or site.mark.is_in(function.digest):
        return True
    return bool(site.bit & _reached(function, len(site.watched), MAX_CROSSINGS))


@lasting_query(start=0)
def marks_around(unit: Unit, marks: int) -> int:
    """The bits of what it reaches, and of what its callers in its file may hand to it."""
    found = _reached(unit, marks, MAX_CROSSINGS)
    if isinstance(unit, Function):
        for caller in _callers(unit):
            found |= marks_around(caller, marks)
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
    for supplier, left in suppliers_within(code, crossings):
        # At the far end, an instance is only built, called, and asked for what is named there.
        is_last = not left and isinstance(supplier, Class) and not isinstance(code, Class)
        for each in _used_members(supplier, code) if is_last else [supplier]:
            found |= _reached(each, marks, left)
    return found


@lasting_query(start=0)
def _marks_in(digest: Digest, marks: int) -> int:
    return sum(1 << place for place, mark in enumerate(Reaches.watched) if mark.is_in(digest))


def suppliers_within(code: _Code, crossings: int) -> Iterator[tuple[_Code, int]]:
    """Its suppliers, each with the crossings that are left. Inheriting is no crossing."""
    yield from ((each, crossings) for each in _near_suppliers(code))
    if crossings:
        yield from ((each, crossings - 1) for each in _far_suppliers(code))


def suppliers_of(code: _Code) -> tuple[_Code, ...]:
    return _near_suppliers(code) + _far_suppliers(code)


def _used_members(cls: Any, user: Any) -> list[Function | Assignment]:
    usual = (each for name in _RUN_UNNAMED for each in symbols.class_attribute(cls, name))
    return [*(each for each in usual if isinstance(each, Function)), *named_members(cls, user)]


def named_members(cls: Class, user: Unit | Assignment) -> list[Function | Assignment]:
    words = {word for path in user.digest.paths for word in path[1:]}
    known = {
        w for c in symbols.ancestry(cls) if isinstance(c, Class) for w in words & c.members.keys()
    }
    members = (member for word in known for member in symbols.class_attribute(cls, word))
    return [member for member in members if isinstance(member, Function | Assignment)]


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
