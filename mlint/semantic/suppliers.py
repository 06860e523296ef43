"""The graph of what code names, from digests alone."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import TypeAlias

from mlint.semantic import symbols
from mlint.semantic.imports import is_outside
from mlint.semantic.memo import lasting_query
from mlint.syntax.digests import GIVEN, Construct, Digest
from mlint.syntax.outline import Assignment, Class, Function, Outline, Symbol
from mlint.syntax.slices import FOR_THE_BASE
from mlint.syntax.spellings import Dotted, Import

MAX_CROSSINGS = 2  # from file to file, on the way to a mark

_RUN_UNNAMED = frozenset({"__init__", "__call__", "forward", "training_step"})


@dataclass(eq=False, slots=True)
class Slice:
    """The part of a method that goes into one attribute."""

    method: Function
    outline: Outline
    digest: Digest


# What a rule is run on: an outermost function or method, or the top level of a file.
Unit: TypeAlias = "Function | Outline"
Code: TypeAlias = "Function | Outline | Assignment | Slice"


class Link(IntEnum):
    """How code comes by a supplier."""

    VALUE = 0  # a global, a class attribute or a slice
    FUNCTION = 1
    OWN_METHOD = 2
    NAMED_MEMBER = 3  # of another class
    USUAL_MEMBER = 4  # of another class: one that runs without being named
    CLASS = 5  # An instance may be asked for any of its members.
    FINISHED = 6  # a function that has run when the attribute that it made is read


Supply: TypeAlias = "tuple[Code | Class, Link, bool]"  # and whether it may hand over a value


def call_names(function: Function) -> list[str]:
    """The last words of the calls by which its own file can be seen to run it."""
    if function.name in ("forward", "__call__"):
        return []
    if function.name != "__init__" or not function.owner:
        return [function.name]
    family = (cls for cls in function.outline.classes if function.owner in symbols.ancestry(cls))
    return list(dict.fromkeys([function.owner.name, *(cls.name for cls in family)]))


def possible_callers(function: Function) -> Iterator[Unit]:
    """In its own file."""
    outline = function.outline
    for name in call_names(function):
        yield from outline.mentioning.get(name, ())
        if name in outline.digest.names:
            yield outline


def outline_with(code: Code) -> Outline:
    return code if isinstance(code, Outline) else code.outline


def near_suppliers(code: Code | Class) -> list[Supply]:
    """What it names in its own file or class. Inheriting is no crossing."""
    if isinstance(code, Class):
        bases = [base for base in symbols.ancestry(code)[1:] if isinstance(base, Class)]
        members = [member for named in code.members.values() for member in named]
        parts = [each for each in members if isinstance(each, Function | Assignment)]
        return [(each, Link.USUAL_MEMBER, False) for each in (*bases, *parts)]
    outline, digest = outline_with(code), code.digest
    method = code.method if isinstance(code, Slice) else code
    owner, own = None, ("", "")
    if isinstance(method, Function) and method.owner:
        owner, own = method.owner, (method.receiver, "super")
    attributes = _attributes(owner) if owner else {}
    found: list[Symbol | Slice | Import] = []
    for path in digest.read_paths:
        if path[0] in outline.members:
            found += outline.members[path[0]]
        elif len(path) > 1 and digest.aliases.get(path[0], path[0]) in own:
            found += attributes.get(path[1], ())
    if owner and own[0] in digest.called:
        found += attributes.get("forward", ())
    if isinstance(code, Assignment):
        found += [each for each in outline.functions if code.name in each.digest.shared]
    declared = [each for path in digest.declared for each in outline.members.get(path[0], ())]
    return _supplies(found, declared, code)


def far_suppliers(code: Code | Class) -> list[Supply]:
    """What it names by way of an import."""
    if isinstance(code, Class):
        return []
    digest = code.digest
    found = _imported(code, digest.read_paths)
    declared = _imported(code, digest.declared) if digest.declared else ()
    return _supplies(found, declared, code) if found or declared else []


def _imported(code: Code, paths: Collection[Dotted]) -> list[Symbol]:
    outline = outline_with(code)
    found: list[Symbol] = []
    imported = _imported_from_project(outline)
    for path in paths:
        if path[0] in imported or (outline.star_imports and path[0] not in outline.members):
            found += _along(symbols.global_symbols(outline, path[0]), path)
    for name, statement in code.digest.imports:
        for path in (path for path in paths if path[0] == name):
            found += _along(symbols.imported(outline, statement), path)
    return found


def _supplies(named: Iterable[object], declared: Iterable[object], code: Code) -> list[Supply]:
    user = code.digest
    found: list[Supply] = []
    classes = []
    for each in dict.fromkeys(named):
        if type(each) is Function:
            link = Link.OWN_METHOD if each.owner else Link.FUNCTION
            is_finished = type(code) is Slice and _is_finished(each, user)
            found.append((each, Link.FINISHED if is_finished else link, _hands_over(each, user)))
        elif type(each) is Slice or type(each) is Assignment:
            found.append((each, Link.VALUE, True))
        elif type(each) is Class:
            found.append((each, Link.CLASS, False))
            classes.append(each)
    if type(code) is Function and code.owner and (code.receiver,) in user.paths:
        # A helper that is given `self` reads its attributes.
        attributes = _attributes(code.owner)
        helpers = [f.digest.names for f, _, _ in found if type(f) is Function and not f.owner]
        read = (piece for word in attributes.keys() & chain(*helpers) for piece in attributes[word])
        found += [(each, Link.VALUE, True) for each in read if type(each) is Slice]
    built = set(classes)
    classes += [each for each in declared if type(each) is Class]
    words = {word for path in user.paths for word in path[1:]} if classes else set()
    for cls in classes:
        members = _members(cls)
        for word in members.keys() & words:
            found += [(m, Link.NAMED_MEMBER, _hands_over(m, user)) for m in members[word]]
        for word in members.keys() & (
            _RUN_UNNAMED if cls in built else _RUN_UNNAMED - {"__init__"}
        ):
            found += [(member, Link.USUAL_MEMBER, False) for member in members[word]]
    return found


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


@lasting_query(start={})
def _members(cls: Class) -> dict[str, list[Function | Assignment]]:
    """Inherited ones too."""
    found: dict[str, list[Function | Assignment]] = {}
    for ancestor in reversed(symbols.ancestry(cls)):
        for name, named in ancestor.members.items() if isinstance(ancestor, Class) else ():
            found[name] = [each for each in named if isinstance(each, Function | Assignment)]
    return found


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


@lasting_query(start={})
def _attributes(cls: Class) -> dict[str, list[Function | Assignment | Slice]]:
    """What defines or sets each attribute of `self`."""
    found: dict[str, list[Function | Assignment | Slice]] = {}
    family = [each for each in symbols.ancestry(cls) if isinstance(each, Class)]
    for ancestor in family:
        for name, named in ancestor.members.items():
            members = [each for each in named if isinstance(each, Function | Assignment)]
            found.setdefault(name, []).extend(members)
    given = []
    for key, piece in (pair for ancestor in family for pair in _slices(ancestor)):
        digest = piece.digest
        is_blank = digest.paths in ((), (GIVEN,)) and not (digest.constructs or digest.declared)
        found.setdefault(key, []).extend([] if is_blank else [piece])
        given += [(key, piece.method.name)] * (GIVEN in digest.paths)
    for key, setter in given:
        if setter == "__init__":
            givers = found.get(FOR_THE_BASE, [])
        else:
            methods = (method for ancestor in family for method in ancestor.methods)
            givers = [_whole(each) for each in methods if setter in each.digest.called]
        found[key] = list(dict.fromkeys(found[key] + givers))
    return found


@lasting_query(start=())
def _slices(cls: Class) -> list[tuple[str, Slice]]:
    return [
        (key, Slice(method, cls.outline, method.digest.of_slice(key)))
        for method in cls.methods
        for key in method.digest.slices
    ]


@lasting_query()
def _whole(method: Function) -> Slice:
    return Slice(method, method.outline, method.digest)
