"""The values that a block reuses in the way that MXNet cannot differentiate, and the cure."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mlint.domains.mxnet.cycles import GradientCycle, gradient_cycles, post_order
from mlint.domains.mxnet.operations import CHAINED_FROM
from mlint.domains.mxnet.run import Extent, GraphRun, TraceOptions
from mlint.domains.mxnet.traces import trace, traces
from mlint.domains.mxnet.values import GraphEdge
from mlint.semantic.flow import parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope
from mlint.syntax import cst

# The second is for a model that is too large for the first.
_ATTEMPTS = (
    TraceOptions(2 * CHAINED_FROM, Extent.CHILDREN),
    TraceOptions(CHAINED_FROM, Extent.FACTORIES),
)
_MAX_CURES_TRIED = 6


@dataclass(frozen=True)
class Reuse:
    use: cst.CSTNode  # the one in the loop, or else the eighth
    mentions: frozenset[cst.CSTNode]  # every expression that gives the value
    count: int
    iterations: int | None  # If a count is unknown, it fails from this many on.
    start: cst.CSTNode | None  # Wrapping this in `identity` cures it.
    api: str  # what `F` is called there


@query(start=())
def reuses(scope: Scope) -> tuple[Reuse, ...]:
    found: dict[cst.CSTNode, Reuse] = {}
    attempts = list(_ATTEMPTS)
    for run in filter(_could_close_a_cycle, traces(scope)):
        while attempts and (larger := _again(scope, run, attempts[0])).steps_left < 0:
            del attempts[0]
        for use, cycle in _failures(larger).items() if attempts else ():
            if use not in found:
                found[use] = _describe(scope, larger, use, cycle)
    return tuple(found.values())


def _could_close_a_cycle(run: GraphRun) -> bool:
    """With more iterations, or if children whose outputs are joined add back their one input."""
    joined = Counter(
        (run.child_inputs[use.value], None if node.is_add else node)
        for node in post_order(run.outputs)
        for use in node.operands
        if use.value in run.child_inputs
    )
    return any(gradient_cycles(run.outputs)) or max(joined.values(), default=0) > 1


def _again(scope: Scope, run: GraphRun, options: TraceOptions) -> GraphRun:
    return trace(scope, options, dict(run.path))


def _failures(run: GraphRun) -> dict[cst.CSTNode, GradientCycle]:
    """By the place to report. What fails inside one child block is reported at that block."""
    return {
        _culprit(cycle).mention: cycle
        for cycle in gradient_cycles(run.outputs)
        if len(cycle.uses) >= CHAINED_FROM and not _is_a_childs(cycle)
    }


def _is_a_childs(cycle: GradientCycle) -> bool:
    child = cycle.add.child
    return bool(child) and sum(use.child is child for use in cycle.uses) >= CHAINED_FROM


def _culprit(cycle: GradientCycle) -> GraphEdge:
    repeats = Counter(use.mention for use in cycle.uses if use.loops)
    in_loops = (use for use in cycle.waiting if repeats[use.mention] > 1)
    return next(in_loops, None) or sorted(cycle.uses, key=lambda use: use.time)[CHAINED_FROM - 1]


def _describe(scope: Scope, run: GraphRun, use: cst.CSTNode, cycle: GradientCycle) -> Reuse:
    mentions = run.mentions.get(cycle.add.value, {})
    start, api = next(_cures(scope, run, cycle), (None, ""))
    count, iterations = len(cycle.uses), None
    passing = None
    for guess in range(run.options.guess + 1):
        smaller = _again(scope, run, replace(run.options, guess=guess))
        failure = next((c for c in _failures(smaller).values() if _is_same(c, cycle)), None)
        if failure:
            count = len(failure.uses)
            iterations = _iterations(passing, smaller, failure) if passing else None
            break
        passing = smaller
    return Reuse(use, frozenset(mentions), count, iterations, start, api)


def _is_same(one: GradientCycle, other: GradientCycle) -> bool:
    return one.add.mention is other.add.mention


def _iterations(passing: GraphRun, failing: GraphRun, cycle: GradientCycle) -> int:
    """How often the loop runs whose one further pass makes the difference."""
    loops = [loop for use in (_culprit(cycle), *cycle.uses) for loop in reversed(use.loops)]
    grown = (loop for loop in loops if failing.iterations.get(loop) != passing.iterations.get(loop))
    return next((failing.iterations[loop] for loop in grown), failing.options.guess)


def _cures(scope: Scope, run: GraphRun, cycle: GradientCycle) -> Iterator[tuple[cst.CSTNode, str]]:
    """Each is tried out: with the copy in place, the graph must have one failure fewer."""
    mentions = run.mentions.get(cycle.add.value, {})
    earlier = [node for node, time in mentions.items() if time <= cycle.add.time]
    failures = len(_failures(run))
    earlier.reverse()  # Among equals, the one nearest to the sum is best.
    for node in sorted(earlier, key=_awkwardness)[:_MAX_CURES_TRIED]:
        cured, merged = (
            _again(scope, run, replace(run.options, copied=node, merges_copies=merges))
            for merges in (False, True)
        )
        remaining = max(len(_failures(cured)), len(_failures(merged)))
        if cured.is_complete and remaining < failures and not cured.eager_uses:
            others = (
                _again(scope, each, replace(each.options, copied=node)) for each in traces(scope)
            )
            names = cured.copied_with.union(*(each.copied_with for each in others))
            if len(names) == 1 and "" not in names:
                yield node, names.pop()


def _awkwardness(node: cst.CSTNode) -> int:
    """`acc = x` is the natural place for the copy, and after it an operand of `+`."""
    outer = parent(node)
    if isinstance(node, cst.Name) and isinstance(outer, cst.Assign | cst.AnnAssign):
        return 0
    is_added = isinstance(outer, cst.BinaryOperation) and isinstance(outer.operator, cst.Add)
    return 1 if is_added else 2
