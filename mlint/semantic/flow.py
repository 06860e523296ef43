"""The paths through one function or script, and what can be asked of them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import TYPE_CHECKING, Literal

from mlint.semantic.memo import memo, query
from mlint.syntax import cst

if TYPE_CHECKING:
    from mlint.semantic.scopes import Scope
    from mlint.syntax.spellings import Import

BindingKind = Literal[
    "parameter",
    "assignment",  # name = value
    "element",  # for name in value
    "augmented",  # name += ...; the value is the right-hand side
    "context",  # with value as name
    "import",
    "definition",  # the target is the def or class statement
    "other",
]

_MAX_BINDINGS = 32  # per use of a name; keeps a long run of `if c: x = ...` linear


@dataclass(eq=False, slots=True)
class Binding:
    """One place where a variable gets a value."""

    variable: str
    kind: BindingKind
    target: cst.CSTNode
    value: cst.BaseExpression | None = None
    path: tuple[int | None, ...] = ()  # the indexes of an unpacking; None stands for `*rest`
    imported: Import | None = None
    step: Step = field(init=False)

    @property
    def name(self) -> str:
        return self.variable.partition("#")[0]


@dataclass(eq=False, slots=True)
class Step:
    """A stretch with no branch in it: first its test or binding takes effect, then its nodes."""

    index: int
    scope: Scope
    before: list[Step]
    after: list[Step]
    nodes: list[cst.CSTNode]  # in the order of evaluation
    is_live: bool
    binding: Binding | None = None
    test: cst.CSTNode | None = None  # an expression free of and, or and not; or a pattern
    outcome: bool = True
    is_handler: bool = False  # entered by an exception
    dominator: Step | None = None  # the last step that every path here goes through
    last_test: Step | None = None  # the last of those that has a test, which may be itself


class Flow:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.bindings: dict[str, list[Binding]] = {}
        self.outer_names: dict[str, Literal["global", "nonlocal"]] = {}
        self.end: Step | None = None  # where it runs off its last line
        self._reaching: dict[tuple[str, Step], tuple[Binding, ...]] = {}

    def reaching(self, variable: str, step: Step) -> tuple[Binding, ...]:
        """The bindings whose value `variable` can have at `step`."""
        bindings = self.bindings.get(variable, ())
        if len(bindings) < 2 and (not bindings or bindings[0].step.index <= step.index):
            return tuple(bindings)
        found: set[Binding] = set()
        pending, seen = [-step.index], {step}  # a heap, with the latest on top
        alike = []  # Every path goes through these before it meets a binding.
        while pending and len(found) <= _MAX_BINDINGS:
            here = self.steps[-heappop(pending)]
            if not pending and not found and (here is step or len(here.before) > 1):
                alike.append(here)
            if here.binding and here.binding.variable == variable:
                found.add(here.binding)
            elif (variable, here) in self._reaching:
                found.update(self._reaching[variable, here])
            else:
                for earlier in here.before:
                    if earlier not in seen:
                        seen.add(earlier)
                        heappush(pending, -earlier.index)
        ordered = sorted(found, key=lambda binding: binding.step.index)
        answer = tuple(ordered[-_MAX_BINDINGS:])
        for each in alike:
            self._reaching[variable, each] = answer
        return answer


def step_of(node: cst.CSTNode) -> Step:
    return memo().steps[node]


def parent(node: cst.CSTNode) -> cst.CSTNode | None:
    return memo().parents.get(node)


def ancestors(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """What `node` lies in, innermost first, up to its own function."""
    parents = memo().parents
    while node in parents and not isinstance(node, cst.FunctionDef):
        node = parents[node]
        yield node


def is_inside(node: cst.CSTNode, outer: cst.CSTNode | None) -> bool:
    return node is outer or any(ancestor is outer for ancestor in ancestors(node))


def loops_around(node: cst.CSTNode) -> list[cst.CSTNode]:
    """The loops and comprehensions that repeat `node`, innermost first."""
    loops: list[cst.CSTNode] = []
    for outer in ancestors(node):
        if isinstance(outer, cst.For):
            is_repeated = is_inside(node, outer.body)
        elif isinstance(outer, cst.BaseComp):
            is_repeated = not is_inside(node, outer.for_in.iter)
        else:
            is_repeated = isinstance(outer, cst.While)
        if is_repeated:
            loops.append(outer)
    return loops


def enclosing_tries(node: cst.CSTNode) -> list[cst.Try]:
    """The `try` statements that have `node` in their body, innermost first."""
    tries = (outer for outer in ancestors(node) if isinstance(outer, cst.Try))
    return [statement for statement in tries if is_inside(node, statement.body)]


def dominators(node: cst.CSTNode) -> Iterator[Step]:
    """The steps that every path to `node` goes through, latest first."""
    step: Step | None = step_of(node)
    while step:
        yield step
        step = step.dominator


def guards(node: cst.CSTNode) -> list[tuple[cst.CSTNode, bool]]:
    """The tests, with their outcomes, that every path to `node` has passed. Latest first."""
    return [(step.test, step.outcome) for step in dominators(node) if step.test]


def steps_after(
    start: Step, same_pass: bool = False, stop: Callable[[Step], bool] | None = None
) -> Collection[Step]:
    """The steps that can follow `start` without going through one that `stop` accepts.

    With `same_pass`, no loop goes round again.
    """
    seen: dict[Step, None] = {}
    pending = [start]
    while pending:
        here = pending.pop()
        for step in here.after:
            if step in seen or (same_pass and step.index <= here.index) or (stop and stop(step)):
                continue
            seen[step] = None
            pending.append(step)
    return seen


def goes_round(node: cst.CSTNode, loop: cst.CSTNode) -> bool:
    """Whether `node` can run on two passes of `loop`: not so just before a `break` or `return`."""
    entry, step = step_of(getattr(loop, "for_in", loop)).index, step_of(node)
    return step in steps_after(step, stop=lambda other: other.index <= entry)


def can_follow(later: cst.CSTNode, earlier: cst.CSTNode, same_pass: bool = False) -> bool:
    """Whether some path runs `earlier` and then `later`."""
    first, second = step_of(earlier), step_of(later)
    if first is second and _positions(first)[earlier] < _positions(first)[later]:
        return True
    return bool(_followers(first.scope, same_pass)[first.index] >> second.index & 1)


@query()
def _positions(step: Step) -> dict[cst.CSTNode, int]:
    return {node: position for position, node in enumerate(step.nodes)}


@query()
def _followers(scope: Scope, same_pass: bool) -> list[int]:
    """For each step, `steps_after` as bits, so that many questions cost little more than one."""
    found, has_grown = [0] * len(scope.flow.steps), True
    while has_grown:
        has_grown = False
        for step in reversed(scope.flow.steps):
            bits = 0
            for following in step.after:
                if not same_pass or following.index > step.index:
                    bits |= 1 << following.index | found[following.index]
            has_grown |= bits != found[step.index]
            found[step.index] = bits
    return found
