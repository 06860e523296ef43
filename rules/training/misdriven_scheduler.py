"""A learning-rate scheduler is never stepped, or is stepped at the wrong pace or on the wrong sign.

- It is neither stepped nor handed on, while its optimizer steps. The rate stays what it was at the
  start, which is 0 for a warm-up. Without a warm-up this is a warning: the schedule may be left
  out on purpose.
- It is sized in batches, as by `len(loader)`, and stepped once an epoch, which is Lightning's
  default. Training ends before the schedule has begun. Or it is sized in epochs and stepped on
  every batch, and is over within the first epoch.
- `ReduceLROnPlateau` minimizes a value that is named as an accuracy, AUC, F1, Dice or IoU, or
  maximizes a loss. It then cuts the rate because the model improves.

Quiet: `steps_per_epoch=1`; a position that is passed to `step`; a negated metric; a scheduler class
of the project's own.

Move the `step()`, or set Lightning's `"interval": "step"` or the scheduler's `mode`.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.steps import schedules
from mlint.domains.steps.events import Act, Event, Training, is_lightning_hook, training
from mlint.domains.steps.loaders import is_over_batches
from mlint.domains.steps.objects import is_one_object
from mlint.domains.steps.paths import guards_in
from mlint.facts.schedulers import PLATEAU, SCHEDULERS
from mlint.toolkit import (
    At,
    Calls,
    Instance,
    Reaches,
    Report,
    Runs,
    Scope,
    argument,
    cst,
    infer,
    quote,
    rule,
)

_BUILDS = Calls(SCHEDULERS)


@rule("ML518", "misdriven-scheduler", on=_BUILDS | (Runs(Calls("step")) & Reaches(_BUILDS)))
def check(scope: Scope) -> Iterator[Report]:
    for scheduler in schedules.built_in(scope):
        if is_lightning_hook(scope, "configure_optimizers"):
            yield from _in_lightning(scope, scheduler)
        elif schedules.is_never_stepped(scheduler):
            yield _never_stepped(scheduler)
    run = training(scope)
    for step in run.all(Act.SCHEDULE):
        assert step.subject and isinstance(step.node, cst.Call)
        values = infer(step.subject).present
        given = argument(step.node, 0, "metrics")
        for scheduler in schedules.schedulers_among(values):
            if given and scheduler.operation == PLATEAU:
                metric = At(given, step.moment.context)
                wanted = schedules.wanted_mode(metric)
                yield from _wrong_sign(step.node, scheduler, metric, wanted)
            elif not step.node.args:
                yield from _wrong_pace(run, step, scheduler, is_alone=len(values) == 1)


def _never_stepped(scheduler: Instance) -> Report:
    assert isinstance(scheduler.node, cst.Call)
    is_cold = schedules.starts_low(scheduler)
    return Report(
        scheduler.node,
        f"nothing steps this {quote(scheduler.node.func)}, so the learning rate "
        + ("stays at the start of its warm-up" if is_cold else "never changes"),
        "call its `step()` after the optimizer's",
        level="error" if is_cold else "warning",
    )


def _wrong_pace(
    run: Training, step: Event, scheduler: Instance, is_alone: bool
) -> Iterator[Report]:
    assert step.subject and scheduler.node
    loops = step.moment.loops
    if not loops or (not is_alone and guards_in(step.moment, loops[0])):
        return  # The test may pick the schedulers that belong here.
    others = (e for e in run.all(Act.SCHEDULE) if e.subject and e.moment.loops[:1] != loops[:1])
    if any(e.subject and is_one_object(e.subject, step.subject) for e in others):
        return
    updates = [each.moment.loops for each in run.all(Act.STEP, Act.BACKWARD)]
    inner = [loop for each in updates if loops[0] in each for loop in each[: each.index(loops[0])]]
    is_per_batch = is_over_batches(loops[0]) or (
        not inner and loops[:1] in (u[:1] for u in updates)
    )
    if inner and not is_per_batch:
        if not schedules.is_sized_in_batches(scheduler, inner):
            return
        problem = "once an epoch, but its schedule is sized in batches, so it barely gets started"
        remedy = "step it after each batch"
    elif is_per_batch and not guards_in(step.moment, loops[0]):
        is_own_count = schedules.is_sized_by(scheduler, loops[:1])
        if is_own_count or not schedules.is_sized_by(scheduler, loops[1:]):
            return
        problem = "on every batch, but its schedule is sized in epochs, so it is over far too soon"
        remedy = "step it after each epoch"
    else:
        return
    related = ((scheduler.node, "the schedule is sized here"),)
    problem = f"{quote(step.subject.node)} is stepped {problem}"
    yield Report(step.node, problem, remedy, related, context=step.moment.context)


def _wrong_sign(at: cst.CSTNode, scheduler: Instance, metric: At, wanted: str) -> Iterator[Report]:
    mode = schedules.mode_of(scheduler)
    if wanted and mode and wanted != mode and scheduler.node:
        yield Report(
            at,
            f"`ReduceLROnPlateau` {mode}imizes {quote(metric.node)}, so it cuts the learning rate "
            "while the model improves",
            f'build it with `mode="{wanted}"`',
            related=() if at is scheduler.node else ((scheduler.node, "it is built here"),),
            context=metric.context,
        )


def _in_lightning(scope: Scope, scheduler: Instance) -> Iterator[Report]:
    settings = schedules.lightning_settings(scope, scheduler)
    if settings is None or not scheduler.node:
        return
    if scheduler.operation == PLATEAU and (metric := settings.get("monitor")):
        yield from _wrong_sign(scheduler.node, scheduler, metric, schedules.wanted_mode(metric))
    elif schedules.is_stepped_by_epoch(settings) and schedules.is_sized_in_batches(scheduler, []):
        yield Report(
            scheduler.node,
            "Lightning steps this scheduler once an epoch, but its schedule is sized in batches, "
            "so it barely gets started",
            'return it in a dict with `"interval": "step"`',
        )
