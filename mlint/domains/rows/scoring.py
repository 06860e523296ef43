"""Where rows are put to a model, and whether a score comes of it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from mlint.domains.rows.history import Fit, current_fits, fit_at, rows_argument, story_of
from mlint.domains.rows.indexing import column_index, column_names
from mlint.domains.rows.naming import is_named_metric
from mlint.domains.rows.objects import components, estimators_of, given, library_word, maker_word
from mlint.domains.rows.provenance import rows_of
from mlint.domains.rows.steps import Cut, Rows
from mlint.facts import estimators
from mlint.semantic.bindings import bindings_of, uses_of
from mlint.semantic.definitions import function_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope
from mlint.syntax import cst
from mlint.syntax.trees import last_word
from mlint.values.constants import UNKNOWN, constant
from mlint.values.frames import invocation_of, runs_of
from mlint.values.identity import Trail
from mlint.values.inference import infer, operator_operands, outcome
from mlint.values.model import NOTHING, At, Context, Operand, Values
from mlint.values.moves import Use
from mlint.values.names import called
from mlint.values.results import operations
from mlint.values.timeline import Moment
from mlint.values.uses import derived_uses, uses


@dataclass(frozen=True)
class Trial:
    """A model is run on rows. With `folds`, the call itself splits them first."""

    node: cst.CSTNode
    context: Context
    operand: Operand | None
    model: Values = NOTHING
    folds: Cut | None = None
    moment: Moment | None = None

    @property
    def rows(self) -> tuple[Rows, ...]:
        found = rows_of(self.operand)
        return tuple(rows.then(self.folds) for rows in found) if self.folds else found

    @property
    def fits(self) -> tuple[Fit, ...]:
        """Cross-validation fits clones, so no earlier fit counts."""
        if self.folds or not self.model or not isinstance(self.node, cst.Call):
            return ()
        return current_fits(self.model, At(self.node, self.context))

    @property
    def method(self) -> str:
        return last_word(self.node.func) if isinstance(self.node, cst.Call) else ""

    @property
    def is_scored(self) -> bool:
        if isinstance(self.node, cst.Call) and self.method in estimators.PREDICTING_METHODS:
            return _is_measured(At(self.node, self.context))
        return True

    def trail(self, cut: Cut) -> Trail:
        if cut is self.folds:
            return ((self.node, "the rows are split and scored here"),)
        end = "scored" if self.model or self.folds else "handed on"
        return (
            (cut.node, "the rows are split here"),
            (self.node, f"the held-out side is {end} here"),
        )


@query(start=())
def trials(scope: Scope) -> tuple[Trial, ...]:
    """In it and in its helpers. A function that its file calls is left to those calls."""
    function = function_of(scope)
    if function and runs_of(function, None):
        return ()
    return tuple(trial for moment in story_of(scope).calls for trial in _trials_at(moment))


def estimates(scope: Scope) -> list[Trial]:
    """Its trials, and the rows that it returns: a held-out side is made to be scored."""
    return [*trials(scope), *(Trial(value, None, At(value)) for value in scope.returned)]


def is_also_in_pipeline(classes: Collection[str], trial: Trial, scope: Scope) -> bool:
    """A step of one of these classes is also cross-validated in the right way, by a like call."""
    alike = (other for other in trials(scope) if other.folds and other.method == trial.method)
    return any(maker_word(step) in classes for t in alike for step in t.model.each(components))


def _trials_at(moment: Moment) -> Iterator[Trial]:
    call, context = moment.call, moment.context
    assert call
    word = last_word(call.func)
    if fit := fit_at(moment):
        yield from _trials_of_fit(fit)
    elif isinstance(call.func, cst.Attribute) and (
        word in estimators.SCORING_METHODS or word in estimators.PREDICTING_METHODS
    ):
        model = estimators_of(At(call.func.value, context))
        yield Trial(call, context, rows_argument(call, context), model, None, moment)
    else:
        for made in operations(call, context):
            if maker_word(made) in estimators.CROSS_VALIDATIONS:
                folds = Cut(made, True, _splitter(given(made, None, "cv")))
                model = estimators_of(given(made, 0, "estimator"))
                yield Trial(call, context, rows_argument(call, context, 1), model, folds)
            elif maker_word(made) == "DataLoader":
                yield Trial(call, context, given(made, 0, "dataset"))


def _trials_of_fit(fit: Fit) -> Iterator[Trial]:
    call, context = fit.call, fit.moment.context
    invocation = invocation_of(call, context)
    for keyword, operand in invocation.keywords:
        if keyword in estimators.WATCHED_ROWS:
            yield Trial(call, context, operand, fit.estimator, None, fit.moment)
    share = invocation.operand(None, "validation_split")
    # Rows of its own to validate on overrule the share.
    is_split = share is not None and invocation.operand(None, "validation_data") is None
    if is_split and constant(share):
        yield Trial(call, context, fit.rows, NOTHING, Cut(outcome(".fit", invocation), True))
    for search in fit.estimator:
        if maker_word(search) in estimators.SEARCHES and _is_score_read(fit):
            folds = Cut(outcome(".fit", invocation), True, _splitter(given(search, None, "cv")))
            yield Trial(call, context, fit.rows, NOTHING, folds)


def _splitter(folds: Operand | None) -> str:
    return next(filter(None, map(maker_word, infer(folds))), "")


def _is_score_read(fit: Fit) -> bool:
    """A search that only picks parameters reports no score."""
    made = [At(fit.call, fit.moment.context)]
    made += (
        At(node, getattr(search, "context", None))
        for search in fit.estimator
        if isinstance(node := getattr(search, "node", None), cst.Call)
    )
    reads = (use.node for at in made for use in uses(*at) if use.role == "read")
    return any(last_word(node) in estimators.SEARCH_SCORES for node in reads)


@query(start=False)
def _is_measured(predictions: At) -> bool:
    found = derived_uses(*predictions)
    return any(map(_measures, found)) or any(_is_measured(at) for u in found for at in _kept_in(u))


def _kept_in(use: Use) -> Iterator[At]:
    """The later reads of the array, after `out_of_fold[rows] = predictions`."""
    target = use.node
    if use.role == "stored" and isinstance(target, cst.Subscript):
        index = column_index(target)
        is_column = index and column_names(At(index, use.value.context))
        holders = (
            () if is_column or not isinstance(target.value, cst.Name) else bindings_of(target.value)
        )
        yield from (At(name, use.value.context) for each in holders for name in uses_of(each))


def _measures(use: Use) -> bool:
    """Whether it holds predictions against something."""
    node = use.node
    if use.role == "passed" and isinstance(node, cst.Call):
        function = called(node)
        is_known = library_word(function) in estimators.METRICS
        is_named_so = not use.is_followed and len(node.args) > 1 and is_named_metric(node.func)
        return function.startswith("sklearn.metrics.") or is_known or is_named_so
    if isinstance(node, cst.Comparison):
        compares = isinstance(node.comparisons[0].operator, cst.Equal | cst.NotEqual)
    else:
        compares = isinstance(getattr(node, "operator", None), cst.Subtract)
    operands = operator_operands(node) if compares and use.role == "operand" else ()
    return bool(operands) and all(constant(each, use.value.context) is UNKNOWN for each in operands)
