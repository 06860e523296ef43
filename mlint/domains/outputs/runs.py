"""The code that a scope sets going, so that a model, a loss and a loop meet wherever each lies."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from mlint.facts.losses import keras_name
from mlint.facts.passing import SEQUENTIAL
from mlint.semantic.reach import may_lead_to
from mlint.semantic.scopes import Scope, body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.syntax.sites import Reaches
from mlint.values.classes import method
from mlint.values.constants import truth
from mlint.values.containers import entries
from mlint.values.data import is_computed
from mlint.values.evidence import tests_passed
from mlint.values.frames import frames_of
from mlint.values.inference import infer
from mlint.values.model import (
    MAX_CALLS,
    At,
    Context,
    Frame,
    Instance,
    Invocation,
    Result,
    Stage,
    Value,
    invocations_of,
)
from mlint.values.names import self_attribute
from mlint.values.results import builds_object, operations

_MAX_RUNS = 64
_SEQUENTIALS = (SEQUENTIAL, "keras.Sequential")


class BodyRun(NamedTuple):
    scope: Scope
    context: Context


def runs_from(scope: Scope, is_opened: Callable[[Frame], object]) -> Iterator[BodyRun]:
    """`scope`, and each run of a helper that `is_opened` takes, at any depth.

    To build a Lightning module is to have its `training_step` run.
    """
    pending = [BodyRun(scope, None)]
    for run in pending:
        yield run
        if len(invocations_of(run.context)) >= MAX_CALLS or len(pending) > _MAX_RUNS:
            continue
        for call in run.scope.calls:
            for frame in _started(call, run.context):
                code = frame.code
                is_wanted = isinstance(code, Function) and frame.invocation and is_opened(frame)
                body = body_of(code) if is_wanted and isinstance(code, Function) else None
                if body and not is_ruled_out(call, run.context):
                    pending.append(BodyRun(body, frame))


def leads_to(site: Reaches, frame: Frame) -> bool:
    return isinstance(frame.code, Function) and may_lead_to(frame.code, site)


def _started(call: cst.Call, context: Context) -> Iterator[Frame]:
    for frame in frames_of(call, context):
        yield frame
        built = frame.receiver
        cls = built.cls if isinstance(built, Instance) and built.node is call else None
        if isinstance(cls, Class) and (step := method(cls, "training_step")):
            yield Frame(step, built, None, Invocation(call, context, (), (), True))


def handed_to(frame: Frame) -> Iterator[Value]:
    return (value for each in calls_that_supply(frame) for value in given_by(each))


def calls_that_supply(frame: Frame) -> Iterator[Invocation]:
    """Its own, and the one that built its object."""
    built = frame.receiver.invocation if isinstance(frame.receiver, Instance) else None
    return filter(None, (frame.invocation, built))


def given_by(invocation: Invocation) -> Iterator[Value]:
    """Less the tensors, since working those out would read whole models."""
    for operand in (*invocation.positional, *(given for _, given in invocation.keywords)):
        if not (isinstance(operand, At) and is_computed(operand.node)):
            yield from infer(operand)


def applications(scope: Scope, context: Context) -> Iterator[tuple[cst.CSTNode, Result]]:
    """Each function or layer that is applied, with its place: for a Sequential, where it is listed.

    A Sequential that is only built here counts as applied to something unknown.
    """
    for call in scope.calls:
        for applied in operations(call, context):
            if keras_name(applied.operation) not in _SEQUENTIALS:
                if applied.layer or not builds_object(applied.operation):
                    yield _listed_at(applied, call), applied
                continue
            built = applied.layer or Instance(applied.operation, call, applied.invocation)
            for stage in stages(built, applied.invocation if applied.layer else None):
                for each in infer(stage):
                    if (
                        isinstance(each, Result)
                        and each.layer
                        and each.node is stage.invocation.call
                    ):
                        yield each.layer.node or call, each


def _listed_at(applied: Result, call: cst.Call) -> cst.CSTNode:
    """A Keras layer is told its activation where it is built."""
    is_keras = keras_name(applied.operation).startswith("keras.")
    return applied.layer.node if is_keras and applied.layer and applied.layer.node else call


def stages(sequential: Instance, call: Invocation | None = None) -> list[Stage]:
    """The output of each layer, for that call or for any."""
    if not (built := sequential.invocation):
        return []
    call = call or Invocation(built.call, built.context, (), (), True)
    return [Stage(sequential, n + 1, call) for n in range(len(entries(sequential)))]


def branch_tests(node: cst.CSTNode) -> Iterator[tuple[cst.BaseExpression, bool]]:
    """The tests that `node` runs under, with their outcomes."""
    for step in tests_passed(node):
        if isinstance(step.test, cst.BaseExpression):
            yield step.test, step.outcome


def is_ruled_out(node: cst.CSTNode, context: Context) -> bool:
    """Whether it lies in a branch that this run is seen not to take."""
    return any(truth(test, context) is (not outcome) for test, outcome in branch_tests(node))


def is_outside_training(node: cst.CSTNode, context: Context) -> bool:
    """Whether it never runs in this context, or only while `self.training` is off."""
    is_for_inference = scope_of(node).is_function and any(
        self_attribute(test) == "training" and not outcome for test, outcome in branch_tests(node)
    )
    return is_for_inference or is_ruled_out(node, context)
