"""A feature selector or target encoder learns from the labels of rows that are later held out.

The columns that it keeps, or the codes that it gives, then fit the test labels too. How much this
lies depends on the shape of the data: random labels score about 0.8 with 200 rows and 2,000
columns, and 0.53 with 1,000 rows and 20 columns.

Seen: scikit-learn's supervised selectors, also through `get_support()`,
`LinearDiscriminantAnalysis`, and `TargetEncoder.fit`.

Quiet: a selector of which only `scores_` is read, that is fitted on the training side, or that lies
inside the cross-validated pipeline; `TargetEncoder.fit_transform`, which encodes each row from
others.

A scaler, an imputer or PCA that is fitted before the split is quiet too, even when it is handed
`y`. It is untidy, but it never sees a label, so it has no way to tell the model the answers. In our
trials it raised a score by 0.001 at most, and mlint reports only harm that can be shown.

It is a warning when the same kind of step is also cross-validated inside a pipeline, as in a lesson
that compares the two, and when the inflated scores are only those of a search on a training side.

Fit it on the training side alone. For folds, put it in a `Pipeline` with the model.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.rows.history import SPLITS_ROWS, Fit
from mlint.domains.rows.objects import given
from mlint.domains.rows.provenance import held_out_from, rows_of
from mlint.domains.rows.scoring import estimates, is_also_in_pipeline
from mlint.domains.rows.steps import Cut, Transform
from mlint.facts.estimators import CROSS_FITTERS, SUPERVISED
from mlint.toolkit import Reaches, Report, Scope, Uses, quote, rule, string


@rule("ML702", "labels-fitted-before-split", on=Reaches(Uses(SUPERVISED)) & SPLITS_ROWS)
def check(scope: Scope) -> Iterator[Report]:
    for trial in estimates(scope):
        for rows in trial.rows:
            for step, fit in ((s, fit) for s in rows.all(Transform) for fit in _fits_on_labels(s)):
                cut = held_out_from(rows, rows_of(fit.rows))
                if not cut or not trial.is_scored:
                    continue
                is_search = cut is trial.folds and trial.method == "fit"
                is_minor = is_search and _is_on_training_side(fit)
                is_minor = is_minor or is_also_in_pipeline(step.classes, trial, scope)
                yield Report(
                    fit.call,
                    f"{quote(fit.call.func)} learns from the labels of rows that are later held "
                    "out, which may inflate their score",
                    "put it in a pipeline with the model, or fit it on the training side alone",
                    related=trial.trail(cut),
                    level="warning" if is_minor else None,
                    context=fit.moment.context,
                )


def _is_on_training_side(fit: Fit) -> bool:
    return all(any(not cut.is_held_out for cut in rows.all(Cut)) for rows in rows_of(fit.rows))


def _fits_on_labels(step: Transform) -> tuple[Fit, ...]:
    supervised = step.classes & SUPERVISED
    if not supervised or any(string(given(each, 1, "k")) == "all" for each in step.transformer):
        return ()
    if supervised <= CROSS_FITTERS:
        return tuple(fit for fit in step.fits if fit.call is not step.at.node)
    return step.fits
