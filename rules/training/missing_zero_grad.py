"""A training loop steps an optimizer whose gradients nothing ever clears.

`backward()` adds to the gradients that are already there. With no `zero_grad()` in the loop, each
step uses the sum of all the gradients so far, and training overshoots or diverges.

Only an optimizer that is built in the same function or script counts, since then all that happens
to it can be seen. Quiet: an optimizer that is built in the loop or handed on; a loop that clears
the gradients in any way, helpers included; engines, whose `backward(loss)` and `step()` see to it;
and `dist_autograd`, which keeps gradients per pass.

Call `optimizer.zero_grad()` in each pass.

Reported in wenet-e2e/wekws#73.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.training.clearing import calls_in, may_clear_gradients
from mlint.domains.training.journeys import Stop, stops
from mlint.domains.training.updates import is_backward, stepped
from mlint.facts import torch_api
from mlint.toolkit import (
    Calls,
    Kind,
    Report,
    Scope,
    called,
    cst,
    is_inside,
    kind_of,
    loops_around,
    method_name,
    origins,
    quote,
    rule,
    scope_of,
    step_of,
    steps_after,
    tests_passed,
)

_HARMLESS_READS = ("step", "zero_grad", "param_groups", "state_dict", "load_state_dict", "state")


@rule("ML511", "missing-zero-grad", on=Calls("backward") & Calls("step"))
def check(scope: Scope) -> Iterator[Report]:
    reported = set()
    for step in scope.calls:
        optimizer = stepped(step)
        if not isinstance(optimizer, cst.Name) or not (loops := loops_around(step)):
            continue
        built = _constructions(optimizer)
        if not built or built in reported or any(is_inside(each, loops[0]) for each in built):
            continue
        # A step that runs now and then may be cleared for by an outer loop.
        is_occasional = any(is_inside(s.test, loops[0]) for s in tests_passed(step) if s.test)
        loop = loops[-1] if is_occasional else loops[0]
        backward = next((call for call in calls_in(loops[0]) if is_backward(call)), None)
        if not backward or may_clear_gradients(loop, built) or not _repeats(step, loops[0]):
            continue
        if any(_hands_on(stop, step) for each in built for stop in stops(each)):
            continue
        reported.add(built)
        yield Report(
            step,
            f"nothing in this loop clears the gradients of {quote(optimizer)}, so each step uses "
            "the sum of all earlier gradients",
            f"call `{optimizer.value}.zero_grad()` in each pass",
            related=((backward, "this adds to the gradients"),),
        )


def _constructions(optimizer: cst.Name) -> tuple[cst.Call, ...]:
    """The calls that build it, if it is a library's optimizer that only this scope can reach."""
    scope, made = scope_of(optimizer), origins(optimizer)
    built = tuple(origin for origin in made if isinstance(origin, cst.Call))
    if any(torch_api.result_type(called(origin)) != torch_api.OPTIMIZER for origin in made):
        return ()
    if all(scope_of(call) is scope for call in built):
        return built
    # A script's global is as good as a local where nothing in the file could clear it.
    is_own = all(scope_of(call).outline is scope.outline for call in built)
    return built if is_own and "zero_grad" not in scope.outline.text else ()


def _repeats(step: cst.Call, loop: cst.CSTNode) -> bool:
    first = step_of(loop).index
    return step_of(step) in steps_after(step_of(step), stop=lambda other: other.index <= first)


def _hands_on(stop: Stop, step: cst.Call) -> bool:
    if stop.role == "read":
        return isinstance(stop.node, cst.Attribute) and stop.node.attr.value not in _HARMLESS_READS
    if isinstance(stop.node, cst.Call) and (
        method_name(stop.node) in ("step", "unscale_") or kind_of(stop.node) is Kind.SCHEDULER
    ):
        return False
    # What happens to it once the loop is over makes no difference.
    is_later = (
        scope_of(stop.node) is scope_of(step) and step_of(stop.node).index > step_of(step).index
    )
    return not is_later or is_inside(stop.node, loops_around(step)[-1])
