"""A layer is built inside `forward`, so every call gets a new one.

A new layer has new initial weights, which the optimizer has never heard of: it learns nothing, and
the same input can give another answer each time. A new `Dropout` is always in training mode, so
`eval()` does not turn it off. Lightning's step methods count too, and so do the methods and
functions that any of these call. A new random `nn.Parameter` is the same mistake.

Quiet: losses, activations and other layers with no weights; a layer that is built under a test and
stored; one that is given its weights, or is handed on; a Parameter that only wraps a value.

In a package of tests it is a warning, as such a model need not learn.

Build the layer in `__init__`. For a size that is not known until then, use a lazy layer.

Reported in wangyida/softpool#11.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.layers.batches import PER_BATCH, calls_run_by, method_around, runs_per_batch
from mlint.domains.layers.fixtures import is_in_test_package
from mlint.domains.layers.making import is_made_in, places_of, uses_since_made
from mlint.domains.layers.modes import depends_on_mode, is_under_mode_test
from mlint.domains.layers.registration import is_torch_function
from mlint.domains.layers.state import State, constructors_of, pieces_of, state_of
from mlint.domains.layers.tensors import is_random
from mlint.facts import layers, torch_api
from mlint.facts.bases import is_module_name
from mlint.facts.names import table
from mlint.toolkit import (
    SHALLOW,
    Calls,
    Class,
    Construct,
    Context,
    Derives,
    Has,
    Instance,
    Report,
    RunsFreely,
    Scope,
    Under,
    Use,
    Value,
    ancestors,
    called,
    constant,
    cst,
    infer,
    invocations_of,
    is_target,
    last_word,
    quote,
    rule,
    scope_of,
    self_attribute,
    tests_passed,
    uses,
)

_APPLIES_A_RESULT = RunsFreely(Has(Construct.CALLED_RESULT))
_SITE = Under(PER_BATCH) & Derives(is_module_name) & (Calls("Parameter") | _APPLIES_A_RESULT)
_FIXING_WEIGHTS = table(
    "copy_ data from_pretrained load_state_dict pretrained requires_grad requires_grad_ weights"
)


@rule("ML508", "layer-built-in-forward", on=_SITE)
def check(scope: Scope) -> Iterator[Report]:
    if not runs_per_batch(scope):
        return
    for call, context in calls_run_by(scope, _APPLIES_A_RESULT):
        is_own_parameter = not context and called(call) == torch_api.PARAMETER
        if harm := _parameter_harm(call) if is_own_parameter else _layer_harm(call, context):
            way = reversed(invocations_of(context))
            yield Report(
                call,
                f"{quote(call.func)} is built anew on each call of `{method_around(scope).name}`, "
                f"so {harm}",
                "build it in `__init__`",
                related=tuple((each.call, "this call leads there") for each in way),
                level="warning" if is_in_test_package(call) else None,
                context=context,
            )


def _layer_harm(call: cst.Call, context: Context) -> str:
    if not _is_only_applied(call):
        return ""
    for layer in infer(call, context):
        places = places_of(layer)
        if not isinstance(layer, Instance) or call not in places:
            continue
        if call is not layer.node and not all(map(_is_harmless, uses_since_made(layer))):
            continue
        if _is_live_dropout(layer, places):
            return "`eval()` never turns it off"
        new = (piece for piece, state in pieces_of(layer) if state is State.WEIGHTS)
        if any(is_made_in(piece, scope_of(call)) and not _is_pretrained(piece) for piece in new):
            return "its weights are never trained"
    return ""


def _is_only_applied(call: cst.Call) -> bool:
    found = [use for use in uses(call, SHALLOW) if not _is_move(use)]
    return bool(found) and all(use.role == "called" or _is_stored_each_time(use) for use in found)


def _is_move(use: Use) -> bool:
    return use.role == "read" and last_word(use.node) in torch_api.MOVES


def _is_harmless(use: Use) -> bool:
    return use.role in ("called", "returned") or _is_move(use)


def _is_pretrained(layer: Value) -> bool:
    assert isinstance(layer, Instance)
    if not isinstance(layer.cls, Class):
        return torch_api.is_zoo_model(layer.cls)
    return any(_FIXING_WEIGHTS & each.digest.names for each in constructors_of(layer.cls))


def _is_live_dropout(layer: Instance, places: list[cst.CSTNode]) -> bool:
    if not layer.invocation or not layers.DROPOUT_LAYERS.fullmatch(layer.operation):
        return False
    rate = layer.invocation.operand(0, "p")
    is_off = constant(rate) == 0 or depends_on_mode(layer.invocation.call)
    return not is_off and not any(map(is_under_mode_test, places))


def _parameter_harm(call: cst.Call) -> str:
    found = uses(call, SHALLOW)
    is_trainable = any(state_of(each) is State.WEIGHTS for each in infer(call))
    is_lost = found and all(map(_only_computes, found)) and is_trainable and is_random(call)
    return "it is never trained" if is_lost else ""


def _only_computes(use: Use) -> bool:
    if use.role == "passed":
        return is_torch_function(use.node) and not called(use.node).startswith("torch.autograd")
    if use.role == "read":
        return last_word(use.node) not in ("grad", "data")
    return use.role in ("operand", "indexed")


def _is_stored_each_time(use: Use) -> bool:
    """`self.x = layer` under no test, where the same function then only applies `self.x`."""
    name, scope = self_attribute(use.node), scope_of(use.node)
    if use.role != "stored" or not name or scope.name not in layers.PER_BATCH_METHODS:
        return False
    if any(tests_passed(use.node)) or any(isinstance(a, cst.Try) for a in ancestors(use.node)):
        return False
    reads = (n for n in scope.attributes[name] if self_attribute(n) and not is_target(n))
    later = (each for read in reads for each in uses(read, SHALLOW) if not _is_move(each))
    return {each.role for each in later} == {"called"}
