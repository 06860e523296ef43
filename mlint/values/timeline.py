"""The calls of a scope in the order that they run, with the project's helpers opened up.

This is the one summary of what a function does: a step that is split over helpers and methods
reads like one that is not.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from mlint.base.lazy import lazy
from mlint.semantic.bindings import bindings_of
from mlint.semantic.flow import Step, loops_around
from mlint.semantic.memo import query, remembered
from mlint.semantic.reach import may_lead_to
from mlint.semantic.scopes import Scope, body_of
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.syntax.sites import Reaches
from mlint.syntax.trees import dotted, walk
from mlint.values.classes import all_methods
from mlint.values.constants import truth
from mlint.values.data import is_data, is_on_data
from mlint.values.evidence import tests_passed
from mlint.values.frames import frame_of, names_outside_code, targets
from mlint.values.inference import infer
from mlint.values.model import At, Context, Frame, Instance, Routine, Value

_MAX_DEPTH = 7  # of helpers
_MAX_OPENED = 60  # helpers in all
_MAX_ALTERNATIVES = 4  # A script that picks one of forty trainers would be laid out forty times.

# Which helpers to open: those that may lead to a mark, or those that a function picks.
Interest: TypeAlias = "Reaches | Callable[[Function], bool]"


class Loop(NamedTuple):
    node: cst.CSTNode
    entry: Moment | None  # the call whose helper has the loop
    context: Context

    @property
    def head(self) -> At:
        """What a `for` or a `yield from` goes through, or what a `while` tests."""
        node: Any = getattr(self.node, "for_in", self.node)
        if isinstance(node, cst.Yield) and isinstance(node.value, cst.From):
            return At(node.value.item, self.context)
        return At(node.test if isinstance(node, cst.While) else node.iter, self.context)


class Test(NamedTuple):
    node: cst.CSTNode
    outcome: bool
    context: Context


@dataclass(eq=False)
class Moment:
    """A call as it is reached in one way. The joints between calls have no `call`."""

    index: int  # Only a loop leads to a lower one.
    step: Step
    context: Context
    entry: Moment | None  # the call whose helper this lies in
    call: cst.Call | None = None
    is_opened: bool = False  # The moments of its helper follow it.
    is_cut_off: bool = False  # Its helper matters, but was too deep, too long or unreadable.
    before: list[Moment] = field(default_factory=list)
    after: list[Moment] = field(default_factory=list)

    @property
    def chain(self) -> list[Moment]:
        """Itself and the calls that lead to it, innermost first."""
        return [self, *self.entry.chain] if self.entry else [self]

    @property
    def node(self) -> cst.CSTNode | None:
        """Its call. A joint stands for the code of its step that comes before any call."""
        return self.call or next(iter(self.step.nodes), None)

    @lazy
    def loops(self) -> list[Loop]:
        """Those that repeat it, in its callers too. Innermost first."""
        around = loops_around(self.node) if self.node else []
        own = [Loop(node, self.entry, self.context) for node in around]
        return own + (self.entry.loops if self.entry else [])

    @lazy
    def tests(self) -> list[Test]:
        """Those that every path to it has passed, in its callers too. Latest first."""
        passed = tests_passed(self.node) if self.node else ()
        own = [Test(step.test, step.outcome, self.context) for step in passed if step.test]
        return own + (self.entry.tests if self.entry else [])


class Timeline:
    def __init__(self, scope: Scope, interest: Interest, context: Context) -> None:
        self._interest = interest
        self._opened = 0
        self.moments: list[Moment] = []
        self.start, self.exits = self._lay_out(scope, context, None)
        self.calls = [each for each in self.moments if each.call]

    def __del__(self) -> None:
        """It lasts as long as the check. With these cycles cut, it is freed at once."""
        for moment in self.moments:
            del moment.before, moment.after

    def _lay_out(
        self, scope: Scope, context: Context, entry: Moment | None
    ) -> tuple[Moment, list[Moment]]:
        firsts: dict[Step, Moment] = {}
        lasts: dict[Step, list[Moment]] = {}
        for step, calls, heads, is_idle in _plan(scope):
            earlier = [each for before in step.before for each in lasts.get(before, ())]
            if step.index and (not earlier or _is_ruled_out(step, context)):
                continue
            if is_idle and len(earlier) == 1:
                lasts[step] = earlier
                continue
            firsts[step] = self._add(step, context, entry, earlier)
            ends = [firsts[step]]
            for call in calls:
                ends = self._run(call, self._add(step, context, entry, ends))
            lasts[step] = ends
            for head in heads:
                if head in firsts:
                    _link(ends, firsts[head])
        return firsts[scope.flow.steps[0]], [m for end in scope.exits for m in lasts.get(end, ())]

    def _add(self, step: Step, context: Context, entry: Moment | None, to: list[Moment]) -> Moment:
        self.moments.append(moment := Moment(len(self.moments), step, context, entry))
        _link(to, moment)
        return moment

    def _run(self, call: cst.Call, moment: Moment) -> list[Moment]:
        """Where the call leaves off."""
        moment.call, ends = call, []
        if names_outside_code(call) or is_on_data(call):
            return [moment]
        found = targets(call, moment.context)
        for target in found or [None]:
            frame = frame_of(target) if target else None
            body = self._body(frame, moment, len(found)) if frame else None
            if body:
                moment.is_opened = True
                self._opened += 1
                first, exits = self._lay_out(body, frame, moment)
                _link([moment], first)
                ends += exits or [moment]  # One that only raises is there to be overridden.
            else:
                ends.append(moment)
        return list(dict.fromkeys(ends))

    def _body(self, frame: Frame, moment: Moment, alternatives: int) -> Scope | None:
        function = frame.code
        if not isinstance(function, Function):
            return None
        if not self._matters(function) and not self._is_given_a_lead(function, frame):
            return None
        chain = moment.chain
        is_running = any(getattr(each.context, "code", None) is function for each in chain)
        has_room = len(chain) <= _MAX_DEPTH and self._opened < _MAX_OPENED
        has_room &= alternatives <= _MAX_ALTERNATIVES
        body = body_of(function) if has_room and not is_running else None
        moment.is_cut_off |= not body
        return body

    def _matters(self, function: Function) -> bool:
        interest = self._interest
        return (
            may_lead_to(function, interest) if isinstance(interest, Reaches) else interest(function)
        )

    def _is_given_a_lead(self, function: Function, frame: Frame) -> bool:
        """As `run(agent)` is, if it calls `agent.update()` and that leads to the mark."""
        is_holder = isinstance(frame.receiver, Instance) and function.name != "forward"
        built = getattr(frame.receiver, "invocation", None) if is_holder else None
        for invocation in filter(None, (frame.invocation, built)):
            for operand in (*invocation.positional, *(each for _, each in invocation.keywords)):
                if isinstance(operand, At) and dotted(operand.node) and not is_data(operand.node):
                    leads = (f for value in infer(operand) for f in _callable(value, function))
                    if any(map(self._matters, leads)):
                        return True
        return False


class _Stretch(NamedTuple):
    step: Step
    calls: list[cst.Call]
    heads: list[Step]  # of the loops that it goes round to
    is_idle: bool  # It has no code, and no loop turns at it, so it needs no moment.


@remembered
def _plan(scope: Scope) -> list[_Stretch]:
    """What is the same in every run of a function."""
    found, wrappers = [], {cst.SimpleStatementLine, cst.IndentedBlock, cst.Else}
    for step in scope.flow.steps:
        calls = [node for node in step.nodes if type(node) is cst.Call]
        heads = [head for head in step.after if head.index <= step.index]
        has_code = not wrappers.issuperset(map(type, step.nodes))
        is_idle = not has_code and not heads and len(step.before) == 1
        found.append(_Stretch(step, calls, heads, is_idle))
    return found


def _callable(value: Value, caller: Function) -> list[Function]:
    """What `caller` may run by way of a value that it is given."""
    if isinstance(value, Routine) and isinstance(value.code, Function):
        return [value.code]
    if not isinstance(value, Instance) or not isinstance(value.cls, Class):
        return []
    return [each for each in all_methods(value.cls) if each.name in caller.digest.called]


@query()
def timeline(scope: Scope, interest: Interest, context: Context = None) -> Timeline:
    """Helpers that cannot lead to the mark may be left closed, so ask only about such calls."""
    return Timeline(scope, interest, context)


def _link(earlier: list[Moment], later: Moment) -> None:
    for each in earlier:
        each.after.append(later)
        later.before.append(each)


def _is_ruled_out(step: Step, context: Context) -> bool:
    """As `if training:` is in `run_epoch(training=False)`."""
    if not step.test or not isinstance(context, Frame) or not _asks_of_parameters(step.test):
        return False
    return truth(step.test, context) is (not step.outcome)  # type: ignore[arg-type]


@remembered
def _asks_of_parameters(test: cst.CSTNode) -> bool:
    if not isinstance(test, cst.Name | cst.Comparison):
        return False
    names = [node for node in walk(test) if isinstance(node, cst.Name | cst.Call | cst.Attribute)]
    read = (bindings_of(name) if isinstance(name, cst.Name) else None for name in names)
    return all(each is not None and all(b.kind == "parameter" for b in each) for each in read)


def reachable(
    start: Moment,
    *,
    forward: bool = True,
    stop: Callable[[Moment], object] | None = None,
    same_pass: bool = False,
) -> Iterator[Moment]:
    """The calls that can run after `start`, or before it. No path goes past one that `stop` takes.

    With `same_pass`, no loop around `start` goes round again.
    """
    pending, seen = [start], set()
    while pending:
        here = pending.pop()
        for moment in here.after if forward else here.before:
            head, tail = (moment, here) if forward else (here, moment)
            if moment in seen or (same_pass and _repeats(start, head, tail)):
                continue
            seen.add(moment)
            if moment.call:
                yield moment
            if not (moment.call and stop and stop(moment)):
                pending.append(moment)


def _repeats(moment: Moment, head: Moment, tail: Moment) -> bool:
    """Whether going from `tail` to `head` starts another pass of a loop around `moment`."""
    if head.index > tail.index:
        return False
    return head.index <= moment.index <= max(each.index for each in head.before)


def nearest(
    start: Moment,
    is_event: Callable[[Moment], object],
    *,
    forward: bool = True,
    same_pass: bool = False,
) -> list[Moment]:
    """The first event on each path from `start`, or the last on each path to it."""
    found = reachable(start, forward=forward, stop=is_event, same_pass=same_pass)
    return sorted(filter(is_event, found), key=lambda moment: moment.index)
