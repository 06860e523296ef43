"""A layer is built inside `forward`, so every call gets a new one.

A new layer has new initial weights, which the optimizer has never heard of: it learns nothing, and
the same input can give another answer each time. A new `Dropout` is always in training mode, so
`eval()` does not turn it off. Lightning's step methods, and the methods that these call, count too.

Quiet: losses, activations and other layers with no weights; a layer that is built under a test and
stored; one that is given its weights, or is handed on.

Build the layer in `__init__`. For a size that is not known until then, use a lazy layer.

Reported in wangyida/softpool#11.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlint.domains.training.containers import held_by
from mlint.domains.training.journeys import Stop, stops
from mlint.domains.training.layers import built_class, has_weights, is_parameter, new_stateful
from mlint.domains.training.modes import depends_on_mode, is_under_mode_test, runs_per_batch
from mlint.facts import layers
from mlint.facts.torch_api import CONTAINERS
from mlint.toolkit import (
    Construct,
    Defines,
    Has,
    Report,
    Scope,
    Under,
    ancestors,
    argument,
    called,
    constant,
    cst,
    function_of,
    is_module,
    is_target,
    owner_of,
    project_classes,
    quote,
    rule,
    scope_of,
    self_attribute,
    tests_passed,
)

_FIXED_WEIGHTS = re.compile(
    r"load_state_dict|pretrained|weights\s*=|requires_grad|\.data\b|\.copy_"
)


@rule(
    "ML508",
    "layer-built-in-forward",
    on=Has(Construct.CALLED_RESULT) & Under(Defines(layers.PER_BATCH_METHODS)),
)
def check(scope: Scope) -> Iterator[Report]:
    method = scope
    while method.parent and not ((function := function_of(method)) and function.owner):
        method = method.parent
    function = function_of(method)
    if not function or not is_module(owner_of(scope)) or not runs_per_batch(function):
        return
    for call in scope.calls:
        is_dropout = _is_live_dropout(call)
        if not is_dropout and not _has_new_weights(call):
            continue
        journey = stops(call)
        if not journey or not all(s.role == "called" or _is_stored_each_time(s) for s in journey):
            continue
        yield Report(
            call,
            f"{quote(call.func)} is built anew on each call of `{method.name}`, so "
            + ("`eval()` never turns it off" if is_dropout else "its weights are never trained"),
            "build it in `__init__`",
        )


def _has_new_weights(call: cst.Call) -> bool:
    if cls := built_class(call):
        is_fixed = any(_FIXED_WEIGHTS.search(each.text) for each in project_classes(cls))
        return not is_fixed and has_weights(cls)
    name = called(call)
    if name in CONTAINERS:
        return any(isinstance(each, cst.Call) and _has_new_weights(each) for each in held_by(call))
    is_layer = layers.has_weights(name) or layers.state_switches(name)
    return bool(is_layer and not is_parameter(call) and new_stateful(call))


def _is_live_dropout(call: cst.Call) -> bool:
    if not layers.DROPOUT_LAYERS.fullmatch(called(call)) or is_under_mode_test(call):
        return False
    rate = argument(call, 0, "p")
    return not rate or (constant(rate) != 0 and not depends_on_mode(rate))


def _is_stored_each_time(stop: Stop) -> bool:
    """`self.x = layer` under no test, where the same function then only applies `self.x`."""
    name, scope = self_attribute(stop.node), scope_of(stop.node)
    if stop.role != "stored" or not name or not is_target(stop.node):
        return False
    if scope.name not in layers.PER_BATCH_METHODS:
        return False
    if any(tests_passed(stop.node)) or any(isinstance(a, cst.Try) for a in ancestors(stop.node)):
        return False
    reads = (n for n in scope.all(cst.Attribute) if self_attribute(n) == name and not is_target(n))
    return {later.role for read in reads for later in stops(read)} == {"called"}
