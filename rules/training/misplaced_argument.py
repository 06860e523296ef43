"""A positional argument lands on a parameter that it was not meant for.

`nn.BatchNorm2d(n, 0.8)` sets `eps`, not `momentum`, and the output is no longer normalized.
`nn.LeakyReLU(True)` sets a slope of 1, not `inplace`, and the activation is the identity.
`F.dropout(x, self.training)` sets the rate. torch accepts them all.

Quiet: `nn.ReLU(True)`, where the first parameter really is `inplace`; a small `eps`; anything that
is passed by keyword.

Name the argument.

Reported in eriklindernoren/PyTorch-GAN#116.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from operator import or_

from mlint.facts.layers import SLOTS, Slot, is_misfit
from mlint.toolkit import (
    UNKNOWN,
    Binding,
    Calls,
    Report,
    Scope,
    argument,
    called,
    constant,
    cst,
    default_of,
    origins,
    qualified_name,
    quote,
    rule,
    self_attribute,
)

_FILLS_A_SLOT = reduce(
    or_,
    (
        Calls((name for name, slot in SLOTS.items() if slot.position == n), arguments=n + 1)
        for n in {slot.position for slot in SLOTS.values()}
    ),
)


@rule("ML509", "misplaced-argument", on=_FILLS_A_SLOT)
def check(scope: Scope) -> Iterator[Report]:
    for call in scope.calls:
        slot = SLOTS.get(called(call))
        given = argument(call, slot.position) if slot else None
        if not slot or not given:
            continue
        value = _value(given, slot)
        if not is_misfit(slot, value) and not _repeats_size(call, given, slot):
            continue
        is_fraction = isinstance(value, float) and value < 1
        meant = slot.meant_flag if isinstance(value, bool) else slot.meant
        is_likely = meant and (slot.misfit != "large" or is_fraction or isinstance(value, bool))
        yield Report(
            given,
            f"{quote(given)} sets `{slot.name}` of {quote(call.func)}, {slot.harm}",
            f"pass it as `{meant}=` if that is meant" if is_likely else "check the signature",
        )


def _value(node: cst.BaseExpression, slot: Slot) -> object:
    """Its constant value. A flag whose value is not known counts as True."""
    if self_attribute(node) == "training":
        return True
    [origin, *others] = origins(node) or [None]
    if isinstance(origin, Binding) and not others:
        return True if _is_flag(origin, slot) else UNKNOWN
    return constant(node)


def _is_flag(parameter: Binding, slot: Slot) -> bool:
    """`dropout=False` is often a rate that is switched off, so that default is not enough."""
    default = constant(default_of(parameter))
    if default is not False or not isinstance(parameter.target, cst.Param):
        return default is True
    annotation = parameter.target.annotation
    is_declared = annotation and qualified_name(annotation.annotation) == "bool"
    return bool(is_declared) or parameter.name == slot.meant_flag


def _repeats_size(call: cst.Call, given: cst.BaseExpression, slot: Slot) -> bool:
    """`BatchNorm2d(channels, channels)`, written like a convolution."""
    return slot.misfit == "large" and slot.position > 0 and given.deep_equals(call.args[0].value)
