"""A loop consumes the same JAX random key on every pass.

Each pass then draws the same numbers: one dropout mask for a whole run, one order for every epoch.
This holds for Python's loops and comprehensions, where the key is never replaced, and for the
bodies of `lax.scan`, `fori_loop` and `while_loop`, where it is closed over or goes back into the
carry unchanged. A function of the project counts if its result feeds its next call, as in `w =
step(w, key)`, and it folds nothing into the key. Flax's `apply(..., rngs=...)` counts there too.

Quiet: `keys[i]`; a draw under `if i == 0`, or before `return` or `break`; a helper that scores each
candidate on the same noise; reordering several arrays alike; closures under `vmap`; and test files.

Split the key in each pass, or fold the step into it.

Reported in rlouf/blog-benchmark-rwmetropolis#1.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.tracing.advancing import repeating_loop
from mlint.domains.tracing.carries import advances_the_carry, stays_the_same
from mlint.domains.tracing.dependence import ingredients, is_spelled_alike, writes_in
from mlint.domains.tracing.keys import (
    CONSUMES_A_KEY,
    FLAX_STREAM,
    Consumption,
    consumptions,
    is_test_file,
)
from mlint.domains.tracing.runs import TracedRun, runs_under
from mlint.domains.tracing.traces import traces_in
from mlint.facts import jax_api
from mlint.toolkit import (
    Calls,
    Construct,
    Has,
    Report,
    Scope,
    argument,
    bindings_of,
    called,
    cst,
    is_inside,
    quote,
    rule,
    scope_of,
)


@rule("ML602", "key-not-advanced", on=(Has(Construct.LOOP) | Calls(jax_api.LOOPS)) & CONSUMES_A_KEY)
def check(scope: Scope) -> Iterator[Report]:
    if is_test_file(scope):
        return
    seen: list[tuple[Consumption, cst.CSTNode]] = []
    for use, loop, body in (*_in_python_loops(scope), *_in_lax_loops(scope)):
        if any(loop is other and is_spelled_alike(use.key, each.key) for each, other in seen):
            continue
        seen.append((use, loop))
        yield Report(
            use.call,
            f"the key {quote(use.key)} is the same on every pass of "
            f"{body.trace.label if body else 'this loop'}, so each pass draws the same numbers",
            "carry a new key from pass to pass, or fold the step into it"
            if body
            else "split the key in each pass, or fold the step into it",
            related=(*(body.trail if body else ()), *use.trail),
            context=body.frame if body else None,
        )


def _in_python_loops(scope: Scope) -> Iterator[tuple[Consumption, cst.CSTNode, TracedRun | None]]:
    for use in consumptions(scope):
        if loop := repeating_loop(use):
            is_plain = _is_plain_draw(use) and not _reorders_each(use, loop)
            if is_plain or _feeds_itself(use.call, loop):
                yield use, loop, None


def _is_plain_draw(use: Consumption) -> bool:
    return use.is_direct and use.group != FLAX_STREAM


def _reorders_each(use: Consumption, loop: cst.CSTNode) -> bool:
    """As in `[permutation(key, a) for a in (images, labels)]`."""
    keyword = jax_api.REORDERINGS.get(called(use.call))
    array = argument(use.call, 1, keyword) if keyword else None
    return isinstance(array, cst.Name) and any(
        each.kind == "element" and is_inside(each.target, loop) for each in bindings_of(array)
    )


def _feeds_itself(call: cst.Call, loop: cst.CSTNode) -> bool:
    """Whether it is given something that was computed from its result on the last pass."""
    given = ingredients(call)
    return any(
        write.value
        and is_inside(write.target, loop)
        and call.func in ingredients(write.value)
        and any(is_spelled_alike(write.target, read) for read in given)
        for write in writes_in(scope_of(call))
    )


def _in_lax_loops(scope: Scope) -> Iterator[tuple[Consumption, cst.CSTNode, TracedRun | None]]:
    for trace in (each for each in traces_in(scope) if each.kind == "loop"):
        for body in runs_under(trace)[:1]:
            for use in consumptions(body.scope):
                counts = _is_plain_draw(use) or advances_the_carry(use.call, body)
                if counts and body.runs(use.call) and stays_the_same(use.key, body):
                    yield use, trace.node, body
