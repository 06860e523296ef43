"""Gradients are clipped at a point where that cannot do what was meant.

Clipping belongs between `backward()` and `step()`. Before the one or after the other it never
touches the gradients that the step uses. That is also so in Lightning's `training_step`, which ends
before Lightning runs `backward()`. With a `GradScaler` the clip also has to follow `unscale_`:
otherwise gradients that are 65,536 times too large are clipped and then divided by that scale, and
the model hardly moves.

The step may be split over helpers, methods and files. Where a function clips and then steps through
a scaler, and its callers are out of sight, the finding is a warning: one of them may unscale.

Quiet: the branch that runs without the scaler; clipping for a second optimizer that steps later; a
limit that is infinite, or multiplied by the scale.

Order the step as `backward()`, `scaler.unscale_(optimizer)`, clip, `step()`. In Lightning, give the
Trainer a `gradient_clip_val`.

Reported in pytorch/examples#1196.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.steps.clearing import out_of_sight
from mlint.domains.steps.events import Act, Event, Training, is_lightning_hook, training
from mlint.domains.steps.paths import calls_leading_to, closest, may_run_together, seen_from
from mlint.domains.steps.scaling import is_enabled, is_scaled_limit, only_measures
from mlint.facts.torch_api import CLIPPERS
from mlint.toolkit import (
    Calls,
    Defines,
    Level,
    Moment,
    Reaches,
    Report,
    Runs,
    Scope,
    called,
    dotted,
    quote,
    rule,
)

_BACKWARDS = (Act.BACKWARD, Act.FOREIGN_BACKWARD)
_CLIPS = Calls(CLIPPERS)
_PARTS = Runs(Calls("backward", "manual_backward", "step")) | Defines("training_step")


@rule("ML506", "misplaced-grad-clip", on=_CLIPS | (_PARTS & Reaches(_CLIPS)))
def check(scope: Scope) -> Iterator[Report]:
    run = training(scope)
    for clip in run.all(Act.CLIP):
        if not only_measures(clip):
            found = _out_of_order(scope, run, clip) or _still_scaled(scope, run, clip)
            yield from filter(None, [found])


def _out_of_order(scope: Scope, run: Training, clip: Event) -> Report | None:
    backwards, steps = run.by_moment(*_BACKWARDS), run.by_moment(Act.STEP)
    if not backwards and not steps and is_lightning_hook(scope, "training_step"):
        problem = "runs before Lightning's `backward`, so the step uses unclipped gradients"
        return _report(clip, run.line.start, problem, "give the Trainer a `gradient_clip_val`")
    if not backwards or not steps:
        return None
    marks = {*backwards, *steps, *_unseen(run)}
    before, after = (closest(clip.moment, marks, forward=way) for way in (False, True))
    if not (steps.keys() >= set(before) and backwards.keys() >= set(after) and (before or after)):
        return None
    earlier = [steps[each] for each in before if each.index < clip.moment.index]
    if not earlier and not after:
        return None
    place, event = ("after", earlier[0]) if earlier else ("before", backwards[after[0]])
    name = quote(getattr(event.node, "func", event.node))
    problem = f"runs {place} {name}, so the step uses unclipped gradients"
    return _report(clip, event.moment, problem, "clip between `backward()` and `step()`")


def _still_scaled(scope: Scope, run: Training, clip: Event) -> Report | None:
    if not called(clip.node).startswith("torch.") or is_scaled_limit(clip):
        return None
    backwards, steps = run.by_moment(*_BACKWARDS), run.by_moment(Act.STEP)
    marks = {*backwards, *steps, *run.by_moment(Act.UNSCALE), *_unseen(run)}
    before = [m for m in closest(clip.moment, marks, forward=False) if m.index < clip.moment.index]
    if not backwards.keys() >= set(before):
        return None
    scaled = [each for each in before if backwards[each].scaler]
    scaled = [each for each in scaled if may_run_together(each, clip.moment)]
    is_unseen = not backwards and not scope.outline.mentioning.get("unscale_")
    if not scaled and not (is_unseen and "unscale_" not in scope.outline.digest.names):
        return None
    for later in closest(clip.moment, {*backwards, *steps}, forward=True):
        scaler = steps[later].scaler if later in steps else None
        is_next = later.index > clip.moment.index and may_run_together(later, clip.moment)
        if scaler and is_next and is_enabled(scaler):
            problem = f"clips gradients that {quote(scaler.node)} has scaled up, so the step is "
            problem += "far too small" if scaled else "far too small, unless a caller unscales them"
            remedy = f"call `{dotted(scaler.node) or 'scaler'}.unscale_(optimizer)` first"
            return _report(clip, later, problem, remedy, "error" if scaled else "warning")
    return None


def _unseen(run: Training) -> set[Moment]:
    """What may run a backward or a step without showing it."""
    optimizers = (each.subject for each in run.all(Act.STEP) if each.subject)
    hidden = {moment for each in optimizers for moment in out_of_sight(run, each)}
    return hidden.union(run.by_moment(Act.OTHER_STEP, Act.OVERWRITE))


def _report(
    clip: Event, other: Moment, problem: str, remedy: str, level: Level = "error"
) -> Report:
    """A helper that only clips is not at fault: its call is."""
    place = seen_from(clip.moment, other)
    assert place.call
    return Report(
        place.call,
        f"{quote(place.call.func)} {problem}",
        remedy,
        related=calls_leading_to(clip.moment, place, "this clips the gradients"),
        level=level,
        context=place.context,
    )
