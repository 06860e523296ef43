"""A model is scored on held-out rows that it was fitted on.

The score then measures memory: on random labels a tree gets 1.00. There are three ways in.

- The model is fitted on the whole table, and scored on the test side of a split of that table.
- A Keras model is built before a fold loop. Its `fit` goes on from the weights that it has, so each
  fold is scored on rows that the earlier ones trained on.
- A `DataLoader` that is named for validation or testing wraps the training set, while the held-out
  set reaches no loader.

Quiet: a final refit after the scoring; a training score; a fit without labels; a scikit-learn
estimator or wrapper that is used for every fold, as its `fit` starts afresh; weights that are reset
in the loop; loaders with samplers, and a loader such as `train_eval_loader`.

Fit a fresh model on the training side, and score it on the other.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.rows.history import SPLITS_ROWS, Fit, resets_weights, story_of
from mlint.domains.rows.loaders import loaders_of, training_loaders, unloaded_datasets
from mlint.domains.rows.objects import is_network
from mlint.domains.rows.provenance import held_out_from, rows_of
from mlint.domains.rows.scoring import Trial, trials
from mlint.domains.rows.steps import Cut
from mlint.facts.estimators import REVISITING_SPLITTERS
from mlint.toolkit import (
    Calls,
    Moment,
    Report,
    Scope,
    Value,
    cst,
    infer,
    invocations_of,
    is_inside,
    may_be_same,
    place_of,
    quote,
    rule,
    trail,
)


@rule("ML703", "scored-on-fitted-rows", on=Calls("DataLoader") | SPLITS_ROWS)
def check(scope: Scope) -> Iterator[Report]:
    yield from _loaders_of_training_set(scope)
    for trial in trials(scope):
        held_out = [r for r in trial.rows if any(cut.is_held_out for cut in r.all(Cut))]
        for fit in [fit for fit in trial.fits if fit.has_labels] if held_out else ():
            cuts = (held_out_from(rows, rows_of(fit.rows)) for rows in held_out)
            if (cut := next(filter(None, cuts), None)) and trial.is_scored:
                yield Report(
                    fit.call,
                    f"{quote(fit.call.func)} is given rows that include the held-out ones on which "
                    "the model is scored, so the score is inflated",
                    "fit it on the training side of the split",
                    related=trial.trail(cut),
                    context=fit.moment.context,
                )
            for cut in (cut for rows in held_out for cut in rows.all(Cut) if cut.is_held_out):
                if _outlives_fold(scope, fit, trial, cut) and trial.is_scored:
                    yield Report(
                        fit.call,
                        f"{quote(fit.call.func)} goes on training one Keras model in every fold, "
                        "so later folds are scored on rows that it has learned",
                        "build and compile the model inside the loop",
                        related=(*trail(fit.estimator[0], "built once here"), *trial.trail(cut)),
                        context=fit.moment.context,
                    )


def _outlives_fold(scope: Scope, fit: Fit, trial: Trial, cut: Cut) -> bool:
    if cut.splitter not in REVISITING_SPLITTERS or not all(map(is_network, fit.estimator)):
        return False
    if not trial.moment or not any(rows.side_of(cut) for rows in rows_of(fit.rows)):
        return False
    for loop in fit.moment.loops:
        if loop.node is cut.loop and loop in trial.moment.loops:
            inside = (moment for moment in story_of(scope).calls if loop in moment.loops)
            is_rebuilt = any(_is_built_in(loop.node, model) for model in fit.estimator)
            return not is_rebuilt and not any(_may_reset(moment, fit) for moment in inside)
    return False


def _is_built_in(loop: cst.CSTNode, model: Value) -> bool:
    calls = (each.call for each in invocations_of(getattr(model, "context", None)))
    return any(node and is_inside(node, loop) for node in (place_of(model), *calls))


def _may_reset(moment: Moment, fit: Fit) -> bool:
    """So may a function that is handed the model before the fit."""
    if not moment.call or moment.index >= fit.moment.index or moment in fit.moment.chain:
        return resets_weights(fit.estimator, moment)
    handed = (infer(each.value, moment.context) for each in moment.call.args)
    return resets_weights(fit.estimator, moment) or any(
        may_be_same(h, fit.estimator) for h in handed
    )


def _loaders_of_training_set(scope: Scope) -> Iterator[Report]:
    for held in loaders_of(scope):
        if held.purpose != "held out" or held.has_sampler:
            continue
        for training in (loader for loader in training_loaders(scope) if not loader.has_sampler):
            if not may_be_same(infer(held.dataset), infer(training.dataset)):
                continue
            for unused in unloaded_datasets(scope, infer(training.dataset)):
                yield Report(
                    held.call,
                    f"this loader for held-out data wraps the training set {quote(held.dataset)}, "
                    "so the model is scored on rows that it was trained on",
                    f"give it {quote(unused)}",
                    related=(
                        (unused, "this held-out set reaches no loader"),
                        (training.call, "the training loader has the same set"),
                    ),
                )
