"""The graph of what code names, from digests alone."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import chain
from typing import TypeAlias

from mlint.semantic import symbols
from mlint.semantic.imports import is_outside
from mlint.semantic.members import Slice, attribute_suppliers, members_of
from mlint.semantic.memo import lasting_query, remembered
from mlint.syntax.digests import Construct, Digest
from mlint.syntax.outline import Assignment, Class, Function, Outline, Symbol
from mlint.syntax.spellings import Dotted, Import

MAX_CROSSINGS = 2  # from file to file, on the way to a mark

_RUN_UNNAMED = frozenset({"__call__", "forward", "training_step"})
_BUILT_AND_RUN = _RUN_UNNAMED | {"__init__"}


# What a rule is run on: an outermost function or method, or the top level of a file.
Unit: TypeAlias = "Function | Outline"
Code: TypeAlias = "Function | Outline | Assignment | Slice"


class Link(IntEnum):
    """How code comes by a supplier."""

    VALUE = 0  # a global or a class attribute
    FUNCTION = 1
    OWN_METHOD = 2
    NAMED_MEMBER = 3  # of another class
    USUAL_MEMBER = 4  # of another class: one that runs without being named
    CLASS = 5  # An instance may be asked for any of its members.
    FINISHED = 6  # a function that has run when the attribute that it made is read
    ATTRIBUTE = 7  # a slice


Supply: TypeAlias = "tuple[Code | Class, Link, bool]"  # and whether it may hand over a value


def call_names(function: Function) -> list[str]:
    """The last words of the calls by which its own file can be seen to run it."""
    if function.name in ("forward", "__call__"):
        return []
    if function.name != "__init__" or not function.owner:
        return [function.name]
    family = symbols.heirs(function.outline).get(function.owner, ())
    return list(dict.fromkeys([function.owner.name, *(cls.name for cls in family)]))


def possible_callers(function: Function) -> Iterator[Unit]:
    """In its own file."""
    outline = function.outline
    for name in call_names(function):
        yield from _namers(outline).get(name, ())
        if name in outline.digest.names:
            yield outline


@remembered
def _namers(outline: Outline) -> dict[str, list[Function]]:
    """As `mentioning`, for the few names that it defines."""
    defined = {each.name for each in outline.functions} | {each.name for each in outline.classes}
    return outline.functions_by(lambda digest: defined & digest.names)


def outline_with(code: Code) -> Outline:
    return code if isinstance(code, Outline) else code.outline


def near_suppliers(code: Code | Class) -> Sequence[Supply]:
    """What it names in its own file or class. Inheriting is no crossing."""
    if isinstance(code, Class):
        bases = [base for base in symbols.ancestry(code)[1:] if isinstance(base, Class)]
        listed = chain.from_iterable(code.members.values())
        parts = [each for each in listed if isinstance(each, (Function, Assignment))]
        return [(each, Link.USUAL_MEMBER, False) for each in (*bases, *parts)]
    outline, digest = outline_with(code), code.digest
    method = code.method if isinstance(code, Slice) else code
    owner, own = None, ("", "")
    if isinstance(method, Function) and method.owner:
        owner, own = method.owner, (method.receiver, "super")
    attributes = attribute_suppliers(owner) if owner else {}
    members, aliases = outline.members, digest.aliases
    found: list[Symbol | Slice | Import] = []
    for path in digest.read_paths:
        if (first := path[0]) in members:
            found += members[first]
        elif len(path) > 1 and aliases.get(first, first) in own:
            found += attributes.get(path[1], ())
    if owner and own[0] in digest.called:
        found += attributes.get("forward", ())
    if isinstance(code, Assignment):
        found += outline.global_writers.get(code.name, ())
    declared = [each for path in digest.declared for each in members.get(path[0], ())]
    return _supplies(found, declared, code) if found or declared else ()


@lasting_query(start=())
def far_suppliers(code: Code | Class) -> Sequence[Supply]:
    """What it names by way of an import."""
    if isinstance(code, Class):
        return ()
    digest, imported = code.digest, _imported_from_project(outline_with(code))
    found = _imported(code, digest.read_paths, imported)
    declared = _imported(code, digest.declared, imported) if digest.declared else ()
    return _supplies(found, declared, code) if found or declared else ()


def _imported(code: Code, paths: Collection[Dotted], imported: frozenset[str]) -> list[Symbol]:
    outline = outline_with(code)
    found: list[Symbol] = []
    for path in paths if imported or outline.star_imports else ():
        if path[0] in imported or (outline.star_imports and path[0] not in outline.members):
            found += _along(symbols.global_symbols(outline, path[0]), path)
    for name, statement in code.digest.imports:
        for path in paths:
            if path[0] == name:
                found += _along(symbols.imported(outline, statement), path)
    return found


def _supplies(named: Iterable[object], declared: Iterable[object], code: Code) -> list[Supply]:
    user = code.digest
    found: list[Supply] = []
    classes: dict[Class, frozenset[str]] = {}  # with the members that run unnamed
    for each in dict.fromkeys(named):
        if type(each) is Function:
            link = Link.OWN_METHOD if each.owner else Link.FUNCTION
            is_finished = type(code) is Slice and _is_finished(each, user)
            found.append((each, Link.FINISHED if is_finished else link, _hands_over(each, user)))
        elif type(each) is Slice:
            found.append((each, Link.ATTRIBUTE, True))
        elif type(each) is Assignment:
            found.append((each, Link.VALUE, True))
        elif type(each) is Class:
            found.append((each, Link.CLASS, False))
            classes[each] = _BUILT_AND_RUN
    if type(code) is Function and (code.receiver,) in user.paths:
        found += _read_by_helpers(code, found)
    for each in declared:
        if type(each) is Class:
            classes.setdefault(each, _RUN_UNNAMED)
    words = {word for path in user.paths for word in path[1:]} if classes else set()
    for cls, unnamed in classes.items():
        members = members_of(cls)
        for word in members.keys() & words:
            found += [(each, Link.NAMED_MEMBER, _hands_over(each, user)) for each in members[word]]
        for word in members.keys() & unnamed:
            found += [(each, Link.USUAL_MEMBER, False) for each in members[word]]
    return found


def _read_by_helpers(method: Function, supplies: list[Supply]) -> list[Supply]:
    """The attributes that a function may read when it is given `self`."""
    helpers = [f.digest.names for f, _, _ in supplies if type(f) is Function and not f.owner]
    if not helpers or not method.owner:
        return []
    attributes = attribute_suppliers(method.owner)
    read = (each for word in attributes.keys() & chain(*helpers) for each in attributes[word])
    return [(each, Link.ATTRIBUTE, True) for each in read if type(each) is Slice]


def _is_finished(function: Function, user: Digest) -> bool:
    """Whether the slice only calls it, and gets no function from it."""
    digest = function.digest
    may_defer = Construct.INNER_FUNCTION in user.constructs | digest.constructs
    gives_a_function = not digest.returned or "partial" in digest.returned
    return function.name in user.called and not may_defer and not gives_a_function


def _hands_over(supplier: Function | Assignment, user: Digest) -> bool:
    digest = supplier.digest
    if not isinstance(supplier, Function) or Construct.RESULT in digest.constructs or digest.shared:
        return True
    return not digest.stored.isdisjoint(user.names)


@lasting_query(start=frozenset())
def _imported_from_project(outline: Outline) -> frozenset[str]:
    return frozenset(
        name
        for name, members in outline.members.items()
        for each in members
        if isinstance(each, Import) and (each.level or not is_outside(each.parts[0]))
    )


def _along(found: tuple[Symbol, ...], path: Dotted) -> tuple[Symbol, ...]:
    """Through modules, as far as the first definition."""
    modules = [each for each in found if type(each) is Outline] if len(path) > 1 else ()
    return found + _along(symbols.follow(tuple(modules), path[1:2]), path[1:]) if modules else found
