"""Whether a value is a model's prediction, and whether that is a label or a score."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mlint.domains.rows.history import writes_before
from mlint.domains.rows.indexing import column_index, column_names
from mlint.domains.rows.naming import is_named_output
from mlint.domains.rows.objects import estimators_of, final_estimators, given, maker_word
from mlint.facts import estimators, frames
from mlint.semantic.bindings import bindings_of
from mlint.semantic.flow import parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.syntax.trees import last_word
from mlint.values.constants import constant, number, string
from mlint.values.containers import entries
from mlint.values.inference import infer, operator_operands
from mlint.values.model import (
    NOTHING,
    At,
    Constant,
    Container,
    Context,
    Instance,
    Operand,
    Part,
    Result,
    Value,
    Values,
)
from mlint.values.names import called_word
from mlint.values.results import is_module_instance

_KEEPING = (
    frames.CONVERSIONS
    | frames.ONE_HOTS
    | frames.CONCATENATIONS
    | {"int", "float", ".item", ".data"}
)
_ARITHMETIC = ("Add", "Multiply", "Divide", "Power")
# What a call of one of these names gives is the output of a model.
_LAST_STEPS = ("model", "net", "network", "classifier", "sigmoid", "softmax")


class Prediction(NamedTuple):
    node: cst.CSTNode  # the call of the model, or what makes labels of its output
    is_label: bool = False  # and the model has a finer score to give
    model: Values = NOTHING  # if it is an estimator


# None stands for anything that is not known to be a prediction.
Predictions = tuple["Prediction | None", ...]


def predictions_of(operand: Operand | None) -> Predictions:
    return _predictions_at(operand) if isinstance(operand, At) else (None,)


@query(start=())
def _predictions_at(at: At) -> Predictions:
    return _of_values(infer(at), at)


def _of_values(values: Values, at: At) -> Predictions:
    return tuple(dict.fromkeys(each for value in values.present for each in _of_value(value, at)))


@query(start=())
def _of_value(value: Value, at: At) -> Predictions:
    if isinstance(value, Container):
        operands = (entry.operand for entry in entries(value))
        found = (
            _predictions_at(o) if isinstance(o, At) else _of_values(infer(o), at) for o in operands
        )
        return tuple(dict.fromkeys(each for group in found for each in group))
    if isinstance(value, Constant):
        choice = parent(value.node)
        is_local = isinstance(choice, cst.IfExp) and scope_of(choice) is scope_of(at.node)
        return _predictions_at(At(choice.test, at.context)) if is_local else (None,)  # type: ignore[union-attr]
    if isinstance(value, Part):
        return _of_part(value, at)
    if not isinstance(value, Result | Instance):
        return (None,)
    if value.operation in ("numpy.zeros", "numpy.empty"):
        return _filled_in(value, at, None)
    return _of_operation(value)


def _of_part(part: Part, at: At) -> Predictions:
    whole = part.whole
    if isinstance(whole, Result) and whole.operation in ("torch.max", ".max") and part.key == 1:
        return _decided(whole.node, whole.subject)
    is_column = bool(part.attribute) or isinstance(part.key, str)
    if is_column and f".{part.attribute}" not in _KEEPING:
        return _filled_in(whole, at, part.attribute or str(part.key))
    return _of_value(whole, at)


def _filled_in(table: Value, at: At, column: str | None) -> Predictions:
    """What was last written into the table, or into that column of it."""
    for store, context in reversed(writes_before(table, at)):
        target = store.target
        index = column_index(target) if isinstance(target, cst.Subscript) else None
        names = column_names(At(index, context)) if index else {last_word(target)}
        if column is None or column in (names or ()):
            return (None,) if store.path else _predictions_at(At(store.value, context))
    return (None,)


def _of_operation(made: Result | Instance) -> Predictions:
    operation = made.operation
    first = made.subject if isinstance(made, Result) else given(made, 0, "data")
    if operation in _KEEPING or (operation == ".apply" and _applies_int(made)):
        return predictions_of(first)
    if not isinstance(made, Result):
        return (None,)
    if operation == ".transform" and any(
        maker_word(e) in estimators.ENCODERS for e in estimators_of(first)
    ):
        return predictions_of(given(made, 0))
    if operation == "numpy.append":
        return tuple(filter(None, predictions_of(given(made, 1)))) or (None,)
    if (direct := _of_model(made)) is not None:
        return (direct,)
    is_whole = operation in frames.ROUNDINGS and not _has_decimals(made)
    if operation in frames.ARGMAXES or is_whole:
        return _decided(made.node, first)
    if operation == "Comparison":
        return _thresholded(made)
    if operation == "numpy.where":
        outcomes = (constant(given(made, position)) for position in (1, 2))
        is_fixed = all(isinstance(each, int | float | str) for each in outcomes)
        return predictions_of(first) if is_fixed else (None,)
    if operation == "Multiply" and 1 in (
        constant(o, made.context) for o in operator_operands(made.node)
    ):
        return tuple(filter(None, (p for at in _inputs(made) for p in predictions_of(at)))) or (
            None,
        )
    computed = (each for operand in _inputs(made) for each in predictions_of(operand) if each)
    return tuple(Prediction(each.node) for each in computed)[:1] or (None,)


def _inputs(made: Result) -> Iterator[Operand | None]:
    """Those of which it is just another form, such as an average or a logarithm."""
    operation = made.operation
    if operation in _ARITHMETIC:
        yield from (At(each, made.context) for each in operator_operands(made.node))
    elif operation in (".inverse_transform", ".transform"):
        yield given(made, 0)
    elif operation.startswith(("numpy.", "torch.", "scipy.special.")) or operation in (
        *frames.ROUNDINGS,
        ".clip",
        ".mean",
    ):
        yield made.subject


def _applies_int(made: Value) -> bool:
    function = given(made, 0)
    return isinstance(function, At) and last_word(function.node) == "int"


def _has_decimals(rounding: Result) -> bool:
    decimals = given(rounding, 0 if rounding.operation == ".round" else 1, "decimals", "ndigits")
    return decimals is not None and constant(decimals) != 0


def _of_model(made: Result) -> Prediction | None:
    if not isinstance(made.node, cst.Call):
        return None
    word = last_word(made.node.func)
    if maker_word(made) == "cross_val_predict":
        method = given(made, None, "method")
        is_plain = method is None or string(method) == "predict"
        return Prediction(made.node, is_plain and _gives_labels(given(made, 0, "estimator")))
    if word in estimators.PREDICTING_METHODS and isinstance(made.node.func, cst.Attribute):
        # Boosters give scores from `predict` when a keyword asks for them.
        is_raw = given(made, None, "output_margin", "raw_score") is not None
        is_label = word == "predict" and not is_raw and _gives_labels(made.subject)
        model = estimators_of(made.subject)
        return Prediction(made.node, is_label or word == "predict_classes", model)
    is_layer = made.layer is not None and is_module_instance(made.layer)
    is_last = word in _LAST_STEPS or called_word(made.node) in _LAST_STEPS
    return Prediction(made.node) if is_layer or is_last else None


def _gives_labels(model: Operand | None) -> bool:
    return any(
        maker_word(final) in estimators.CLASSIFIERS
        and (maker_word(outer) in estimators.SEARCHES or not _has_only_labels(final))
        for outer in estimators_of(model)
        for final in final_estimators(outer)
    )


def _has_only_labels(classifier: Value) -> bool:
    """Its probabilities are all 0 or 1."""
    if maker_word(classifier) == "KNeighborsClassifier":
        return bool(constant(given(classifier, 0, "n_neighbors")) == 1)
    limits = (given(classifier, None, keyword) for keyword in estimators.PRUNING)
    is_pruned = any(each is not None and constant(each) is not None for each in limits)
    return maker_word(classifier) in estimators.TREES and not is_pruned


def _decided(node: cst.CSTNode, scores: Operand | None, is_label: bool = True) -> Predictions:
    found = predictions_of(scores)
    if not any(found) and isinstance(scores, At) and is_named_output(scores.node):
        return (Prediction(node, is_label),)
    return tuple(dict.fromkeys(each and Prediction(node, is_label, each.model) for each in found))


def _thresholded(comparison: Result) -> Predictions:
    node, context = comparison.node, comparison.context
    assert isinstance(node, cst.Comparison)
    scores, limit = node.left, node.comparisons[0].comparator
    if isinstance(node.comparisons[0].operator, cst.Equal | cst.NotEqual):
        is_class = isinstance(constant(limit, context), int | str)
        return predictions_of(At(scores, context)) if is_class else (None,)
    if number(scores, context) is not None:
        scores, limit = limit, scores
    if any(predictions_of(At(limit, context))):
        return (Prediction(node),)
    return _decided(node, At(scores, context), not _is_swept(limit, context))


def _is_swept(limit: cst.BaseExpression, context: Context) -> bool:
    """One point for each threshold is what a sweep is after."""
    if isinstance(limit, cst.Name) and any(each.kind == "element" for each in bindings_of(limit)):
        return True
    values = infer(limit, context)
    return len(values) > 1 or any(isinstance(v, Part) and v.key is ... for v in values)
