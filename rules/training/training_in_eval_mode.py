"""A loop switches a model to eval mode, and goes on training it without switching back.

`model.eval()` lasts until the next `model.train()`. If that was called only before the loop, then
everything after the first validation is trained with Dropout off and BatchNorm's statistics frozen.
The loss still falls, so nothing shows it. The `eval()` is often out of sight, in a helper such as
`evaluate` or `predict`.

Where mlint cannot see the model's layers, but the code calls `train()` before the loop, the finding
is a warning.

Quiet: a model with neither Dropout nor BatchNorm; a mode that is restored; a switch between
phases; a teacher or an averaged copy; one submodule that is frozen; eval mode from the first step.

Call `model.train()` after validation, or at the start of each pass.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.steps.events import Act, training
from mlint.domains.steps.forwards import is_called, is_trained_on, may_run
from mlint.domains.steps.modal import is_modal, modal_layer
from mlint.domains.steps.paths import (
    calls_leading_to,
    is_renewed_in,
    onward,
    recurs_in,
    seen_from,
    shared_loops,
)
from mlint.domains.steps.switches import (
    SWITCHING,
    Mode,
    Switch,
    last_switches,
    switched_by,
    switches,
)
from mlint.facts.steps import BACKWARDS
from mlint.toolkit import (
    At,
    Calls,
    Moment,
    Reaches,
    Report,
    Scope,
    Timeline,
    dotted,
    infer,
    quote,
    rule,
)

_SITE = Reaches(Calls(BACKWARDS)) & Reaches(Calls(SWITCHING))


@rule("ML514", "training-in-eval-mode", on=_SITE)
def check(scope: Scope) -> Iterator[Report]:
    line = training(scope).line
    trained = {loop for each in training(scope).all(Act.BACKWARD) for loop in each.moment.loops}
    reported = set()
    for moment in line.calls:
        model = None if trained.isdisjoint(moment.loops) else switched_by(moment)
        switch = switches(line, model).get(moment) if model else None
        if not model or not switch or switch.mode is not Mode.EVAL:
            continue
        runs = [each for each in line.calls if shared_loops(each, moment) and may_run(each, model)]
        left_off = [each for each in runs if _is_left_off(line, moment, each, model, runs)]
        passes = list(filter(is_trained_on, runs)) if left_off else []
        # Beside a call of the model itself, a method such as `init_hidden` is no forward pass.
        for forward in [each for each in passes if is_called(each, model)] or passes:
            if forward in left_off and forward not in reported:
                reported.add(forward)
                yield from _report(line, moment, forward, model)
                break


def _is_left_off(
    line: Timeline, off: Moment, forward: Moment, model: At, runs: list[Moment]
) -> bool:
    loop = next((each for each in shared_loops(off, forward) if recurs_in(off, each)), None)
    if not loop or is_renewed_in(line, model, loop):
        return False
    between = onward(off, [forward], inside=loop) & onward(
        forward, [off], forward=False, inside=loop
    )
    if forward not in onward(off, inside=loop) or between.isdisjoint(set(runs) - {forward}):
        return False  # With no evaluation, it is a change of phase.
    known = switches(line, model)
    if any(Mode.EVAL not in (known[m].mode, known[m].toward) for m in between if m in known):
        return False
    # It has to start out in train mode, before any switch that comes later in the loop.
    first = [
        each
        for each in last_switches(line, forward, model, _is_told)
        if each.moment.index < forward.index
    ]
    return any(each.mode is Mode.TRAIN or each.moment is line.start for each in first) and not any(
        each.mode is Mode.EVAL and loop not in each.moment.loops for each in first
    )


def _is_told(switch: Switch) -> bool:
    return switch.is_construction or switch.mode is not None


def _report(line: Timeline, off: Moment, forward: Moment, model: At) -> Iterator[Report]:
    layer, place = modal_layer(infer(model)), seen_from(off, forward)
    is_meant = any(
        each.mode is Mode.TRAIN and not each.is_construction
        for each in last_switches(line, forward, model, _is_told)
    )
    if not layer and (is_modal(infer(model)) is False or not is_meant):
        return
    assert place.call and forward.call
    harm = f"its {layer.name}" if layer else "any Dropout or BatchNorm in it"
    name = dotted(model.node) if place is off else None
    yield Report(
        place.call,
        f"{quote(place.call)} leaves the model in eval mode for the rest of the loop, so training "
        f"goes on with {harm} switched off",
        f"call `{name or 'model'}.train()` afterwards",
        related=(
            *calls_leading_to(off, place, "this switches to eval mode"),
            (forward.call, "this trains the model next"),
            *([(layer.node, "this depends on the mode")] if layer else []),
        ),
        level="error" if layer else "warning",
        context=place.context,
    )
