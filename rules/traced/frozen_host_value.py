"""Traced code draws a Python or NumPy random number, or reads a clock, and that happens only once.

`jax.jit`, `tf.function`, the `lax` loops, `Dataset.map` and Keras run a function's Python once for
each signature, and then replay the graph. The number becomes a constant: every image gets the same
flip, and every step the same noise. The project's functions that such code calls are traced too.

It is reported when the value reaches a result or a branch. Quiet: a generator that is seeded within
the trace; values that are only logged or that initialise a variable; the `seed=` of a stateful
TensorFlow operation; functions given to `py_function`, `numpy_function`, `from_generator` or a JAX
callback; branches for eager mode; and `torch.compile`, which draws anew.

Draw with `tf.random`, or with `jax.random` from a key that is an argument. Pass the time in.

Reported in tensorflow/tensorflow#40620.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.tracing.runs import TracedRun, is_under, runs_under
from mlint.domains.tracing.traces import STARTS_A_TRACE, traces_in
from mlint.facts import host, tensorflow_api
from mlint.toolkit import (
    Instance,
    Reaches,
    Report,
    Result,
    Scope,
    Use,
    Uses,
    argument,
    called,
    cst,
    infer,
    influences,
    last_word,
    method_name,
    parent,
    quote,
    receiver,
    rule,
    types_of,
)

_SOURCES = Uses(host.DRAWS, host.CLOCKS, host.GENERATOR_DRAWS)
_ONLY_AT_FIRST = ("Variable", "add_weight", "Constant", "constant_initializer", "param", "variable")
_UPDATES = ("assign", "assign_add", "assign_sub", "apply_gradients", "update_state")


@rule("ML603", "frozen-host-value", on=STARTS_A_TRACE & Reaches(_SOURCES))
def check(scope: Scope) -> Iterator[Report]:
    for run in (run for trace in traces_in(scope) for run in runs_under(trace)):
        for call in run.nodes(cst.Call):
            is_clock = called(call) in host.CLOCKS
            if not (is_clock or _is_fresh_draw(call, run)) or not _matters(call, run):
                continue
            source = "`jax.random` and a key argument" if run.trace.is_jax else "`tf.random`"
            yield Report(
                call,
                f"{quote(call.func)} runs only while {run.trace.label} traces this code, so "
                f"every {_unit(run)} gets the same {'time' if is_clock else 'draw'}",
                "read the clock outside the traced code" if is_clock else f"draw with {source}",
                related=run.trail,
                context=run.frame,
            )


def _unit(run: TracedRun) -> str:
    return {"dataset": "element", "loop": "pass", "keras": "batch"}.get(run.trace.kind, "call")


def _is_fresh_draw(call: cst.Call, run: TracedRun) -> bool:
    """One that would differ from call to call if the code ran eagerly."""
    if name := called(call):
        seeder = f"{name.rpartition('.')[0]}.seed"
        calls = (other for each in run.family for other in each.scope.calls if each.holds(other))
        return name in host.DRAWS and not any(called(c) == seeder and c.args for c in calls)
    holder = receiver(call)
    if method_name(call) not in host.GENERATOR_DRAWS or not holder:
        return False
    made = infer(holder, run.frame).made_by(host.GENERATORS)
    if not made:
        return not host.GENERATOR_TYPES.isdisjoint(types_of(holder, run.frame))
    return not all(_is_seeded_anew(generator, run) for generator in made)


def _is_seeded_anew(generator: Result | Instance, run: TracedRun) -> bool:
    node = generator.node
    return isinstance(node, cst.Call) and bool(node.args) and is_under(node, run)


def _matters(call: cst.Call, run: TracedRun) -> bool:
    if isinstance(parent(call), cst.Expr):
        return last_word(call.func) == "shuffle"  # in place
    return any(_has_effect(use, run) for use in influences(call, run.frame, _ends_the_harm))


def _has_effect(use: Use, run: TracedRun) -> bool:
    if use.role == "returned":
        return any(each.is_handed_over and each.holds(use.node) for each in run.family)
    if use.role == "passed":
        return method_name(use.node) in _UPDATES
    return use.role == "tested" or (use.role == "stored" and isinstance(use.node, cst.Subscript))


def _ends_the_harm(use: Use) -> bool:
    call = use.node
    if use.role != "passed" or not isinstance(call, cst.Call):
        return False
    if last_word(call.func) in _ONLY_AT_FIRST or argument(call, None, "name") is use.value.node:
        return True
    is_stateful = called(call) in tensorflow_api.STATEFUL_RANDOM
    return is_stateful and argument(call, None, "seed") is use.value.node
