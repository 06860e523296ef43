"""A `DistributedSampler` feeds several epochs of training, and is never told the epoch.

It shuffles with its seed plus the number that `set_epoch` gave it last, which starts at 0. Without
that call each rank sees the same samples, in the same order and the same batches, in every epoch.
The same goes for a generator that goes round the loader for ever.

The finding is at the sampler, or at the epoch loop if the sampler is built in another file.

Quiet: `shuffle=False`; evaluation; a sampler that is built with a new seed or a new dataset in each
epoch; a loader that is given to Lightning or accelerate, which set the epoch, or to code that mlint
cannot read.

Call `sampler.set_epoch(epoch)` at the start of each epoch.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.steps.events import Act, training
from mlint.domains.steps.forwards import is_trained_on
from mlint.domains.steps.loaders import cycles_started, loaders_looped_over, samplers_of
from mlint.domains.steps.objects import is_given, is_unread, name_words
from mlint.domains.steps.paths import is_renewed_in, runs_in
from mlint.facts.modes import HELD_OUT_WORDS
from mlint.facts.steps import BACKWARDS, DISTRIBUTED_SAMPLER, EPOCH_SETTERS
from mlint.toolkit import (
    At,
    Calls,
    Construct,
    Has,
    Instance,
    Loop,
    Moment,
    Reaches,
    Report,
    Scope,
    Timeline,
    Uses,
    Values,
    constant,
    cst,
    infer,
    last_word,
    may_be_same,
    method_name,
    parent,
    receiver,
    rule,
    scope_of,
    uses,
)

_SITE = Has(Construct.LOOP) & Reaches(Uses(DISTRIBUTED_SAMPLER)) & Reaches(Calls(BACKWARDS))


@rule("ML519", "sampler-epoch-not-set", on=_SITE)
def check(scope: Scope) -> Iterator[Report]:
    for line, loops in _feeding_loops(scope):
        for place, batches in enumerate(loops[:-1]):
            for loader in loaders_looped_over(batches):
                for sampler in filter(_shuffles, samplers_of(loader)):
                    if not _may_be_told(line, sampler, loader, loops[place + 1 :]):
                        yield _report(scope, sampler, batches, loops[place + 1])


def _feeding_loops(scope: Scope) -> Iterator[tuple[Timeline, list[Loop]]]:
    """Those around each backward, and around the `yield` of a generator that cycles for one."""
    run = training(scope)
    backwards = run.all(Act.BACKWARD, Act.FOREIGN_BACKWARD)
    yield from ((run.line, each.moment.loops) for each in backwards)
    if not backwards or any(method_name(each.call) == "set_epoch" for each in run.line.calls):
        return
    for moment in run.line.calls:
        for line, loops in cycles_started(moment):
            if _is_named_for_training(moment) or is_trained_on(moment):
                yield line, loops


def _is_named_for_training(cycle: Moment) -> bool:
    """The way from a batch to its loss can be too long to follow."""
    targets = getattr(parent(cycle.call) if cycle.call else None, "targets", ())
    words = {word for each in targets for word in name_words(each.target)}
    return "train" in words and not any(map(HELD_OUT_WORDS.fullmatch, words))


def _shuffles(sampler: Instance) -> bool:
    built = sampler.invocation
    if sampler.operation != DISTRIBUTED_SAMPLER or not built or built.is_open:
        return False
    flag = built.operand(3, "shuffle")
    return flag is None or bool(constant(flag))


def _may_be_told(line: Timeline, sampler: Instance, loader: Instance, epochs: list[Loop]) -> bool:
    assert sampler.invocation and loader.invocation
    repeated = [each for each in line.calls if not set(epochs).isdisjoint(each.loops)]
    makers = {sampler.node, *(each.call for each in getattr(sampler.context, "invocations", ()))}
    if any(each.call in makers for each in repeated):
        dataset = sampler.invocation.operand(0, "dataset")
        is_new_data = isinstance(dataset, At) and is_renewed_in(line, dataset, epochs[0])
        if is_new_data or sampler.invocation.operand(4, "seed"):
            return True
    for use in uses(loader.invocation.call, loader.context):
        if use.role == "passed" and last_word(getattr(use.node, "func", None)) in EPOCH_SETTERS:
            return True
    stores = (store for scope, _ in runs_in(repeated) for store in scope.stores)
    if any("sampler" in name_words(each.target.value) for each in stores):
        return True
    return any(_may_set_epoch(each, sampler, loader) for each in repeated)


def _may_set_epoch(moment: Moment, sampler: Instance, loader: Instance) -> bool:
    assert moment.call
    if method_name(moment.call) == "set_epoch" and not moment.is_opened:
        told = infer(receiver(moment.call), moment.context).present
        is_known = told and all(isinstance(each, Instance) and each.invocation for each in told)
        is_another = is_known and told.all_made_by([DISTRIBUTED_SAMPLER])
        return not is_another or may_be_same(told, Values([sampler]))
    is_iterated = isinstance(parent(moment.call), cst.For)  # by way of a progress bar or a logger
    is_handed = is_unread(moment) and is_given(moment, Values([sampler, loader]))
    return moment.is_cut_off or (is_handed and not is_iterated)


def _report(scope: Scope, sampler: Instance, batches: Loop, epochs: Loop) -> Report:
    assert sampler.node
    head, inner = epochs.head, batches.head
    is_here = scope_of(sampler.node).outline is scope.outline
    trail = (
        (sampler.node, "the sampler is built here"),
        (head.node, "no pass of this loop sets its epoch"),
        (inner.node, "this trains on its batches"),
    )
    node, context = (sampler.node, sampler.context) if is_here else head
    return Report(
        node,
        "nothing calls `set_epoch` on the `DistributedSampler` between epochs, so each rank gets "
        "the same batches in the same order every time",
        "call `sampler.set_epoch(epoch)` at the start of each epoch",
        related=tuple(each for each in trail if each[0] is not node),
        context=context,
    )
