"""A loss is computed past the `DistributedDataParallel` wrapper, so gradients are not averaged.

The wrapper arms the averaging in its own `forward`. If the loss comes from `model.module`, from
`unwrap_model(model)` or from the model as it was before it was wrapped, `backward()` stays local.
Each rank then trains a model of its own on its share of the data, and only one is saved.

For a model that accelerate has prepared the finding is a warning: it takes several processes.

Quiet: an extra term beside a call of the wrapper; `ddp.forward(x)`; evaluation; gradients that are
reduced by hand, or cleared before any step, as for a saliency map.

Call the wrapper. Move a method such as `compute_loss` into `forward`.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.steps.events import Act, Training, training
from mlint.domains.steps.forwards import callees, is_trained_on, may_run
from mlint.domains.steps.objects import given_to
from mlint.domains.steps.paths import closest, runs_in
from mlint.domains.steps.switches import tracks_gradients
from mlint.domains.steps.wrappers import Bypass, bypasses
from mlint.facts.steps import BACKWARDS, DISTRIBUTED_WRAPPER, UNWRAPPING
from mlint.toolkit import (
    Calls,
    Moment,
    Reaches,
    Report,
    Runs,
    Scope,
    Timeline,
    Uses,
    infer,
    quote,
    rule,
)

_SITE = Runs(Calls(BACKWARDS)) | Uses(DISTRIBUTED_WRAPPER)


@rule("ML520", "ddp-bypassed", on=_SITE & Reaches(Uses(DISTRIBUTED_WRAPPER, UNWRAPPING)))
def check(scope: Scope) -> Iterator[Report]:
    line = training(scope).line
    backwards = training(scope).by_moment(Act.BACKWARD)
    if not backwards or _reduces_by_hand(line):
        return
    found, reported = bypasses(line), set()
    for moment, bypass in found.items():
        if not moment.call or bypass.cause in reported or not is_trained_on(moment):
            continue
        backward = next((each for each in backwards if each.index > moment.index), None)
        if not backward or not found.keys().isdisjoint(moment.chain[1:]):
            continue
        if _is_never_stepped(training(scope), backward):
            continue
        loop = next((each for each in backward.loops if each in moment.loops), None)
        same_pass = (m for m in line.calls if m not in found and (not loop or loop in m.loops))
        if any(_calls_wrapper(each, bypass) for each in same_pass):
            continue
        reported.add(bypass.cause)
        yield Report(
            moment.call,
            f"{quote(moment.call.func)} goes past the `DistributedDataParallel` wrapper, so "
            f"{'' if bypass.is_certain else 'with several processes '}the ranks do not average "
            "their gradients and drift apart",
            "call the wrapper",
            related=(
                (bypass.cause, bypass.note),
                (backward.call or moment.call, "this stays local"),
            ),
            level="error" if bypass.is_certain else "warning",
            context=moment.context,
        )


def _is_never_stepped(run: Training, backward: Moment) -> bool:
    """Whether its gradients are cleared before any step, as those of a saliency map are."""
    zeros = run.by_moment(Act.ZERO)
    following = closest(backward, {*zeros, *run.by_moment(Act.STEP, Act.OTHER_STEP)}, forward=True)
    return bool(following) and all(each in zeros for each in following)


def _reduces_by_hand(line: Timeline) -> bool:
    digests = (scope.digest for scope, _ in runs_in(line.calls))
    return any({"all_reduce", "grad"} <= each.names or "reducer" in each.names for each in digests)


def _calls_wrapper(moment: Moment, bypass: Bypass) -> bool:
    """Or gives it to code that computes a part of the loss."""
    if (
        moment.call is bypass.cause
        or not tracks_gradients(moment)
        or not may_run(moment, bypass.wrapper)
    ):
        return False
    wrappers = infer(bypass.wrapper).made_by([DISTRIBUTED_WRAPPER])
    places = (*callees(moment), *given_to(moment))
    is_wrapped = not wrappers or any(infer(each).made_by([DISTRIBUTED_WRAPPER]) for each in places)
    return is_wrapped and is_trained_on(moment)
