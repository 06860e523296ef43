"""Paths through a timeline: what lies between two moments, and what repeats or guards one."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from mlint.domains.steps.objects import name_words
from mlint.semantic.bindings import bindings_of
from mlint.semantic.flow import ancestors, is_inside, parent, step_of
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.syntax.trees import dotted, structure, walk
from mlint.values.constants import number
from mlint.values.identity import place_of
from mlint.values.inference import infer
from mlint.values.model import EACH, SHALLOW, At, Context, Part, Result, invocations_of
from mlint.values.timeline import Loop, Moment, Test, Timeline


def onward(
    start: Moment,
    stops: Collection[Moment] = (),
    *,
    forward: bool = True,
    inside: Loop | None = None,
) -> set[Moment]:
    """The moments that can follow `start`, or precede it, up to and including any of `stops`.

    With `inside`, that loop is not started afresh.
    """
    door, entry = (step_of(inside.node), inside.entry) if inside else (None, None)
    pending, seen = [start], set()
    while pending:
        here = pending.pop()
        for moment in here.after if forward else here.before:
            if moment not in seen and (moment.step is not door or moment.entry is not entry):
                seen.add(moment)
                if moment not in stops:
                    pending.append(moment)
    return seen


def closest(start: Moment, among: Collection[Moment], *, forward: bool) -> list[Moment]:
    """The first of `among` on each path from `start`, or the last on each path to it."""
    met = onward(start, among, forward=forward).intersection(among)
    return sorted(met, key=lambda moment: moment.index)


def shared_loops(one: Moment, other: Moment) -> list[Loop]:
    """Those that repeat both, innermost first."""
    return [loop for loop in one.loops if loop in other.loops]


def seen_from(moment: Moment, other: Moment) -> Moment:
    """The call that leads to `moment`, in the innermost function that also leads to `other`."""
    return next(link for link in moment.chain if link.entry in (None, *other.chain[1:]))


def calls_leading_to(
    moment: Moment, outer: Moment, note: str
) -> tuple[tuple[cst.CSTNode, str], ...]:
    """Related places: the calls that lead from `outer` in to `moment`, which gets the note."""
    inner = moment.chain[: moment.chain.index(outer)][::-1]
    notes = ((m.node, note if m is moment else "it leads on to this call") for m in inner)
    return tuple((node, text) for node, text in notes if node)


def runs_in(moments: list[Moment]) -> list[tuple[Scope, Context]]:
    """Each function that these moments lie in, with the context that it runs in."""
    return list(dict.fromkeys((moment.step.scope, moment.context) for moment in moments))


def guards_in(moment: Moment, loop: Loop | None) -> list[At]:
    """The tests that decide whether `moment` runs in a pass of `loop`, or else at all."""
    found = []
    for link in moment.chain:
        node, is_last = link.node, loop is not None and link.entry is loop.entry
        body = getattr(loop.node, "body", None) if loop else None
        tests = [each.test for each in ancestors(node) if isinstance(each, cst.If)] if node else []
        passed = (each.node for each in link.tests if each.context is link.context)
        for test in dict.fromkeys((*tests, *passed)):
            is_own = isinstance(test, cst.BaseExpression) and scope_of(test) is link.step.scope
            if is_own and (not is_last or is_inside(test, body)):
                found.append(At(test, link.context))  # type: ignore[arg-type]
        if is_last:
            break
    return found


def periods(test: At, depth: int = 0) -> Iterator[At]:
    """The `n` of each `i % n` that a test rests on, or of `count == n` that restarts the count."""
    holder = parent(test.node)
    if isinstance(test.node, cst.Comparison) and isinstance(holder, cst.If):
        resets = (each for each in walk(holder.body) if isinstance(each, cst.Assign))
        zeroed = {dotted(each.targets[0].target) for each in resets if number(each.value) == 0}
        if dotted(test.node.left) in zeroed - {None}:
            yield At(test.node.comparisons[0].comparator, test.context)
    for node in walk(test.node):
        if isinstance(node, cst.BinaryOperation) and isinstance(node.operator, cst.Modulo):
            yield At(node.right, test.context)
        elif isinstance(node, cst.Name | cst.Call) and depth < 2:
            for value in infer(node, test.context):
                is_test = isinstance(value, Result) and isinstance(value.node, cst.Comparison)
                if is_test:
                    yield from periods(At(value.node, value.context), depth + 1)  # type: ignore[attr-defined]


def recurs_in(moment: Moment, loop: Loop) -> bool:
    """Whether it can run in several passes, unlike what is done for the last batch alone."""
    guards = guards_in(moment, loop)
    is_periodic = any(any(periods(guard)) for guard in guards)
    if not is_periodic and any(_picks_one_pass(guard.node, loop) for guard in guards):
        return False
    return moment in onward(moment, inside=loop)


def is_retry(loop: Loop) -> bool:
    """Whether it goes round again only after an exception."""
    body = _statements(getattr(loop.node, "body", None))
    tries = [each for each in body if isinstance(each, cst.Try)]
    blocks = [block for each in tries for block in (each.body, each.orelse and each.orelse.body)]
    certain = [*body, *(each for block in blocks for each in _statements(block))]
    return bool(tries) and any(isinstance(each, cst.Break | cst.Return) for each in certain)


def _statements(block: cst.CSTNode | None) -> list[cst.CSTNode]:
    lines = getattr(block, "body", ())
    return [s for e in lines for s in (e.body if isinstance(e, cst.SimpleStatementLine) else [e])]


def _picks_one_pass(test: cst.BaseExpression, loop: Loop) -> bool:
    """As `if i == len(loader) - 1:` does. One that leaves the pass early picks the others."""
    holder = next((each for each in ancestors(test) if isinstance(each, cst.If)), None)
    if not holder or any(isinstance(each, cst.Continue | cst.Break) for each in walk(holder.body)):
        return False
    is_equality = any(isinstance(getattr(each, "operator", None), cst.Equal) for each in walk(test))
    says_last = any("last" in name_words(each) for each in walk(test))
    return says_last or (is_equality and varies_in(test, loop))


def varies_in(node: cst.CSTNode, loop: Loop) -> bool:
    """Whether it reads a variable that the loop assigns."""
    names = (each for each in walk(node) if isinstance(each, cst.Name))
    return any(is_inside(b.target, loop.node) for name in names for b in bindings_of(name))


def are_alternatives(one: Moment, other: Moment, loop: Loop) -> bool:
    """Whether they lie on the two sides of a test that comes out the same in every pass."""
    opposite = {(structure(test.node), not test.outcome) for test in one.tests}
    return any(
        (structure(test.node), test.outcome) in opposite and _is_settled(test, loop)
        for test in other.tests
    )


def _is_settled(test: Test, loop: Loop) -> bool:
    is_counting = any(isinstance(each, cst.BinaryOperation | cst.Call) for each in walk(test.node))
    return not is_counting and not varies_in(test.node, loop)


def may_run_together(one: Moment, other: Moment) -> bool:
    """False if they are under different tests of the same thing, which may exclude each other."""
    mine, theirs = set(one.tests), set(other.tests)
    return not any(
        _subjects(a.node) & _subjects(b.node)
        and (a.outcome, structure(a.node)) != (b.outcome, structure(b.node))
        for a in mine - theirs
        for b in theirs - mine
    )


def _subjects(test: cst.CSTNode) -> set[str]:
    """The whole variables and attributes that it reads: `args.amp`, but not `args`."""
    nodes = list(walk(test))
    parts = {node.value for node in nodes if isinstance(node, cst.Attribute)}
    return {dotted(node) or "" for node in nodes if node not in parts} - {"", "None"}


def is_renewed_in(line: Timeline, thing: At, loop: Loop) -> bool:
    """Whether it may be another object in each pass: built in the loop, or picked by it."""
    made = {moment.call for moment in line.calls if loop in moment.loops}
    if isinstance(thing.node, cst.Subscript) and varies_in(thing.node, loop):
        return True
    for value in (*infer(thing), *infer(thing.node, SHALLOW)):
        while isinstance(value, Part) and value.attribute:
            value = value.whole
        place = place_of(value)
        target = getattr(loop.node, "target", None)
        if place and target and is_inside(place, target):
            return True
    for value in infer(thing).present:
        while isinstance(value, Part):
            if value.key is EACH and is_inside(value.node, loop.node):
                return True
            value = value.whole
        calls = (each.call for each in invocations_of(getattr(value, "context", None)))
        is_fetched = isinstance(value, Result) and value.operation == ".optimizers"
        if not is_fetched and not made.isdisjoint({place_of(value), *calls} - {None}):
            return True
    return False
