"""Which functions of a file may come back to themselves, from digests alone."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.base.cycles import cycles
from mlint.semantic.memo import memo, query
from mlint.syntax.digests import Construct, Digest
from mlint.syntax.outline import Function, Outline
from mlint.syntax.sites import (
    Uses,
)
from mlint.syntax.spellings import Dotted

OPENS_OBJECTS = Uses("__dict__", "__slots__", "vars", "dir", "getmembers")
_OWN_CLASS = ("cls", "type", "__class__")


def cycle_mates(function: Function) -> tuple[Function, ...]:
    """The outermost functions that may share a call cycle with this one, itself included."""
    return cycles_in(function.outline).get(function, ())


def dispatcher_of(function: Function) -> str:
    """`f` for a handler under `@f.register`."""
    registered = (d[-2] for d in function.decorators if len(d) > 1 and d[-1] == "register")
    return next(registered, "")


@query()
def cycles_in(outline: Outline) -> dict[Function, tuple[Function, ...]]:
    if not memo().selects:
        return dict.fromkeys(outline.functions, tuple(outline.functions))
    named: dict[str, list[Function]] = {}
    for function in outline.functions:
        for name in filter(None, {function.name, dispatcher_of(function)}):
            named.setdefault(name, []).append(function)
    names = frozenset(named)

    def referred_to(function: Function) -> Iterator[Function]:
        digest = function.digest
        if Construct.INNER_RECURSION in digest.constructs or _calls_its_instance(function, digest):
            yield function
        for path in () if digest.names.isdisjoint(names) else digest.paths:
            if path[-1] in named:
                yield from (each for each in named[path[-1]] if _means(function, path, each))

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
