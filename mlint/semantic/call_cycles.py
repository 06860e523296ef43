"""Which functions of a file may come back to themselves, from digests alone."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.base.cycles import cycles
from mlint.semantic.memo import memo, query
from mlint.syntax.digests import Construct, Digest
from mlint.syntax.outline import Function, Outline
from mlint.syntax.sites import Uses
from mlint.syntax.spellings import Dotted

OPENS_OBJECTS = Uses("__dict__", "__slots__", "vars", "dir", "getmembers")
_OWN_CLASS = ("cls", "type", "__class__")
_FILES, _ANY_CLASS = "<file>", "<any class>"  # in the place of a class's name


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
    named: dict[tuple[str, str], list[Function]] = {}
    for function in outline.functions:
        for name in filter(None, {function.name, dispatcher_of(function)}):
            for whose in (function.owner.name, _ANY_CLASS) if function.owner else (_FILES,):
                named.setdefault((whose, name), []).append(function)
    names = frozenset(name for _, name in named)

    def referred_to(function: Function) -> Iterator[Function]:
        digest = function.digest
        if Construct.INNER_RECURSION in digest.constructs or _calls_its_instance(function, digest):
            yield function
        for path in () if digest.names.isdisjoint(names) else digest.paths:
            if path[-1] in names:
                yield from named.get(_key_of(path, function), ())

    found = (
        tuple(sorted(c, key=lambda f: f.first)) for c in cycles(outline.functions, referred_to)
    )
    return {function: mates for mates in found for function in mates}


def _calls_its_instance(function: Function, digest: Digest) -> bool:
    """Or calls its namesake on values that it takes from its own attributes."""
    if function.owner and function.name in digest.called and OPENS_OBJECTS.is_in(digest):
        return not function.name.startswith("__")
    return function.name == "__call__" and function.receiver in digest.called


def _key_of(path: Dotted, user: Function) -> tuple[str, str]:
    """Whose function the path means, and which."""
    if len(path) == 1:
        return _FILES, path[0]
    if user.owner and path[-2] in (user.receiver, *_OWN_CLASS):
        return user.owner.name if path[-1] in user.owner.members else _ANY_CLASS, path[-1]
    return path[-2], path[-1]
