"""The predictions are passed to a metric as the truth, and the truth as the predictions.

scikit-learn's metrics take `y_true` first, while torch's losses take it second. Swapped, a report
shows the precision as the recall and the recall as the precision, and an R2 of 0.36 comes out as
-0.21. Nothing raises.

mlint follows each argument to where it is made. Only where that tells nothing does it go by names,
and then both must agree, as in `recall_score(y_pred, y_true)`.

Quiet: metrics that are the same either way (accuracy, unweighted F1, micro averages, mean squared
error); two predictions; correct keywords; the project's own function of the same name;
`confusion_matrix`, which is merely transposed.

Swap the two. The fix does so unless another caller has them the right way round. It is unsafe, as
the number changes.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.rows.metrics import MetricCall, metric_calls
from mlint.domains.rows.naming import is_named_prediction, is_named_truth
from mlint.domains.rows.objects import given
from mlint.domains.rows.predictions import predictions_of
from mlint.domains.rows.provenance import rows_of
from mlint.domains.rows.steps import Cut
from mlint.facts.estimators import ASYMMETRIC_METRICS
from mlint.toolkit import (
    UNKNOWN,
    At,
    Edit,
    Fix,
    Reaches,
    Report,
    Scope,
    Uses,
    constant,
    outer_span,
    quote,
    rule,
    source_of,
)

_MEASURES = Reaches(Uses(ASYMMETRIC_METRICS))


@rule("ML707", "swapped-metric-arguments", on=_MEASURES, fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    for metric in metric_calls(scope, ASYMMETRIC_METRICS, _MEASURES):
        first, second = metric.truth, metric.predicted
        if _is_symmetric(metric) or not _are_swapped(first, second):
            continue
        made = [each.node for each in predictions_of(first) if each and each.node is not first.node]
        yield Report(
            metric.call,
            f"`{metric.name}` takes the truth first but is given the predictions "
            f"{quote(first.node)}, so {ASYMMETRIC_METRICS[metric.name].harm}",
            "swap the two arguments",
            related=tuple((node, "the predictions are made here") for node in made[:1]),
            fix=_swap(metric),
            context=first.context,
        )


def _is_symmetric(metric: MetricCall) -> bool:
    asymmetry = ASYMMETRIC_METRICS[metric.name]
    if not asymmetry.symmetric_averages:
        return False
    operand = given(metric.made, None, "average")
    average = asymmetry.default_average if operand is None else constant(operand)
    if average is UNKNOWN:
        return asymmetry.default_average in asymmetry.symmetric_averages
    is_f1 = metric.name == "fbeta_score" and constant(given(metric.made, 2, "beta")) == 1
    return str(average) in asymmetry.symmetric_averages or (is_f1 and average != "weighted")


def _are_swapped(first: At, second: At) -> bool:
    firsts = predictions_of(first)
    if any(predictions_of(second)):
        return False
    if any(firsts):
        return all(firsts) and (_is_split_off(second) or not is_named_prediction(second.node))
    if not is_named_prediction(first.node) or _is_split_off(first):
        return False
    return is_named_truth(second.node) or _is_split_off(second)


def _is_split_off(at: At) -> bool:
    return any(rows.all(Cut) for rows in rows_of(at))


def _swap(metric: MetricCall) -> Fix | None:
    one, other = metric.truth.node, metric.predicted.node
    is_written = {one, other} <= {each.value for each in metric.call.args}
    if not is_written or not _are_swapped(At(one), At(other)):
        return None
    edits = tuple(
        Edit(outer_span(old), source_of(new, with_parentheses=True))
        for old, new in ((one, other), (other, one))
    )
    return Fix("Swap the two arguments", edits, safe=False)
