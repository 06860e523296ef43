"""A training loop steps an optimizer whose gradients nothing ever clears.

`backward()` adds to the gradients that are already there. With no `zero_grad()` in the loop, each
step uses the sum of all the gradients so far, and training overshoots or diverges.

The loop may be split over helpers, methods and files, or be Lightning's, around a `training_step`
that optimizes by hand. A `zero_grad()` of a second optimizer does not count, nor does one in the
branch that is not taken. A method that steps its object's optimizer in no visible loop gets a
warning, if nothing in its class or file clears gradients. So does a step in a loop such as
`range(args.critic_steps)` that is cleared for beforehand, since the count may be 1, and one in a
function that is named as a test or a benchmark.

Quiet: an optimizer that is built in the loop, or given there to code that mlint cannot read; a loop
that clears the gradients in any way; `step(closure)`; and engines, whose `backward(loss)` and
`step()` see to it.

Call `optimizer.zero_grad()` in each pass.

Reported in wenet-e2e/wekws#73.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.steps.clearing import is_cleared_elsewhere, may_clear
from mlint.domains.steps.events import Act, Event, Training, is_lightning_hook, training
from mlint.domains.steps.objects import is_one_object
from mlint.domains.steps.paths import (
    are_alternatives,
    is_renewed_in,
    onward,
    recurs_in,
    shared_loops,
)
from mlint.facts.steps import BACKWARDS, TRIAL_WORDS
from mlint.toolkit import (
    At,
    Calls,
    Construct,
    Has,
    Instance,
    Level,
    Reaches,
    Report,
    Runs,
    Scope,
    argument,
    called,
    cst,
    dotted,
    infer,
    number,
    place_of,
    quote,
    rule,
    self_attribute,
    words_of,
)

_BACKWARD, _STEP = Calls(BACKWARDS), Calls("step")
_SITE = (Has(Construct.LOOP) & Reaches(_BACKWARD) & Reaches(_STEP)) | (_STEP & Runs(_BACKWARD))


@rule("ML511", "missing-zero-grad", on=_SITE)
def check(scope: Scope) -> Iterator[Report]:
    run = training(scope)
    reported: list[At] = []
    for step in run.all(Act.STEP):
        optimizer = step.subject
        if not optimizer or any(is_one_object(optimizer, each) for each in reported):
            continue
        if step.has_closure:
            continue
        level: Level = "error"
        backward = _uncleared_in_loop(run, step, optimizer)
        problem = f"nothing in this loop clears the gradients of {quote(optimizer.node)}, so each"
        if not backward:
            backward = _uncleared_in_method(scope, run, step, optimizer)
            problem = f"nothing clears the gradients of {quote(optimizer.node)}, so each"
            if not is_lightning_hook(scope, "training_step"):
                level, problem = "warning", f"{problem} later call's"
        elif backward and _may_run_once(run, step, optimizer):
            level, problem = "warning", f"{problem} further pass's"
        if backward and words_of(scope.name) & TRIAL_WORDS:
            level, problem = "warning", problem.replace(", so each", ", so if it is to learn, each")
        if backward:
            reported.append(optimizer)
            yield Report(
                step.node,
                f"{problem} step uses the sum of all earlier gradients",
                f"call `{dotted(optimizer.node) or 'optimizer'}.zero_grad()` in each pass",
                related=((backward.node, "this adds to the gradients"),),
                level=level,
                context=step.moment.context,
            )


def _uncleared_in_loop(run: Training, step: Event, optimizer: At) -> Event | None:
    """A backward of the innermost loop that repeats both, if that loop never clears."""
    for loop in step.moment.loops:
        backwards = [
            b for b in run.all(Act.BACKWARD) if loop in shared_loops(b.moment, step.moment)
        ]
        backwards = [b for b in backwards if not are_alternatives(b.moment, step.moment, loop)]
        if not backwards or not recurs_in(step.moment, loop):
            continue
        if is_renewed_in(run.line, optimizer, loop):
            return None
        clears = (each for each in may_clear(run, optimizer) if loop in each.loops)
        is_cleared = any(not are_alternatives(each, step.moment, loop) for each in clears)
        return None if is_cleared else backwards[0]
    return None


def _may_run_once(run: Training, step: Event, optimizer: At) -> bool:
    """Whether they are cleared ahead of a loop whose count is a setting, which is often 1."""
    head = step.moment.loops[0].head
    count = argument(head.node, 0) if called(head.node) == "range" else None  # type: ignore[arg-type]
    if not isinstance(count, cst.Attribute | cst.Subscript) or number(count, head.context):
        return False
    return not onward(step.moment, forward=False).isdisjoint(may_clear(run, optimizer))


def _uncleared_in_method(scope: Scope, run: Training, step: Event, optimizer: At) -> Event | None:
    """A backward of a method that is there to be called again, by Lightning or by its users."""
    is_plain = not is_lightning_hook(scope, "training_step")
    if is_plain:
        values, calls = infer(optimizer).present, {moment.call for moment in run.line.calls}
        is_kept = all(isinstance(v, Instance) and v.invocation for v in values)
        is_own = step.moment.entry is None and self_attribute(optimizer.node)
        if not (is_own and is_kept) or scope.name.startswith("test"):
            return None
        if not calls.isdisjoint(map(place_of, values)):
            return None
    if may_clear(run, optimizer) or is_cleared_elsewhere(run, by_its_users=is_plain):
        return None
    earlier = onward(step.moment, forward=False)
    return next((each for each in run.all(Act.BACKWARD) if each.moment in earlier), None)
