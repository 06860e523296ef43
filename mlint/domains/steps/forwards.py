"""The calls that run a model, and whether what they give is trained on or only measured."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.base.words import words_of
from mlint.domains.outputs.runs import is_ruled_out
from mlint.domains.steps.objects import given_to, is_one_object, is_unread, name_words, objects
from mlint.domains.steps.switches import tracks_gradients
from mlint.facts import modes, steps
from mlint.facts.bases import MODULE_METHODS
from mlint.semantic.flow import parent
from mlint.syntax import cst
from mlint.syntax.trees import dotted, last_word
from mlint.values.calls import method_name, receiver
from mlint.values.data import is_on_data
from mlint.values.model import At
from mlint.values.moves import Use
from mlint.values.names import called_word
from mlint.values.results import is_module_instance
from mlint.values.timeline import Moment
from mlint.values.uses import derived_uses


def model_called(moment: Moment) -> At | None:
    """The `model` of `model(x)`, or of a method such as `model.encode(x)`, if it is a Module."""
    if not moment.call:
        return None
    places = callees(moment)
    if method_name(moment.call) != "forward" and (moment.is_opened or is_unread(moment)):
        places = places[:1]
    named = (each for each in places if dotted(each.node))
    return next((each for each in named if any(map(is_module_instance, objects(each)))), None)


def callees(moment: Moment) -> list[At]:
    """What may be the model that it runs: what it calls, or the owner of a method like `encode`."""
    assert moment.call
    holder, name = receiver(moment.call), method_name(moment.call)
    if (name != "forward" and name in MODULE_METHODS) or is_on_data(moment.call):
        return []
    return [At(each, moment.context) for each in (moment.call.func, holder) if each]


def is_called(moment: Moment, model: At) -> bool:
    return any(is_one_object(each, model) for each in callees(moment)[:1])


def may_run(moment: Moment, model: At) -> bool:
    """It calls the model or a method of the model's own, or gives it to a function."""
    if not moment.call:
        return False
    places = [*callees(moment), *([] if moment.is_opened else given_to(moment))]
    return any(dotted(each.node) and is_one_object(each, model) for each in places)


def is_trained_on(moment: Moment) -> bool:
    """Whether gradients are on, and the result of its call is seen to reach a backward pass."""
    return tracks_gradients(moment) and any(
        name in steps.BACKWARDS and not is_ruled_out(use.node, use.value.context)
        for name, use in _fate(moment)
    )


def is_only_measured(moment: Moment) -> bool:
    """Whether its result is seen to reach a metric, and nothing that it could train."""
    fate = {name for name, _ in _fate(moment)}
    if "lost" in fate or any(each.endswith("backward") for each in fate):
        return False
    return "metric" in fate or not fate.isdisjoint(modes.METRIC_METHODS)


def _fate(moment: Moment) -> Iterator[tuple[str, Use]]:
    """The names of the methods and functions that get what is computed from its result."""
    for use in derived_uses(moment.call, moment.context) if moment.call else ():
        if use.role == "lost":
            yield "lost", use
        elif use.role == "read" and isinstance(parent(use.node), cst.Call):
            yield last_word(use.node), use
        elif use.role == "passed" and isinstance(use.node, cst.Call):
            words = name_words(use.node).union(words_of(called_word(use.node)))
            is_metric = any(map(modes.METRIC_WORDS.fullmatch, words))
            yield "metric" if is_metric else last_word(use.node.func), use
