"""The last layer of a Keras model, and the loss that the model is compiled with."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from mlint.domains.outputs.losses import setting
from mlint.domains.outputs.runs import (
    is_outside_training,
    is_ruled_out,
    leads_to,
    runs_from,
    stages,
)
from mlint.facts.losses import (
    KERAS_CROSS_ENTROPIES,
    KERAS_KEEPS_SCALE,
    KERAS_LINEAR_LAYERS,
    KERAS_PACKAGES,
    keras_name,
)
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope
from mlint.semantic.selection import is_selected
from mlint.syntax.outline import Class
from mlint.syntax.sites import Calls, Imports, Reaches, Uses
from mlint.values.calls import method_name, receiver
from mlint.values.classes import method, outside_bases
from mlint.values.constants import UNKNOWN, constant
from mlint.values.containers import contents
from mlint.values.frames import invocation_of
from mlint.values.inference import infer
from mlint.values.model import (
    NOTHING,
    SOMETHING,
    Constant,
    Frame,
    Instance,
    Invocation,
    Operand,
    Outside,
    Result,
    Value,
    Values,
    only,
)
from mlint.values.results import returned

HAS_KERAS_LAYER = Uses(KERAS_LINEAR_LAYERS) & Imports(KERAS_PACKAGES)
_COMPILES = Reaches(Calls("compile"))
COMPILES_A_MODEL = _COMPILES & Reaches(HAS_KERAS_LAYER)


class Compilation(NamedTuple):
    """A model that is compiled with one cross entropy."""

    invocation: Invocation
    outputs: Values  # the calls of its last layer
    given: Operand  # for `loss`
    loss: Value
    loss_class: str


def compilations(scope: Scope) -> Iterator[Compilation]:
    if not is_selected(COMPILES_A_MODEL, scope):
        return
    for body, context in runs_from(scope, partial(leads_to, _COMPILES)):
        for call in body.calls:
            if method_name(call) != "compile" or is_ruled_out(call, context):
                continue
            invocation = invocation_of(call, context)
            given = invocation.operand(1, "loss")
            losses = contents(infer(given)).present
            if given is not None and len(losses) == 1 and (cls := _cross_entropy(losses[0])):
                outputs = infer(receiver(call), context).present.each(_outputs)
                yield Compilation(invocation, outputs, given, losses[0], cls)


def _cross_entropy(loss: Value) -> str:
    if isinstance(loss, Constant):
        return KERAS_CROSS_ENTROPIES.get(loss.value, "")
    name = loss.name if isinstance(loss, Outside) else getattr(loss, "operation", "")
    is_loss = keras_name(name) != name or name.startswith(("keras.", "tensorflow.losses."))
    return KERAS_CROSS_ENTROPIES.get(name.rpartition(".")[2], "") if is_loss else ""


def wants_probabilities(loss: Value) -> bool:
    if not isinstance(loss, Instance):
        return not isinstance(loss, Result)
    if not loss.invocation or loss.invocation.is_open:
        return False
    given = loss.invocation.operand(0, "from_logits")
    return given is None or constant(given) is False


def activation_of(applied: Result) -> object:
    """The name of the activation that a layer applies, "linear" for none, or UNKNOWN."""
    name, built = keras_name(applied.operation), applied.layer and applied.layer.invocation
    if not built or built.is_open:
        return UNKNOWN
    given = setting(applied, "activation", {"keras.Activation": 0, "keras.Dense": 1}.get(name))
    values = infer(given)
    if len(values) == 1 and isinstance(values[0], Outside):
        return values[0].name.rpartition(".")[2]
    return "linear" if given is None else constant(given) or "linear"


@query(start=NOTHING)
def _outputs(model: Value) -> Values:
    if not isinstance(model, Instance):
        return SOMETHING
    if isinstance(model.cls, Class):
        is_keras = "keras.Model" in map(keras_name, outside_bases(model.cls))
        call = method(model.cls, "call") if is_keras else None
        found = returned(Frame(call, model, None, None)) if call else None
    elif keras_name(model.cls) == "keras.Sequential":
        found = infer(stages(model)[-1]) if stages(model) else None
    elif keras_name(model.cls) == "keras.Model" and model.invocation:
        found = contents(infer(model.invocation.operand(1, "outputs")))
    else:
        found = None
    return (found or SOMETHING).each(_last_layers)


@query(start=NOTHING)
def _last_layers(output: Value) -> Values:
    if not isinstance(output, Result) or not output.layer:
        return only(output)
    if is_outside_training(output.node, output.context):
        return NOTHING
    name = keras_name(output.operation)
    if name in KERAS_KEEPS_SCALE:
        return infer(output.subject).each(_last_layers)
    return _outputs(output.layer) if name in ("keras.Sequential", "keras.Model") else only(output)
