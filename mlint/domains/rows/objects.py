"""Which of the libraries' functions and estimators a value is."""

from __future__ import annotations

from mlint.facts import estimators
from mlint.semantic.memo import query
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.values.classes import outside_bases
from mlint.values.containers import contents, entries
from mlint.values.identity import before
from mlint.values.inference import infer
from mlint.values.model import (
    NOTHING,
    Container,
    Instance,
    Invocation,
    Operand,
    Result,
    Value,
    Values,
    only,
    union,
)

_SAME_ESTIMATOR = frozenset({".fit", ".set_params", ".best_estimator_"})
_KERAS = ("keras.", "tensorflow.", "tf_keras.", "?.keras.", "?.tf.")


def library_word(operation: str) -> str:
    """`PCA` for any spelling of the libraries' class, imported or not. "" for anyone else's."""
    package = operation.partition(".")[0]
    is_theirs = package in estimators.PACKAGES or package == "?"
    return operation.rpartition(".")[2] if is_theirs else ""


def maker_word(value: Value) -> str:
    return library_word(value.operation) if isinstance(value, Instance | Result) else ""


def given(made: Value, position: int | None, *keywords: str) -> Operand | None:
    """An argument of the call that made it."""
    invocation: Invocation | None = getattr(made, "invocation", None)
    found = (invocation.operand(position, name) for name in keywords or [""] if invocation)
    return next((each for each in found if each is not None), None)


def estimators_of(what: cst.BaseExpression | Operand | None) -> Values:
    """The objects that it can be. `fit` gives its own estimator back."""
    return before(infer(what), _SAME_ESTIMATOR).present


@query(start=NOTHING)
def components(estimator: Value) -> Values:
    """The steps of a pipeline or a column transformer, at any depth. Any other is its own."""
    if maker_word(estimator) not in estimators.COMPOSITES:
        return only(estimator)
    held = (contents(infer(operand)) for operand in _operands(estimator))
    return union(each.each(components) for each in held)


@query(start=NOTHING)
def final_estimators(estimator: Value) -> Values:
    """What makes the predictions of a pipeline, a search or a clone."""
    word = maker_word(estimator)
    if word in estimators.SEARCHES or word == "clone":
        return estimators_of(given(estimator, 0, "estimator")).each(final_estimators)
    if word not in estimators.PIPELINES or not (operands := _operands(estimator)):
        return only(estimator)
    if word == "make_pipeline":
        return estimators_of(operands[-1]).each(final_estimators)
    return infer(given(estimator, 0, "steps")).each(_last).each(_last).each(final_estimators)


def _last(sequence: Value) -> Values:
    held = entries(sequence) if isinstance(sequence, Container) else ()
    return estimators_of(held[-1].operand if held else None)


def _operands(made: Value) -> list[Operand]:
    invocation: Invocation | None = getattr(made, "invocation", None)
    if not invocation:
        return []
    return list(invocation.positional) or [operand for _, operand in invocation.keywords]


def is_network(value: Value) -> bool:
    """A Keras model, as opposed to a scikit-learn wrapper that builds one for each fit."""
    if not isinstance(value, Instance | Result):
        return False
    cls = getattr(value, "cls", None)
    names = outside_bases(cls) if isinstance(cls, Class) else [value.operation]
    return any(
        (name.startswith(_KERAS) or name == "?.Sequential")
        and name.rpartition(".")[2] in estimators.NETWORKS
        for name in names
    )
