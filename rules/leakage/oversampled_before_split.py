"""Rows are oversampled before they are split, so the model is tested on copies of what it learned.

An over-sampler repeats rows, or makes new ones between neighbours. If the split comes later, a row
and its copies land on both sides, and the score measures memory. On random labels, where 0.5 is the
truth, a tree reaches a balanced accuracy of about 0.8 after SMOTE. Cross-validating an oversampled
training part is the same mistake, and so is Keras's `validation_split`.

Seen: imbalanced-learn's over-samplers, `sklearn.utils.resample` with replacement, and
`.sample(replace=True)`, when the held-out side is scored, returned or given to a `DataLoader`.

Quiet: resampling after the last split or inside a pipeline; under-sampling; rows that are only
counted or plotted; folds that keep groups together; a search whose score is never read.

It is a warning when an over-sampler is also cross-validated inside a pipeline, as in a lesson that
compares the two.

Split first, and resample only the training side. For folds, put the sampler in an
`imblearn.pipeline.Pipeline`.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.rows.history import SPLITS_ROWS
from mlint.domains.rows.scoring import estimates, is_also_in_pipeline
from mlint.domains.rows.steps import Copying, Cut
from mlint.facts.estimators import GROUP_SPLITTERS, OVERSAMPLERS
from mlint.toolkit import Reaches, Report, Scope, Uses, quote, rule

_RESAMPLES = Reaches(Uses(OVERSAMPLERS, "resample", "sample"))


@rule("ML701", "oversampled-before-split", on=SPLITS_ROWS & _RESAMPLES)
def check(scope: Scope) -> Iterator[Report]:
    for trial in estimates(scope):
        for rows in trial.rows:
            for copying in rows.all(Copying):
                cuts = (cut for cut in rows.since(copying).all(Cut) if cut.is_held_out)
                cut = next((cut for cut in cuts if cut.splitter not in GROUP_SPLITTERS), None)
                if not cut or not trial.is_scored:
                    continue
                yield Report(
                    copying.made.node,
                    f"{quote(copying.made.node)} multiplies rows before they are split, so the "
                    "held-out rows have near-copies in training and the score is inflated",
                    "resample inside each fold, with an imbalanced-learn pipeline"
                    if cut.splitter or (cut is trial.folds and trial.method != "fit")
                    else "split first, and resample only the training side",
                    related=trial.trail(cut),
                    level="warning" if is_also_in_pipeline(OVERSAMPLERS, trial, scope) else None,
                    context=copying.made.context,
                )
