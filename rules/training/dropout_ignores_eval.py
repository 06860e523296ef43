"""Dropout in a Module goes on after `eval()`.

`F.dropout` does not know which mode its caller is in, and `training` defaults to True.
`scaled_dot_product_attention` has no such argument at all: it drops whenever `dropout_p` is above
zero. Validation and inference are then noisy, and differ from run to run.

Quiet: under a test of `self.training`, here or in the callers; a rate that is derived from it, or
that the caller passes in; an explicit `training=True`; code outside a Module.

Pass `training=self.training`. For attention, pass `dropout_p=p if self.training else 0.0`.

Reported in huggingface/pytorch-image-models#1978.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.training.modes import depends_on_mode, is_under_mode_test
from mlint.facts.layers import DROPOUT_FUNCTIONS, Dropout
from mlint.toolkit import (
    Binding,
    Calls,
    Class,
    Fix,
    Report,
    Scope,
    append,
    argument,
    attribute_stores,
    called,
    constant,
    cst,
    default_of,
    has_unpacking,
    is_module,
    number,
    origins,
    owner_of,
    quote,
    receiver_class,
    rule,
    self_attribute,
    walk,
    wrap,
)


@rule("ML502", "dropout-ignores-eval", on=Calls(DROPOUT_FUNCTIONS), fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    cls = owner_of(scope)
    for call in scope.calls if cls and is_module(cls) else ():
        dropout = DROPOUT_FUNCTIONS.get(called(call))
        if not cls or not dropout or has_unpacking(call):
            continue
        if argument(call, dropout.training_position, "training"):
            continue
        rate = argument(call, dropout.rate_position, dropout.rate_keyword)
        if not (_stays_on(rate, cls) if rate else dropout.default_rate) or is_under_mode_test(call):
            continue
        own = _receiver_name(scope)
        mode = f"{own or 'self'}.training"
        yield Report(
            call,
            f"{quote(call.func)} goes on dropping values after `eval()`, so predictions are random",
            f"pass `training={mode}`"
            if dropout.training_position
            else f"pass a `{dropout.rate_keyword}` of 0.0 unless `{mode}`",
            fix=_follow_mode(call, dropout, rate, mode) if own else None,
        )


def _stays_on(rate: cst.BaseExpression, cls: Class) -> bool:
    """Whether the rate can be above zero, and is the same in both modes."""
    stores = attribute_stores(cls, name) if (name := self_attribute(rate)) else ()
    values = [constant(store.value) for store in stores] or [constant(rate)]
    if all(value == 0 or value is True for value in values) or depends_on_mode(rate):
        return False
    names = (node for node in walk(rate) if isinstance(node, cst.Name))
    return not any(_is_up_to_caller(origin) for name in names for origin in origins(name))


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
    if isinstance(rate, cst.IfExp) and not rate.lpar:
        return Fix(title, wrap(rate, "(", f") if {mode} else 0.0"), safe=False)
    return Fix(title, (append(rate, f" if {mode} else 0.0"),), safe=False)
