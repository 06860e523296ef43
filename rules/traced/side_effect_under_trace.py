"""Traced code updates Python state, and that happens only once.

`jax.jit`, `tf.function`, the `lax` loops, `Dataset.map` and Keras run a function's Python once for
each signature. `self.step += 1` there counts to 1, `self.key` is left holding a tracer, and a list
gets one symbolic entry in place of a history.

It is reported when a captured attribute, item, `global` or `nonlocal` is computed from its own old
value, and when a traced value is appended to a captured list that is not just read within the
trace. Quiet: counters that are named for tracing or compiling, or that are used only in names and
assertions; lazy creation; Flax variables; and state that the trace first resets or loads.

Return the new state, or keep it in a `tf.Variable` and call `assign_add`.

Reported in bayesflow-org/bayesflow#223.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlint.domains.tracing.dependence import (
    Reassignment,
    holders_of,
    is_first_time,
    is_spelled_alike,
    writes_in,
)
from mlint.domains.tracing.runs import TracedRun, is_captured, is_traced, is_under, runs_under
from mlint.domains.tracing.state import is_captured_target, reads_of
from mlint.domains.tracing.traces import STARTS_A_TRACE, traces_in
from mlint.toolkit import (
    Container,
    Report,
    Scope,
    ancestors,
    cst,
    infer,
    last_word,
    method_name,
    parent,
    quote,
    receiver,
    rule,
    statement_of,
    tests_passed,
)

_COUNTS_TRACES = re.compile(r"trac(e|ing)|compil", re.IGNORECASE)
_GROWS, _EMPTIES = ("append", "extend", "appendleft"), ("clear", "pop", "popleft")


@rule("ML605", "side-effect-under-trace", on=STARTS_A_TRACE)
def check(scope: Scope) -> Iterator[Report]:
    for run in (run for trace in traces_in(scope) for run in runs_under(trace)):
        once = f"only while {run.trace.label} traces this code"
        remedy = "return the new state" if run.trace.is_jax else "`assign` to a `tf.Variable`"
        for write in writes_in(run.scope):
            if run.runs(write.target) and _is_lost_update(write, run):
                problem = f"{quote(write.target)} is updated {once}, and not each time that it runs"
                yield Report(write.target, problem, remedy, run.trail, context=run.frame)
        for call in run.nodes(cst.Call):
            if (holder := receiver(call)) and _leaks(call, holder, run):
                problem = (
                    f"{quote(holder)} grows {once}, and gets a symbolic value in place of data"
                )
                remedy = "return the value, and collect it outside the traced code"
                yield Report(call, problem, remedy, run.trail, context=run.frame)


def _is_lost_update(write: Reassignment, run: TracedRun) -> bool:
    target = write.target
    if not is_captured_target(target, run) or not write.is_update or write.is_lazy:
        return False
    if write.only_converts or any(_COUNTS_TRACES.search(last_word(h)) for h in holders_of(target)):
        return False
    operators = {type(getattr(parent(w.target), "operator", 0)) for w in (write, *write.siblings)}
    if operators == {cst.AddAssign, cst.SubtractAssign}:  # a depth, which is put back
        return False
    reads = [read for read in reads_of(target) if statement_of(read) is not statement_of(target)]
    return not (reads and all(map(_is_bookkeeping, reads))) and not _is_reset(target, run)


def _is_bookkeeping(read: cst.CSTNode) -> bool:
    """In an assertion, or in the name of an operation."""
    for outer in ancestors(read):
        if isinstance(outer, cst.Assert):
            return True
        if isinstance(outer, cst.Arg) and last_word(outer.keyword) == "name":
            return True
        if isinstance(outer, cst.Call) and re.match("assert|name_scope", last_word(outer.func)):
            return True
    return False


def _is_reset(place: cst.BaseExpression, run: TracedRun) -> bool:
    """Whether the trace itself gives it a fresh start, so that nothing is meant to last."""
    words = set(map(last_word, holders_of(place)[: -1 if len(holders_of(place)) > 1 else 1]))
    return any(
        last_word(write.target) in words - {""}
        and is_captured_target(write.target, each)
        and each.holds(write.target)
        and not (write.is_update or write.is_lazy)
        for each in run.family
        for write in writes_in(each.scope)
    )


def _leaks(call: cst.Call, holder: cst.BaseExpression, run: TracedRun) -> bool:
    if method_name(call) not in _GROWS or len(call.args) != 1 or not is_captured(holder, run):
        return False
    for step in tests_passed(call):
        if is_first_time(step) or (step.test and is_spelled_alike(step.test, holder)):
            return False
    is_list = any(isinstance(each, Container) for each in infer(holder, run.frame))
    if not is_list or not is_traced(call.args[0].value, run) or _is_reset(holder, run):
        return False
    reads = [read for read in reads_of(holder) if not _only_grows(read)]
    inside = [read for read in reads if is_under(read, run)]
    if any(last_word(parent(read)) in _EMPTIES for read in inside):
        return False
    outside = [read for read in reads if read not in inside]
    return not inside if not outside else not all(map(_is_bookkeeping, outside))


def _only_grows(read: cst.CSTNode) -> bool:
    outer = (each for each in ancestors(read) if not isinstance(each, cst.Subscript))
    return last_word(next(outer, None)) in _GROWS
