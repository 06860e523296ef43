"""A model is scored on validation or test data while it is in train mode.

A model is built in train mode, and stays there until `eval()` is called. Neither `torch.no_grad()`
nor `load_state_dict` changes that. Dropout then makes the score noisy and too low, and BatchNorm
takes its statistics from the held-out batches, and keeps them.

It takes a model that is seen to hold Dropout or BatchNorm, and that has been trained or loaded. The
names of the data, or of the function, say what is held out. Straight after an explicit `train()`
the finding is a warning, as that may be meant.

Quiet: a mode that cannot be told; Lightning's hooks; outputs that become targets for training;
repeated passes straight after `train()`, which is Monte Carlo dropout.

Call `model.eval()` first, and `model.train()` before training goes on.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import pairwise

from mlint.domains.steps.events import Act, training
from mlint.domains.steps.forwards import is_only_measured, model_called
from mlint.domains.steps.modal import modal_layer
from mlint.domains.steps.objects import name_words
from mlint.domains.steps.paths import onward, varies_in
from mlint.domains.steps.switches import Mode, Switch, is_never_switched, last_switches
from mlint.facts.modes import HELD_OUT_WORDS
from mlint.facts.steps import BACKWARDS
from mlint.toolkit import (
    At,
    Calls,
    Invokes,
    Loop,
    Mentions,
    Moment,
    Reaches,
    Report,
    Runs,
    Scope,
    cst,
    dotted,
    infer,
    may_be_same,
    method_name,
    query,
    quote,
    receiver,
    rule,
    walk,
    words_of,
)

_LOADS, _BACKWARD = Calls("load_state_dict"), Calls(BACKWARDS)
_SITE = (
    Runs(_BACKWARD)
    | Calls("fit", "train") & (Reaches(_BACKWARD) | Reaches(_LOADS))
    | Invokes(_LOADS) & Runs(Mentions(HELD_OUT_WORDS, but_not="eval"))
)


@rule("ML515", "evaluation-in-train-mode", on=_SITE)
def check(scope: Scope) -> Iterator[Report]:
    line = training(scope).line
    backwards = training(scope).by_moment(Act.BACKWARD, Act.FOREIGN_BACKWARD)
    trained = {moment.loops[0] for moment in backwards if moment.loops}
    reported = set()
    is_fitted = backwards or any(method_name(each.call) == "load_state_dict" for each in line.calls)
    for moment in line.calls if is_fitted else ():
        model = model_called(moment) if _is_held_out(moment) else None
        if not model or any(map(model_called, moment.chain[1:])) or not moment.call:
            continue
        last = last_switches(line, moment, model, lambda each: each.toward is not Mode.TRAIN)
        is_as_built = any(each.moment is line.start for each in last)
        if any(each.mode is not Mode.TRAIN for each in last if each.moment is not line.start):
            continue
        if is_as_built and not is_never_switched(line, model):
            continue
        earlier = onward(moment, forward=False)
        if earlier.isdisjoint(backwards) and not any(_loads(each, model) for each in earlier):
            continue
        is_asked_for = _follows_train_call(moment, last, set(backwards))
        if is_asked_for and _is_repeated(moment, trained):
            continue
        layer = modal_layer(infer(model))
        place = (moment.step.scope, dotted(model.node))
        if not layer or place in reported or not is_only_measured(moment):
            continue
        reported.add(place)
        causes = filter(None, (each.moment.call for each in last))
        yield Report(
            moment.call,
            f"{quote(model.node)} is in train mode, so its {layer.name} distorts the score on "
            "held-out data",
            f"call `{dotted(model.node)}.eval()` first",
            related=(
                (layer.node, "this depends on the mode"),
                *((each, "this leaves it in train mode") for each in causes),
            ),
            level="warning" if is_asked_for else "error",
            context=moment.context,
        )


def _is_held_out(moment: Moment) -> bool:
    """By the names of its arguments, of what its loop goes through, or of the calls to here."""
    assert moment.call
    loops = [each.head.node for each in moment.loops[:1]]
    words = set[str]().union(*map(_words_in, (*moment.call.args, *loops)))
    for link, entry in pairwise(moment.chain):
        if "train" in words or not entry.call:
            break
        words |= _words_of_entry(link.step.scope, entry.call)
    return bool(words - {"train"})


@query()
def _words_in(code: cst.CSTNode) -> set[str]:
    return _telling(word for node in walk(code) for word in name_words(node))


@query()
def _words_of_entry(helper: Scope, call: cst.Call) -> set[str]:
    given = (word for each in call.args for word in name_words(each.value))
    return _telling((*words_of(helper.name), *given))


def _telling(words: Iterable[str]) -> set[str]:
    return {word for word in words if word == "train" or HELD_OUT_WORDS.fullmatch(word)}


def _loads(moment: Moment, model: At) -> bool:
    if not moment.call or method_name(moment.call) != "load_state_dict":
        return False
    return may_be_same(infer(receiver(moment.call), moment.context), infer(model))


def _follows_train_call(moment: Moment, last: list[Switch], backwards: set[Moment]) -> bool:
    """With no training in between."""
    calls = [each.moment for each in last if each.moment.call and not each.is_construction]
    since = onward(moment, calls, forward=False)
    return len(calls) == len(last) and since.isdisjoint(backwards)


def _is_repeated(moment: Moment, trained: set[Loop]) -> bool:
    """Whether a loop that does not train runs it for the same input, or for all of the data."""
    assert moment.call
    loops = [each for each in moment.loops if each not in trained]
    return len(loops) > 1 or any(not varies_in(moment.call, each) for each in loops)
