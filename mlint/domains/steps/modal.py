"""Whether a model is modal: whether it holds a layer that acts differently in eval mode."""

from __future__ import annotations

from typing import NamedTuple

from mlint.facts import modes, torch_api
from mlint.facts.layers import DROPOUT_FUNCTIONS
from mlint.semantic.memo import query
from mlint.semantic.scopes import body_of
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.syntax.sites import Calls, Reaches, Uses
from mlint.syntax.trees import last_word
from mlint.values.calls import argument
from mlint.values.classes import is_module, method, methods_with
from mlint.values.constants import number
from mlint.values.containers import contents, entries, is_container
from mlint.values.frames import enter
from mlint.values.identity import underlying
from mlint.values.inference import infer
from mlint.values.model import Instance, Invocation, Routine, Value, Values
from mlint.values.names import called
from mlint.values.results import is_module_instance, operations
from mlint.values.timeline import timeline

_LAYERS = Reaches(Uses(modes.BATCH_NORMS, modes.DROPPING_LAYERS, "dropout", "models"))
_DROPS = Calls(DROPOUT_FUNCTIONS)


class ModalLayer(NamedTuple):
    node: cst.CSTNode  # where it is built
    name: str  # for a message, such as `BatchNorm2d`


def modal_layer(model: Values) -> ModalLayer | None:
    """A Dropout or a BatchNorm that the model is seen to hold."""
    return next(filter(None, map(_layer_in, underlying(model))), None)


def is_modal(model: Values) -> bool | None:
    """None if not all of the model can be seen, as for an argument or a base class."""
    if modal_layer(model):
        return True
    values = underlying(model)
    return False if values and all(map(_is_in_sight, values)) else None


def _is_in_sight(value: Value) -> bool:
    if not isinstance(value, Instance) or not is_module_instance(value):
        return False
    if isinstance(value.cls, Class):
        return bool(method(value.cls, "forward"))
    return bool(value.invocation) and not torch_api.is_zoo_model(value.cls)


@query(start=None)
def _layer_in(value: Value) -> ModalLayer | None:
    if not isinstance(value, Instance):
        return None
    if isinstance(value.cls, Class):
        return _layer_of_class(value, value.cls) if is_module(value.cls) else None
    if not value.invocation:
        return None
    own = _modal(value.cls, value.invocation)
    if own or not is_container(value):
        return own or _given_layer(value.invocation)
    return next(filter(None, (modal_layer(infer(each.operand)) for each in entries(value))), None)


def _layer_of_class(model: Instance, cls: Class) -> ModalLayer | None:
    constructor = method(cls, "__init__")
    if constructor and (body := body_of(constructor)):
        frame = enter(Routine(constructor, model, None), model.invocation)
        for moment in timeline(body, _LAYERS, frame).calls:
            for each in operations(moment.call, moment.context) if moment.call else ():
                is_built = each.invocation and not each.layer
                if is_built and (found := _modal(each.operation, each.invocation)):  # type: ignore[arg-type]
                    return found
            if found := _drops_in_forward(getattr(moment.context, "receiver", None)):
                return found
    given = _given_layer(model.invocation) if model.invocation else None
    return given or _drops_in_forward(model)


def _given_layer(built: Invocation) -> ModalLayer | None:
    operands = (*built.positional, *(each for _, each in built.keywords))
    return next(filter(None, (modal_layer(contents(infer(each))) for each in operands)), None)


@query(start=None)
def _drops_in_forward(model: Value | None) -> ModalLayer | None:
    """`F.dropout(x, training=self.training)`"""
    cls = model.cls if isinstance(model, Instance) else None
    for scope in methods_with(cls, _DROPS) if isinstance(cls, Class) else ():
        for call in scope.calls:
            fact = DROPOUT_FUNCTIONS.get(called(call))
            if fact and last_word(argument(call, fact.training_position, "training")) == "training":
                return ModalLayer(call, "dropout")
    return None


def _modal(operation: str, built: Invocation) -> ModalLayer | None:
    name = operation.rpartition(".")[2]
    if rate := modes.DROPPING_LAYERS.get(operation):
        given = built.operand(rate.position, rate.keyword)
        is_off = not rate.default if given is None else number(given) == 0
        return None if is_off else ModalLayer(built.call, name if "Dropout" in name else "dropout")
    if modes.MODAL_ZOO.fullmatch(operation):
        return ModalLayer(built.call, "BatchNorm or Dropout")
    return ModalLayer(built.call, name) if operation in modes.BATCH_NORMS else None
