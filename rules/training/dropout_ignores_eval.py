"""Dropout in a Module goes on after `eval()`.

`F.dropout` does not know which mode its caller is in, and `training` defaults to True.
`scaled_dot_product_attention` has no such argument at all: it drops whenever `dropout_p` is above
zero. Validation and inference are then noisy, and differ from run to run. The functions that
`forward` calls count too.

Quiet: under a test of `self.training`, here or in the callers; a rate that is derived from it, or
that an unseen caller passes in; an explicit `training=True`; a method that only computes a loss for
the training loop; code that no Module runs.

It is a warning in a function that returns only a loss, since predictions may not pass through it,
and in a class that is named as a prenet, which speech synthesis leaves on deliberately.

Pass `training=self.training`. For attention, pass `dropout_p=p if self.training else 0.0`.

Reported in huggingface/pytorch-image-models#1978.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.layers.batches import calls_run_by, runs_per_batch
from mlint.domains.layers.modes import depends_on_mode, is_under_mode_test, returns_only_a_loss
from mlint.facts.bases import is_module_name
from mlint.facts.layers import DROPOUT_FUNCTIONS, Dropout
from mlint.toolkit import (
    SHALLOW,
    At,
    Binding,
    Derives,
    Fix,
    Frame,
    Refers,
    Report,
    Result,
    RunsFreely,
    Scope,
    append,
    attribute_stores,
    bindings_of,
    bound_operand,
    constant,
    cst,
    default_of,
    invocations_of,
    is_inside,
    is_module,
    laid_out,
    number,
    operations,
    origins,
    owner_of,
    quote,
    receiver_class,
    rule,
    scope_of,
    self_attribute,
    walk,
    wrap,
)

_DROPS = RunsFreely(Refers(DROPOUT_FUNCTIONS))


@rule("ML502", "dropout-ignores-eval", on=Derives(is_module_name) & _DROPS, fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    if not is_module(owner_of(scope)):
        return
    own = ((call, None) for call in scope.calls)
    for call, context in calls_run_by(scope, _DROPS) if runs_per_batch(scope) else own:
        for each in operations(call, context):
            if dropout := DROPOUT_FUNCTIONS.get(each.operation):
                yield from _judge(each, dropout)


def _judge(dropping: Result, dropout: Dropout) -> Iterator[Report]:
    given = dropping.invocation
    if not given or given.is_open or given.operand(dropout.training_position, "training"):
        return
    way = [given, *invocations_of(given.context)]
    written = given.operand(dropout.rate_position, dropout.rate_keyword)
    rate = _supplied(written) if isinstance(written, At) else None
    if not (_stays_on(rate) if rate else dropout.default_rate):
        return
    if any(is_under_mode_test(each.call) for each in way):
        return
    # Where the rate is the only switch, the mistake lies with the call that supplies it.
    supplier = next((each for each in way if rate and is_inside(rate.node, each.call)), None)
    culprit = given if dropout.training_position else supplier or given
    own = (
        _receiver_name(scope_of(culprit.call))
        if is_module(owner_of(scope_of(culprit.call)))
        else ""
    )
    mode = f"{own or 'self'}.training"
    can_fix = own and (dropout.training_position or supplier)
    leading = [(each.call, "this call leads there") for each in invocations_of(culprit.context)]
    lesser = _lesser_harm(scope_of(culprit.call))
    yield Report(
        culprit.call,
        f"{quote(culprit.call.func)} goes on dropping values after `eval()`, so "
        + (lesser or "predictions are random"),
        f"pass `training={mode}`"
        if dropout.training_position
        else f"pass a `{dropout.rate_keyword}` of 0.0 unless `{mode}`",
        related=(*reversed(leading), *[(given.call, "it drops here")] * (culprit is not given)),
        fix=_follow_mode(culprit.call, dropout, rate and rate.node, mode) if can_fix else None,
        level="warning" if lesser else None,
        context=culprit.context,
    )


def _lesser_harm(scope: Scope) -> str:
    if returns_only_a_loss(scope):
        return "the validation loss is random"
    cls = owner_of(scope)
    is_prenet = cls and "prenet" in cls.name.lower()
    return "predictions are random, which a prenet may intend" if is_prenet else ""


def _supplied(rate: At) -> At:
    """The expression that a helper's parameter stands for."""
    while isinstance(frame := rate.context, Frame) and frame.invocation:
        first, *others = (bindings_of(rate.node) if isinstance(rate.node, cst.Name) else ()) or [
            None
        ]
        if not first or others or not isinstance(first.target, cst.Param):
            break
        if first.step.scope is not scope_of(rate.node):
            break
        operand = bound_operand(first.target, frame)
        if not isinstance(operand, At):
            default = None if frame.invocation.is_open else first.target.default
            return At(default, None) if default else rate
        rate = operand
    return rate


def _stays_on(rate: At) -> bool:
    """Whether the rate can be above zero, and is the same in both modes."""
    if all(value in (0, None) or value is True for value in _settings(rate)):
        return False
    names = (node for node in walk(rate.node) if isinstance(node, cst.Name))
    is_callers = any(_is_up_to_caller(origin) for name in names for origin in origins(name))
    return not is_callers and not depends_on_mode(rate.node)


def _settings(rate: At) -> list[object]:
    """A constructor's argument may be anything, whatever the calls in this file pass."""
    cls, name = owner_of(scope_of(rate.node)), self_attribute(rate.node)
    stores = attribute_stores(cls, name) if cls and name else ()
    return [constant(node, SHALLOW) for node in [each.value for each in stores] or [rate.node]]


def _is_up_to_caller(origin: object) -> bool:
    if not isinstance(origin, Binding) or origin.kind != "parameter" or receiver_class(origin):
        return False
    method = origin.step.scope.name
    return method != "__init__" and not (method == "forward" and number(default_of(origin)))


def _receiver_name(scope: Scope) -> str:
    """What `self` is called here; nothing in a static method, or where the name is taken."""
    inner: list[Scope] = []
    while not (scope.parameters and receiver_class(scope.parameters[0])):
        if not scope.parent:
            return ""
        inner.append(scope)
        scope = scope.parent
    name = scope.parameters[0].name
    return "" if any(name in each.flow.bindings for each in inner) else name


def _follow_mode(
    call: cst.Call, dropout: Dropout, rate: cst.BaseExpression | None, mode: str
) -> Fix | None:
    if not call.args:
        return None
    title = f"Drop only while `{mode}`"
    if dropout.training_position or not rate:
        return Fix(title, (append(call.args[-1].value, f", training={mode}"),), safe=False)
    if isinstance(rate, cst.IfExp) and not laid_out(rate).lpar:
        return Fix(title, wrap(rate, "(", f") if {mode} else 0.0"), safe=False)
    return Fix(title, (append(rate, f" if {mode} else 0.0"),), safe=False)
