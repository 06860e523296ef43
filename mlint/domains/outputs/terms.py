"""The losses that are differentiated, and the terms that they add up."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from mlint.domains.outputs.gradients import NONE, Dependence, dependence, dependence_of
from mlint.domains.outputs.runs import is_outside_training, is_ruled_out, leads_to, runs_from
from mlint.facts.gradients import KEEPS_TERMS, TOTALS
from mlint.semantic.scopes import Scope
from mlint.syntax import cst
from mlint.syntax.sites import Calls, Defines, Reaches
from mlint.syntax.trees import last_word
from mlint.values.calls import argument, method_name, receiver
from mlint.values.containers import entries, is_mapping
from mlint.values.inference import infer, item_of, operator_operands
from mlint.values.kinds import is_tensor
from mlint.values.model import (
    Argument,
    At,
    Container,
    Context,
    Operand,
    Part,
    Result,
    Value,
    Values,
    only,
)

_BACKWARDS = ("backward", "manual_backward")
_DIFFERENTIATES = Reaches(Calls(_BACKWARDS))
DIFFERENTIATES = _DIFFERENTIATES | Reaches(Defines("training_step"))
_COEFFICIENT = re.compile(r"weight|lam|coe?f|alpha|beta|gamma|strength|scale|factor|decay|^w_|_w$")
_MAX_TERMS = 300


class Loss(NamedTuple):
    node: cst.CSTNode  # the `backward`, or what `training_step` returns
    values: Values


class Term(NamedTuple):
    values: Values
    dependence: Dependence


def differentiated(scope: Scope) -> Iterator[Loss]:
    for body, context in runs_from(scope, partial(leads_to, _DIFFERENTIATES)):
        for call in body.calls:
            if method_name(call) in _BACKWARDS and not is_ruled_out(call, context):
                yield Loss(call, _given_to(call, context))
        for node in body.returned if body.name == "training_step" else ():
            yield Loss(node, infer(node, context).each(lambda v: _loss_in(v, At(node, context))))  # noqa: B023


def _given_to(backward: cst.Call, context: Context) -> Values:
    """`loss.backward()`, `scaler.scale(loss).backward()` or `accelerator.backward(loss)`."""
    loss, given = receiver(backward), argument(backward, 0)
    if given and not is_tensor(loss, context):
        is_engine = re.search("accel|fabric|engine|autograd|self|strategy", last_word(loss))
        loss = given if is_engine else loss
    elif isinstance(loss, cst.Call) and method_name(loss) == "scale":
        loss = argument(loss, 0)
    return infer(loss, context)


def _loss_in(returned: Value, at: At) -> Values:
    return item_of(returned, "loss", at) if is_mapping(returned) else only(returned)


def terms(loss: Values) -> list[Term]:
    """What it adds up, without coefficients. A term that is severed as a whole is not split."""
    found: list[Term] = []
    pending = [(loss, False)]
    for values, is_reduced in pending:
        values = Values(each for each in values.present if not _is_skipped(each))
        found.append(term := Term(values, dependence(values)))
        for value in () if term.dependence.is_severed or len(pending) > _MAX_TERMS else values:
            is_inside = is_reduced or getattr(value, "operation", "") in TOTALS
            parts = [(infer(part), is_inside) for part in _parts(value, is_reduced)]
            pending += (part for part in parts if part not in pending)
    return found


def _is_skipped(value: Value) -> bool:
    return isinstance(value, Result | Container) and is_outside_training(value.node, value.context)


def _parts(value: Value, is_reduced: bool) -> list[Operand | None]:
    """Under a sum or a mean, what is subtracted or multiplied may be a target or a weight."""
    if isinstance(value, Container):
        is_listed = is_reduced and not is_mapping(value) and value.maker == "display"
        return [each.operand for each in entries(value)] if is_listed else []
    if not isinstance(value, Result):
        return []
    if value.operation in KEEPS_TERMS | TOTALS:
        return [value.subject]
    sides: list[Operand | None] = [At(n, value.context) for n in operator_operands(value.node)]
    if value.operation == "Add" or (value.operation == "Subtract" and not is_reduced):
        return sides
    if value.operation == "Divide" and _is_coefficient(sides[1], is_reduced):
        return sides[:1]
    if value.operation == "Multiply":
        return [sides[n] for n in (0, 1) if _is_coefficient(sides[1 - n], is_reduced)]
    return []


def _is_coefficient(operand: Operand | None, is_reduced: bool) -> bool:
    """A constant, or a setting out of sight with the name of one."""
    return all(
        dependence_of(value) == NONE or (not is_reduced and _is_named_as_coefficient(value))
        for value in infer(operand)
    )


def _is_named_as_coefficient(value: Value) -> bool:
    if isinstance(value, Argument):
        name, is_setting = value.binding.name, value.binding.step.scope.name == "__init__"
    elif isinstance(value, Part) and not dependence_of(value).cuts:
        name, is_setting = value.attribute, False
    else:
        return False
    is_learned = name.startswith("log_") or is_tensor(only(value))
    return not is_learned and (is_setting or bool(_COEFFICIENT.search(name.lower())))
