"""Whether a tensor holds probabilities or raw scores while the model trains."""

from __future__ import annotations

from collections.abc import Sequence

from mlint.domains.outputs.heads import output_of_new_head
from mlint.domains.outputs.runs import branch_tests, is_outside_training
from mlint.facts import losses
from mlint.semantic.flow import parent
from mlint.semantic.memo import query
from mlint.syntax import cst
from mlint.syntax.trees import dotted, last_word
from mlint.values.constants import truth
from mlint.values.containers import contents
from mlint.values.identity import Trail, before, trail
from mlint.values.inference import infer
from mlint.values.model import NOTHING, At, Operand, Result, Value, Values, only
from mlint.values.uses import uses

_SQUASHING = losses.SOFTMAXES | losses.SIGMOIDS


def probabilities(operand: Operand | None) -> Result | None:
    """The softmax or sigmoid that makes it, if one does on every training path."""
    sources = _sources(infer(operand), losses.CLAMPS)
    found = sources.made_by(_SQUASHING) if sources.all_made_by(_SQUASHING) else []
    return None if any(map(_is_logged_in_place, found)) else _first(found)


def scores(operand: Operand | None) -> Result | None:
    """The linear layer that makes it, if one does on every training path."""
    sources = _sources(infer(operand), losses.RECTIFIERS)
    is_linear = sources.all_made_by(losses.LINEAR_LAYERS)
    return _first(sources.made_by(losses.LINEAR_LAYERS)) if is_linear else None


def kind_of_squashing(result: Result) -> str:
    return "softmax" if result.operation in losses.SOFTMAXES else "sigmoid"


def making_of(result: Result, note: str) -> Trail:
    """Where its layer is built, where it is applied, and each call that hands it back."""
    built = result.layer.node if result.layer else None
    return (*([(built, "the layer is built here")] if built else []), *trail(result, note))


def _first(found: Sequence[Value]) -> Result | None:
    return next((each for each in found if isinstance(each, Result)), None)


def _sources(values: Values, also_past: frozenset[str]) -> Values:
    found = before(values.present, losses.KEEPS_SCALE).each(lambda v: _source(v, also_past))
    replaced = {each for value in found if len(found) > 1 for each in _always_replaced_by(value)}
    return Values(each for each in found if each not in replaced) if replaced else found


def _always_replaced_by(value: Value) -> Values:
    """The old `x` of `if self.squash: x = softmax(x)`, where this model is seen to squash."""
    if not isinstance(value, Result) or not isinstance(value.subject, At):
        return NOTHING
    statement, tests = parent(value.node), list(branch_tests(value.node))
    targets = [dotted(each.target) or "" for each in getattr(statement, "targets", ())]
    is_final = isinstance(statement, cst.Return) or dotted(value.subject.node) in targets
    is_taken = tests and all(truth(test, value.context) is outcome for test, outcome in tests)
    return before(infer(value.subject), losses.KEEPS_SCALE) if is_final and is_taken else NOTHING


@query(start=NOTHING)
def _source(value: Value, also_past: frozenset[str]) -> Values:
    if not isinstance(value, Result):
        return only(value)
    if is_outside_training(value.node, value.context):
        return NOTHING
    if value.operation in also_past:
        return _sources(infer(value.subject), also_past)
    if value.operation in losses.JOINS:
        return _sources(contents(infer(value.subject)), also_past)
    if (output := output_of_new_head(value)) is not None:
        return _sources(output, also_past)
    return only(value)


def _is_logged_in_place(result: Value) -> bool:
    if not isinstance(result, Result) or not isinstance(result.node, cst.BaseExpression):
        return False
    return any(last_word(use.node) == "log_" for use in uses(result.node, result.context))
