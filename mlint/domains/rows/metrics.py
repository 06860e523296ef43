"""The calls of scikit-learn's metrics, with their two arguments."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from mlint.domains.rows.objects import given, maker_word
from mlint.facts.estimators import PREDICTION_KEYWORDS
from mlint.semantic.scopes import Scope
from mlint.syntax import cst
from mlint.syntax.sites import Reaches
from mlint.values.model import At, Result
from mlint.values.results import operations
from mlint.values.timeline import timeline

_OTHERS_METRICS = ("keras.", "tensorflow.")


class MetricCall(NamedTuple):
    name: str
    call: cst.Call
    made: Result
    truth: At  # what is given as such
    predicted: At


def metric_calls(scope: Scope, names: Collection[str], site: Reaches) -> Iterator[MetricCall]:
    """One in a helper comes once for each call of the helper, with what that call gives it."""
    for moment in timeline(scope, site).calls:
        assert moment.call
        for made in operations(moment.call, moment.context):
            if maker_word(made) not in names or made.operation.startswith(_OTHERS_METRICS):
                continue
            truth, predicted = given(made, 0, "y_true"), given(made, 1, *PREDICTION_KEYWORDS)
            if isinstance(truth, At) and isinstance(predicted, At):
                yield MetricCall(maker_word(made), moment.call, made, truth, predicted)
