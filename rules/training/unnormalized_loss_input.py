"""A loss gets raw scores or plain probabilities where it needs them normalized.

`nll_loss` and `kl_div` take log-probabilities, and do not check. With a Linear's output the loss
falls without a floor. With probabilities it is another function: the divergence of a distribution
from itself is negative. A Keras cross entropy takes probabilities unless it has `from_logits=True`,
and clips whatever else it gets, so a model that ends in a linear `Dense` gets no gradient from an
output below 0 or above 1.

Quiet: a logarithm on the way; `nll_loss` with `reduction="none"`, which is used to pick out each
sample's entry; a Keras model with an activation after its last `Dense`.

In a package of tests a torch loss is a warning, as such a model need not learn.

Use `log_softmax`, or `from_logits=True`. The fix does so for Keras, and for a softmax that is
written inside the call of the loss.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.layers.fixtures import is_in_test_package
from mlint.domains.outputs import keras
from mlint.domains.outputs.losses import Losses, setting
from mlint.domains.outputs.scales import kind_of_squashing, making_of, probabilities, scores
from mlint.facts.losses import (
    KERAS_LINEAR_LAYERS,
    LIKELIHOODS,
    WANTS_LOG_PROBABILITIES,
    keras_name,
)
from mlint.toolkit import (
    At,
    Fix,
    Instance,
    Report,
    Result,
    Scope,
    argument,
    constants,
    cst,
    parent,
    prepend,
    quote,
    rename,
    replace,
    rule,
    spelled,
)

LOSSES = Losses(WANTS_LOG_PROBABILITIES)


@rule("ML513", "unnormalized-loss-input", on=LOSSES.site | keras.COMPILES_A_MODEL, fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    yield from filter(None, map(_without_logarithm, LOSSES.calls_from(scope)))
    yield from filter(None, map(_without_activation, keras.compilations(scope)))


def _without_logarithm(loss: Result) -> Report | None:
    assert loss.invocation
    if loss.operation in LIKELIHOODS and _keeps_samples_apart(loss):
        return None
    if source := probabilities(loss.subject):
        kind, harm = kind_of_squashing(source), "it does not compute the loss that it is named for"
        remedy = "use `log_softmax`" if kind == "softmax" else "take the logarithm first"
    elif source := scores(loss.subject):
        kind, harm = "linear layer", "it can fall without a floor"
        remedy = "apply `log_softmax` first"
    else:
        return None
    return Report(
        loss.node,
        f"{quote(loss.invocation.call.func)} takes log-probabilities but gets the output of a "
        f"{kind}, so {harm}",
        remedy,
        making_of(source, f"the {kind} is applied here"),
        _take_logarithm(loss.invocation.call, source),
        level="warning" if is_in_test_package(loss.node) else None,
        context=loss.context,
    )


def _keeps_samples_apart(loss: Result) -> bool:
    reductions = constants(setting(loss, "reduction"))
    return "none" in reductions or False in constants(setting(loss, "reduce"))


def _take_logarithm(loss: cst.Call, source: Result) -> Fix | None:
    softmax = source.node
    if softmax is not argument(loss, 0, "input") or not source.operation.endswith(".softmax"):
        return None
    if not isinstance(softmax, cst.Call) or not isinstance(softmax.func, cst.Attribute):
        return None
    if softmax.func.attr.value != "softmax":
        return None
    return Fix("Use `log_softmax`", (rename(softmax.func, "log_softmax"),), safe=False)


def _without_activation(compiled: keras.Compilation) -> Report | None:
    layers = [each for each in compiled.outputs if isinstance(each, Result) and _is_linear(each)]
    if not layers or len(layers) < len(compiled.outputs):
        return None
    if not keras.wants_probabilities(compiled.loss):
        return None
    assert layers[0].layer
    return Report(
        compiled.invocation.call,
        "the model ends in a layer with no activation, but its cross entropy takes probabilities, "
        "so outputs beyond 0 and 1 are clipped and give no gradient",
        f"use `{compiled.loss_class}(from_logits=True)`",
        ((layers[0].layer.node or layers[0].node, "this is the last layer"),),
        _pass_from_logits(compiled, layers[0].layer),
        context=compiled.invocation.context,
    )


def _is_linear(applied: Result) -> bool:
    is_listed = keras_name(applied.operation) in KERAS_LINEAR_LAYERS
    return is_listed and keras.activation_of(applied) == "linear"


def _pass_from_logits(compiled: keras.Compilation, layer: Instance) -> Fix | None:
    """Only a loss that is written in this call, for this one model, can be changed."""
    call, title = compiled.invocation.call, "Pass `from_logits=True`"
    if not isinstance(compiled.given, At) or compiled.invocation.context:
        return None
    given = compiled.given.node
    if parent(parent(given) or given) is not call:
        return None
    if isinstance(given, cst.Call) and given is getattr(compiled.loss, "node", None):
        if flag := argument(given, 0, "from_logits"):
            return Fix(title, (replace(flag, "True"),), safe=False)
        if given.args:
            return Fix(title, (prepend(given.args[0], "from_logits=True, "),), safe=False)
    elif not isinstance(given, cst.SimpleString | cst.Attribute):
        return None
    package = layer.operation.partition(".layers.")[0]
    if not (name := spelled(f"{package}.losses.{compiled.loss_class}", call)):
        return None
    return Fix(title, (*name[1], replace(given, f"{name[0]}(from_logits=True)")), safe=False)
