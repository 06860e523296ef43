"""The values that a block reuses in the way that MXNet cannot differentiate, and the cure."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mlint.analysis import cst
from mlint.analysis.flow import parent
from mlint.analysis.graphs.cycles import Cycle, cycles, post_order
from mlint.analysis.graphs.operations import CHAINED_FROM
from mlint.analysis.graphs.run import Options, Run
from mlint.analysis.graphs.traces import trace, traces
from mlint.analysis.graphs.values import Use
from mlint.analysis.project import query
from mlint.analysis.scopes import Scope

# The second is for nested loops that make the first too long to trace.
_LARGE_GUESSES = (2 * CHAINED_FROM, CHAINED_FROM)
_MAX_CURES_TRIED = 6


@dataclass(frozen=True)
class Reuse:
    use: cst.CSTNode  # the one in the loop, or else the eighth
    mentions: frozenset[cst.CSTNode]  # every expression that gives the value
    count: int
    iterations: int | None  # If a count is unknown, it fails from this many on.
    start: cst.CSTNode | None  # Wrapping this in `identity` cures it.
    api: str  # what `F` is called there


@query(on_cycle=())
def reuses(scope: Scope) -> tuple[Reuse, ...]:
    found: dict[cst.CSTNode, Reuse] = {}
    for sketch in filter(_has_a_shared_value, traces(scope)):
        runs = (_again(scope, sketch, Options(guess, is_thorough=True)) for guess in _LARGE_GUESSES)
        run = next((each for each in runs if each.is_complete), sketch)
        for use, cycle in _failures(run).items():
            if use not in found:
                found[use] = _describe(scope, run, use, cycle)
    return tuple(found.values())


def _has_a_shared_value(run: Run) -> bool:
    """Whether more iterations, or the code that was skipped, could close a cycle."""
    if next(cycles(run.outputs), None):
        return True
    uses = Counter(use.value for node in post_order(run.outputs) for use in node.operands)
    return run.skipped_code and max(uses.values(), default=0) > 2


def _again(scope: Scope, run: Run, options: Options) -> Run:
    return trace(scope, options, dict(run.path))


def _failures(run: Run) -> dict[cst.CSTNode, Cycle]:
    """By the place to report. What fails inside one child block is reported at that block."""
    return {
        _culprit(cycle).mention: cycle
        for cycle in cycles(run.outputs)
        if len(cycle.uses) >= CHAINED_FROM and not _is_a_childs(cycle)
    }


def _is_a_childs(cycle: Cycle) -> bool:
    child = cycle.add.child
    return bool(child) and sum(use.child is child for use in cycle.uses) >= CHAINED_FROM


def _culprit(cycle: Cycle) -> Use:
    repeats = Counter(use.mention for use in cycle.uses if use.loops)
    in_loops = (use for use in cycle.waiting if repeats[use.mention] > 1)
    return next(in_loops, None) or sorted(cycle.uses, key=lambda use: use.time)[CHAINED_FROM - 1]


def _describe(scope: Scope, run: Run, use: cst.CSTNode, cycle: Cycle) -> Reuse:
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


def _is_same(one: Cycle, other: Cycle) -> bool:
    return one.add.mention is other.add.mention


def _iterations(passing: Run, failing: Run, cycle: Cycle) -> int:
    """How often the loop runs whose one further pass makes the difference."""
    loops = [loop for use in (_culprit(cycle), *cycle.uses) for loop in reversed(use.loops)]
    grown = (loop for loop in loops if failing.iterations.get(loop) != passing.iterations.get(loop))
    return next((failing.iterations[loop] for loop in grown), failing.options.guess)


def _cures(scope: Scope, run: Run, cycle: Cycle) -> Iterator[tuple[cst.CSTNode, str]]:
    """Each is tried out: with the copy in place, the graph must have one failure fewer."""
    mentions = run.mentions.get(cycle.add.value, {})
    earlier = [node for node, time in mentions.items() if time <= cycle.add.time]
    # `acc = x` is the natural place, and after it whatever is nearest to the add.
    aliases = [node for node in earlier if _is_alias(node)]
    candidates = dict.fromkeys([*reversed(aliases), *reversed(earlier)])
    failures = len(_failures(run))
    for node in list(candidates)[:_MAX_CURES_TRIED]:
        cured = _again(scope, run, replace(run.options, copied=node))
        if cured.is_complete and len(_failures(cured)) < failures and not cured.eager_uses:
            others = (_again(scope, each, Options(1, copied=node)) for each in traces(scope))
            names = cured.copied_with.union(*(each.copied_with for each in others))
            if len(names) == 1 and "" not in names:
                yield node, names.pop()


def _is_alias(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.Name) and isinstance(parent(node), cst.Assign | cst.AnnAssign)
