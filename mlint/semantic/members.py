"""What an object can be asked for, and which code supplies that. From digests alone."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from mlint.semantic import symbols
from mlint.semantic.memo import lasting_query
from mlint.syntax.digests import GIVEN, Digest
from mlint.syntax.outline import Assignment, Class, Function, Outline
from mlint.syntax.slices import FOR_THE_BASE
from mlint.syntax.spellings import Dotted


@dataclass(eq=False, slots=True)
class Slice:
    """The part of a method that goes into one attribute."""

    method: Function
    outline: Outline
    digest: Digest


@lasting_query(start={})
def members_of(cls: Class) -> dict[str, list[Function | Assignment]]:
    """Inherited ones too."""
    found: dict[str, list[Function | Assignment]] = {}
    for ancestor in reversed(symbols.ancestry(cls)):
        for name, named in ancestor.members.items() if isinstance(ancestor, Class) else ():
            found[name] = [each for each in named if isinstance(each, Function | Assignment)]
    return found


@lasting_query(start={})
def attribute_suppliers(cls: Class) -> dict[str, list[Function | Assignment | Slice]]:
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
    for key, setter in given:  # What is set from a parameter comes from those who call the setter.
        if setter == "__init__":
            givers = found.get(FOR_THE_BASE, [])
        else:
            methods = (method for ancestor in family for method in ancestor.methods)
            givers = [_whole(each) for each in methods if setter in each.digest.called]
        found[key] = list(dict.fromkeys(found[key] + givers))
    return found


@lasting_query(start=())
def _slices(cls: Class) -> list[tuple[str, Slice]]:
    """Attributes that rest on the same, as those that only keep an argument do, share one."""
    found = []
    for method in cls.methods:
        made: dict[Collection[Dotted], Slice] = {}
        for key, paths in method.digest.slices.items():
            if paths not in made:
                made[paths] = Slice(method, cls.outline, method.digest.of_slice(key))
            found.append((key, made[paths]))
    return found


@lasting_query()
def _whole(method: Function) -> Slice:
    return Slice(method, method.outline, method.digest)
