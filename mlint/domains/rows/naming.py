"""What a name says of its value. This counts only where the flow says nothing."""

from __future__ import annotations

import re

from mlint.facts.frames import CONVERSIONS
from mlint.facts.names import table
from mlint.syntax import cst
from mlint.syntax.trees import last_word
from mlint.values.constants import string

_TRUTH = ("true", "truth", "test", "label", "target", "actual")
_PREDICTION = ("pred", "ypred", "yhat", "hat")
_METRICS = table("accuracy auc confusion error mae metrics mse report rmse rmsle score")
_OUTPUTS = table("logit logits prob probs proba probas probabilities")


def words_in(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def is_named_prediction(node: cst.BaseExpression) -> bool:
    words = words_in(_name(node))
    return any(w.startswith(_PREDICTION) and not w.startswith(("predictor", "hate")) for w in words)


def is_named_output(node: cst.BaseExpression) -> bool:
    is_output = any(word in _OUTPUTS for word in words_in(_name(node)))
    return is_output or is_named_prediction(node)


def is_named_metric(function: cst.BaseExpression) -> bool:
    return not _METRICS.isdisjoint(words_in(last_word(function)))


def is_named_truth(node: cst.BaseExpression) -> bool:
    is_truth = any(word.removeprefix("y").startswith(_TRUTH) for word in words_in(_name(node)))
    return is_truth and not is_named_prediction(node)


def _name(node: cst.BaseExpression) -> str:
    """`y` for `y.values[rows].ravel()`, and for `table["y"]`."""
    if isinstance(node, cst.Subscript):
        index = node.slice[-1].slice
        return (string(index.value) if isinstance(index, cst.Index) else "") or _name(node.value)
    read = node.func if isinstance(node, cst.Call) else node
    if isinstance(read, cst.Attribute) and f".{read.attr.value}" in CONVERSIONS:
        return _name(read.value)
    return last_word(node)
