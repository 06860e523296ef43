"""The marks that code leads to. One search of the graph of suppliers serves every distant site."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from mlint.facts.names import canonical
from mlint.semantic import symbols
from mlint.semantic.imports import imports_any
from mlint.semantic.memo import lasting_query, memo
from mlint.semantic.suppliers import (
    MAX_CROSSINGS,
    Code,
    Link,
    Supply,
    Unit,
    far_suppliers,
    near_suppliers,
    outline_with,
    possible_callers,
)
from mlint.syntax.outline import Class, Function, Symbol
from mlint.syntax.sites import (
    AllOf,
    AnyOf,
    Distant,
    Imports,
    Invokes,
    Mark,
    Reaches,
    Receives,
    ReceivesAlone,
    Refers,
    Runs,
    RunsFreely,
    Site,
)

# The links that each kind of site follows. `Receives` takes only those that hand over a value.
_NAMED = {Link.VALUE, Link.FUNCTION, Link.OWN_METHOD, Link.NAMED_MEMBER}
_FOLLOWED: dict[type[Distant], set[Link]] = {
    Reaches: set(Link),
    Receives: {*_NAMED, Link.ATTRIBUTE, Link.FINISHED},
    ReceivesAlone: _NAMED,
    Runs: {Link.VALUE, Link.ATTRIBUTE, Link.FUNCTION, Link.OWN_METHOD},
    RunsFreely: {Link.VALUE, Link.ATTRIBUTE, Link.FUNCTION},
    Invokes: set(),
}


class _Search(NamedTuple):
    """For the sites that have been made so far, each of which has a bit."""

    carried: list[tuple[int, int]]  # by each link: without a value, and with one
    of_kind: dict[type[Distant], int]
    signs: set[object]
    by_sign: dict[object, list[Distant]]
    signless: set[Distant]


# The bits of the sites whose marks lie in some code; in the functions that it names, also by way of
# a global; and along the links that each site follows.
_Marks = tuple[int, int, int]

_CLASS, _VALUES = Link.CLASS, (Link.VALUE, Link.ATTRIBUTE)  # An enum is slow to look into.


def may_lead_to(function: Function, site: Distant) -> bool:
    """Whether calling `function` can run code with the mark, given nothing that has it."""
    if not memo().selects:
        return True
    _, _, reached = _marks(function, len(Distant.watched), MAX_CROSSINGS)
    return bool(site.bit & reached)


def sites_matching(unit: Unit) -> int:
    """The bits of the distant sites."""
    return _around(unit, len(Distant.watched))


@lasting_query(start=0)
def _around(unit: Unit, count: int) -> int:
    (_, invoked, found), of_kind = _marks(unit, count, MAX_CROSSINGS), _search(count).of_kind
    found |= invoked & of_kind[Invokes]
    for caller in possible_callers(unit) if isinstance(unit, Function) else ():
        found |= _around(caller, count) & of_kind[Reaches]
    return found


@lasting_query(start=(0, 0, 0))
def _marks(code: Code | Class, count: int, crossings: int) -> _Marks:
    carried = _search(count).carried
    near, own = _at_hand(code, count)
    far = far_suppliers(code) if crossings else ()
    invoked, reached = 0, own
    for supplies, left in ((near, crossings), (far, crossings - 1)):
        for supplier, link, has_value in supplies:
            # At the far end, an instance is only built, called, and asked for what is named there.
            if left or link is not _CLASS:
                its_own, its_invoked, its_reached = _marks(supplier, count, left)
                reached |= its_reached & carried[link][has_value]
                invoked |= its_invoked if link in _VALUES else its_own
    return own, invoked, reached


@lasting_query(start=((), 0))
def _at_hand(code: Code | Class, count: int) -> tuple[Sequence[Supply], int]:
    """Its near suppliers, and the bits of its own marks."""
    if isinstance(code, Class):
        return near_suppliers(code), 0
    search, digest = _search(count), code.digest
    signs = search.signs & digest.names
    signs |= search.signs & digest.defined | search.signs & digest.constructs
    if signs and digest.unread and any(path[-1] in signs for path in digest.unread):
        used = {word for path in digest.read_paths for word in path}
        signs -= {path[-1] for path in digest.unread} - used - digest.stored
    own = 0
    for site in search.signless.union(*map(search.by_sign.__getitem__, signs)):
        if _has(code, site.mark):
            own |= site.bit
    return near_suppliers(code), own


@cache
def _search(count: int) -> _Search:
    sites = Distant.watched[:count]
    of_kind = {kind: sum(each.bit for each in sites if type(each) is kind) for kind in _FOLLOWED}
    search = _Search([], of_kind, set(), {}, set())
    for link in Link:
        bits = sum(of_kind[kind] for kind, links in _FOLLOWED.items() if link in links)
        search.carried.append((bits & ~of_kind[Receives] & ~of_kind[ReceivesAlone], bits))
    for site in sites:
        marks = list(_marks_of(site.mark))
        if not all(each.signs for each in marks):
            search.signless.add(site)
        for sign in {sign for each in marks for sign in each.signs}:
            search.by_sign.setdefault(sign, []).append(site)
    search.signs.update(search.by_sign)
    return search


def _marks_of(site: Site) -> Iterator[Mark]:
    if isinstance(site, AllOf | AnyOf):
        yield from (*_marks_of(site.first), *_marks_of(site.second))
    elif not isinstance(site, Imports):
        assert isinstance(site, Mark), "only marks can be looked for at a distance"
        yield site


def _has(code: Code, site: Site) -> bool:
    if isinstance(site, Mark):
        return _refers(code, site) if type(site) is Refers else site.is_in(code.digest)
    if type(site) is AllOf:
        return _has(code, site.first) and _has(code, site.second)
    if type(site) is AnyOf:
        return _has(code, site.first) or _has(code, site.second)
    assert isinstance(site, Imports)
    return imports_any(outline_with(code), site.packages)


def _refers(code: Code, site: Refers) -> bool:
    digest, outline = code.digest, outline_with(code)
    aliases = {**outline.aliases, **digest.aliases}
    imported = dict(digest.imports)
    found: list[Symbol] = []
    for path in digest.read_paths:
        if aliases.get(path[-1], path[-1]) not in site.words:
            continue
        if path[0] in imported:
            found += symbols.follow(symbols.imported(outline, imported[path[0]]), path[1:])
        elif path[0] in digest.aliases and path[1:]:
            return True
        else:
            found += symbols.dotted_symbols(outline, None, path)
    return any(isinstance(each, str) and canonical(each) in site.names for each in found)
