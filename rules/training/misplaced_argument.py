"""A positional argument lands on a parameter that it was not meant for.

`nn.BatchNorm2d(n, 0.8)` sets `eps`, not `momentum`, and the output is no longer normalized.
`nn.LeakyReLU(True)` sets a slope of 1, not `inplace`, and the activation is the identity.
`F.dropout(x, self.training)` sets the rate. torch accepts them all. A variable that is named after
one parameter and lands on another counts too, as in `nn.Conv2d(a, b, 3, padding)`, where it sets
the stride.

Quiet: `nn.ReLU(True)`, where the first parameter really is `inplace`; a small `eps`; anything that
is passed by keyword.

Name the argument.

Reported in eriklindernoren/PyTorch-GAN#116.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from operator import or_

from mlint.facts.layers import SIGNATURES, SLOTS, Slot, is_misfit
from mlint.toolkit import (
    UNKNOWN,
    Binding,
    Calls,
    Construct,
    Has,
    Report,
    Scope,
    argument,
    called,
    constant,
    cst,
    default_of,
    last_word,
    operations,
    origins,
    qualified_name,
    quote,
    rule,
    self_attribute,
    structure,
)

_NAMES = {function: text.replace("| ", "").split() for function, text in SIGNATURES.items()}
_REQUIRED = {function: text.split().index("|") for function, text in SIGNATURES.items()}
_POSITIONS = [*((name, slot.position) for name, slot in SLOTS.items()), *_REQUIRED.items()]
_FILLS_A_SLOT = reduce(
    or_,
    (
        Calls((name for name, first in _POSITIONS if first == n), arguments=n + 1)
        for n in {first for _, first in _POSITIONS}
    ),
)


@rule("ML509", "misplaced-argument", on=_FILLS_A_SLOT | Has(Construct.LITERAL_FOR_VARIABLE))
def check(scope: Scope) -> Iterator[Report]:
    for call in scope.calls:
        for function in _functions(call):
            report = _misfit(call, SLOTS[function]) if function in SLOTS else None
            if report := report or (_misnamed(call, function) if function in SIGNATURES else None):
                yield report
                break


def _functions(call: cst.Call) -> list[str]:
    """A class that a variable holds is worked out only where a literal gives cause."""
    last = call.args[-1 - sum(bool(a.keyword) for a in call.args) :][:1]
    is_literal = any(
        isinstance(a.value, cst.Float) or last_word(a.value) in ("True", "False") for a in last
    )
    if (
        called(call)
        or not is_literal
        or not (isinstance(call.func, cst.Name) or self_attribute(call.func))
    ):
        return [called(call)]
    written = sum(not each.keyword for each in call.args)
    return [
        each.operation
        for each in operations(call)
        if not each.layer and each.invocation and len(each.invocation.positional) == written
    ]


def _misfit(call: cst.Call, slot: Slot) -> Report | None:
    given = argument(call, slot.position)
    value = _value(given, slot) if given else UNKNOWN
    if not given or not (is_misfit(slot, value) or _repeats_size(call, given, slot)):
        return None
    is_fraction = isinstance(value, float) and value < 1
    meant = slot.meant_flag if isinstance(value, bool) else slot.meant
    is_likely = meant and (slot.misfit != "large" or is_fraction or isinstance(value, bool))
    return Report(
        given,
        f"{quote(given)} sets `{slot.name}` of {quote(call.func)}, {slot.harm}",
        f"pass it as `{meant}=` if that is meant" if is_likely else "check the signature",
    )


def _misnamed(call: cst.Call, function: str) -> Report | None:
    """Not where the parameter that it is named after gets a value of its own."""
    names = _NAMES[function]
    for position in range(_REQUIRED[function], len(names)):
        given, name = argument(call, position), names[position]
        meant = last_word(given)
        if not given or meant == name or meant not in names[_REQUIRED[function] :]:
            continue
        own = argument(call, names.index(meant), meant)
        if not own or last_word(own) == name:
            return Report(
                given,
                f"{quote(given)} sets `{name}` of {quote(call.func)}, not `{meant}`",
                f"pass it as `{meant}=` if that is meant",
            )
    return None


def _value(node: cst.BaseExpression, slot: Slot) -> object:
    """Its constant value. A flag whose value is not known counts as True."""
    if self_attribute(node) == "training":
        return True
    [origin, *others] = origins(node) or [None]
    if isinstance(origin, Binding) and not others:
        default = constant(default_of(origin))
        return True if _is_flag(origin, slot) else default if type(default) is float else UNKNOWN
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
    is_repeated = slot.position > 0 and structure(given) == structure(call.args[0].value)
    return slot.misfit == "large" and is_repeated
