"""Traced code reads an attribute or a variable that other code goes on changing.

`jax.jit`, `tf.function` and Keras keep the value that they saw while tracing. An annealed weight
stays at its first value, and an evaluation keeps using the first parameters. That holds for
globals, for closure variables, and for `self` when it is static, bound or closed over, or under
TensorFlow.

It is reported when untraced code computes the value from its old one, outside construction, or
assigns it in a loop that also calls the traced function, or in a Keras callback. Quiet: values that
are set once; `Variable.assign`; a `self` that is a pytree; a writer that drops the compiled
function; and a function that is defined anew on each pass.

Pass the value as an argument, or keep it in a `tf.Variable`.

Reported in reservoirpy/reservoirpy#235 and ray-project/ray#34293.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.tracing.captures import Capture, captures_met_in
from mlint.domains.tracing.dependence import Reassignment
from mlint.domains.tracing.lifetimes import (
    is_construction,
    is_kept,
    is_replayed_in_a_loop,
    lies_between_calls,
    renews,
)
from mlint.domains.tracing.traces import STARTS_A_TRACE, USES_A_FRAMEWORK
from mlint.toolkit import (
    SHALLOW,
    UNKNOWN,
    Report,
    Scope,
    Sets,
    constant,
    cst,
    function_of,
    quote,
    rule,
    scope_of,
)

_CALLBACK_HOOKS = ("on_epoch_", "on_batch_", "on_train_batch_")


@rule("ML604", "stale-captured-value", on=STARTS_A_TRACE | (USES_A_FRAMEWORK & Sets()))
def check(scope: Scope) -> Iterator[Report]:
    reported = set()
    for capture, write in captures_met_in(scope):
        read, run = capture.read, capture.run
        if (run.trace, capture.name) in reported or not _goes_unseen(write, capture):
            continue
        reported.add((run.trace, capture.name))
        problem = f"{run.trace.label} keeps the value that {quote(read)} had when it was traced"
        remedy = "pass it as an argument" if run.trace.is_jax else "keep it in a `tf.Variable`"
        if scope_of(run.trace.node).outline is scope.outline:
            related = (*run.trail, (write.target, "it is changed here"))
            problem += ", and never sees it change"
            yield Report(read, problem, remedy, related, context=run.frame)
        else:
            related = (*run.trail, (read, "it is read here"))
            yield Report(write.target, f"{problem}, and never sees this change", remedy, related)


def _goes_unseen(write: Reassignment, capture: Capture) -> bool:
    trace, scope = capture.run.trace, scope_of(write.target)
    if write.is_lazy or write.only_converts:
        return False
    if is_replayed_in_a_loop(write.target, trace):
        return True
    writer = function_of(scope)
    is_variable = isinstance(write.target, cst.Name)
    declared = scope.flow.outer_names.get(capture.name) if is_variable else None
    if not writer or (is_variable and not declared):
        return write.is_update and lies_between_calls(write.target, trace)
    if is_construction(writer) or renews(scope, trace):
        return False
    if trace.kind == "keras" and scope.name.startswith(_CALLBACK_HOOKS):
        return write.is_update or constant(write.value, SHALLOW) is UNKNOWN
    return write.is_update and (declared == "nonlocal" or is_kept(trace))
