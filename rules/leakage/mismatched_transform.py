"""A model predicts on rows that were prepared differently from those that it was fitted on.

`fit_transform` on the test rows learns new means, components, words or codes, so the model reads
numbers that no longer mean what it learned. Fitting PCA again takes the accuracy on scikit-learn's
digits from 0.98 to as little as 0.24, and fitting a scaler again changes a few predictions in a
hundred. Scaling only one side of a split is worse: on the breast-cancer data, 0.97 becomes 0.38.

An encoder that is fitted on each side gives a warning, because its codes differ only if the two
sides have different sets of categories. So does a run on raw rows that follows the same run on the
scaled ones, as in a lesson that compares the two.

Quiet: one fit that serves both sides, even if it came before the split (ML702 says why); a second
output that reaches no model; `Normalizer` and `PolynomialFeatures`, which learn nothing from the
values; imputers, where a second fit moved a score by 0.001; encoded labels; scaling by hand.

Call `transform`, on the object that was fitted on the training rows. The fix does that where the
same object was last fitted on the training side's same columns. It is unsafe, as predictions
change.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from mlint.domains.rows.history import Fit, fits_in_other_methods, previous_fits
from mlint.domains.rows.preparation import HalfScaling, Refit, half_scaling, refits
from mlint.domains.rows.provenance import rows_of
from mlint.domains.rows.scoring import Trial, trials
from mlint.domains.rows.steps import Cut, Rows
from mlint.facts.estimators import ENCODERS, STATEFUL
from mlint.toolkit import (
    At,
    Fix,
    Reaches,
    Report,
    Scope,
    Uses,
    cst,
    quote,
    replace,
    rule,
    structure,
)


@rule("ML704", "mismatched-transform", on=Reaches(Uses(STATEFUL)), fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    reported: set[Fit] = set()
    # A model that is run on the wrong rows gets one finding, at a prediction if there is any.
    for trial in sorted(trials(scope), key=lambda trial: trial.method == "fit"):
        if trial.folds or not trial.model or not trial.rows:
            continue
        fits = trial.fits or fits_in_other_methods(trial.model, scope)
        learned = [rows for fit in fits for rows in rows_of(fit.rows)]
        for refit in refits(learned, trial.rows):
            yield _fitted_again(refit, (trial.node, "the model is run on the result here"))
        if trial.fits and reported.isdisjoint(fits) and (half := half_scaling(learned, trial.rows)):
            reported.update(fits)
            yield _scaled_on_one_side(half, trial, _is_contrasted(trial, learned, scope))
    for value in scope.returned:
        returned = rows_of(At(value))
        for cut in dict.fromkeys(c for rows in returned for c in rows.all(Cut) if c.is_held_out):
            held_out = [rows for rows in returned if cut in rows.steps]
            learned = [rows for rows in returned if rows.side_of(cut) and rows not in held_out]
            for refit in refits(learned, held_out):
                yield _fitted_again(refit, (value, "both sides are returned here"))


def _fitted_again(refit: Refit, end: tuple[cst.CSTNode, str]) -> Report:
    call, is_encoder = refit.again.call, refit.step.classes & STATEFUL <= ENCODERS
    harm = "a category may get another code" if is_encoder else "their features mean something else"
    return Report(
        call,
        f"{quote(call.func)} makes a second fit for rows that the model is run on, so {harm} than "
        "in training",
        "call `transform` with the fit on the training rows",
        related=((refit.firsts[-1].call, "the training rows go through this fit"), end),
        fix=_reuse_fit(refit),
        level="warning" if is_encoder else None,
        context=refit.again.moment.context,
    )


def _is_contrasted(trial: Trial, learned: list[Rows], scope: Scope) -> bool:
    """The model was run on the same rows before, and they were prepared in the right way."""
    earlier = takewhile(lambda other: other is not trial, trials(scope))
    return any(
        any(one.are(another) for one in trial.rows for another in other.rows)
        and not half_scaling(learned, other.rows)
        for other in earlier
        if other.method == trial.method and other.fits == trial.fits
    )


def _scaled_on_one_side(half: HalfScaling, trial: Trial, is_contrasted: bool) -> Report:
    fitted, run = ("scaled", "raw") if half.is_training_scaled else ("raw", "scaled")
    return Report(
        trial.node,
        f"the model was fitted on {fitted} rows but is run on {run} ones, so it misreads them",
        "put both through the same scaler, or use a pipeline",
        related=(
            (half.cut.node, "the rows are split here"),
            (half.step.at.node, "only these are scaled"),
            (trial.fits[-1].call, f"the model is fitted on {fitted} rows here"),
        ),
        level="warning" if is_contrasted else None,
        context=trial.context,
    )


def _reuse_fit(refit: Refit) -> Fix | None:
    """An encoder gets none: its `transform` raises on a category that it has not seen."""
    again, previous = refit.again, previous_fits(refit.again)
    function = again.call.func
    if refit.step.classes & ENCODERS or not isinstance(function, cst.Attribute):
        return None
    if function.attr.value != "fit_transform" or len(again.call.args) != 1 or len(previous) != 1:
        return None
    first = previous[0]
    if first not in refit.firsts or first.call is again.call or _columns(first) != _columns(again):
        return None
    return Fix("Reuse the fit on the training rows", (replace(function.attr, "transform"),), False)


def _columns(fit: Fit) -> object:
    """How its argument is picked out of a table, whatever that table is called."""
    node, picks = fit.call.args[0].value, []
    while isinstance(node, cst.Subscript | cst.Attribute | cst.Call):
        if isinstance(node, cst.Subscript):
            picks.append([structure(each) for each in node.slice])
        node = node.func if isinstance(node, cst.Call) else node.value
    return picks
