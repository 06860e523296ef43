"""A metric that needs scores, such as ROC AUC or log loss, is given hard labels.

With labels a ROC curve has one corner, and the "AUC" is just the balanced accuracy: 0.74, say, for
a model whose AUC is 0.91. Log loss takes each mistake for a certainty, and comes out many times too
high. Models are then compared by a number that is not the one that is named.

Seen: `predict` of a known classifier, also through a pipeline, a search, a collection of models or
`cross_val_predict`; `predict_classes`; and `argmax`, a threshold or rounding of a model's output.

Quiet: `predict` of a regressor, a Keras model, a booster or an unknown object; averaged votes; a
sweep over thresholds; labels as the fallback for a model without scores; an unpruned decision tree,
whose probabilities are 0 or 1 anyway.

It is a warning when the same metric is also given that model's scores, as a lesson that compares
the two does, and for a hard vote, which has no scores to give.

Pass `predict_proba(X)[:, 1]` or `decision_function(X)`.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.rows.metrics import MetricCall, metric_calls
from mlint.domains.rows.objects import given, maker_word
from mlint.domains.rows.predictions import Prediction, predictions_of
from mlint.facts.estimators import RANKING_METRICS
from mlint.toolkit import Reaches, Report, Scope, Uses, infer, quote, rule, string

_RANKS = Reaches(Uses(RANKING_METRICS))


@rule("ML706", "ranking-metric-on-labels", on=_RANKS)
def check(scope: Scope) -> Iterator[Report]:
    metrics = list(metric_calls(scope, RANKING_METRICS, _RANKS))
    for metric in metrics:
        found = predictions_of(metric.predicted)
        labels = [each for each in found if each and each.is_label]
        if not labels or len(labels) < len(found):
            continue
        harm = (
            "every mistake counts as a certainty and the loss is far too high"
            if metric.name == "log_loss"
            else "it sees a single threshold instead of the model's ranking"
        )
        is_minor = all(map(_is_hard_vote, labels)) or _is_contrasted(metric, labels[0], metrics)
        yield Report(
            metric.call,
            f"`{metric.name}` is given hard labels in {quote(metric.predicted.node)}, so {harm}",
            "pass the scores, such as those of `predict_proba`",
            related=((labels[0].node, "the labels are made here"),),
            level="warning" if is_minor else None,
            context=metric.predicted.context,
        )


def _is_hard_vote(label: Prediction) -> bool:
    return bool(label.model) and all(
        maker_word(each) == "VotingClassifier" and string(given(each, None, "voting")) != "soft"
        for each in label.model
    )


def _is_contrasted(metric: MetricCall, label: Prediction, metrics: list[MetricCall]) -> bool:
    """The same model's scores go into the same metric, against the same truth."""
    for other in metrics:
        if other.name == metric.name and infer(other.truth) == infer(metric.truth):
            found = predictions_of(other.predicted)
            if all(p and not p.is_label and p.model and p.model == label.model for p in found):
                return bool(found)
    return False
