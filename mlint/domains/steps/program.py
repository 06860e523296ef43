"""The one timeline that the rules about training share, and the helpers that it opens."""

from __future__ import annotations

from mlint.base.words import words_of
from mlint.facts import modes, steps
from mlint.facts.torch_api import CLIPPERS
from mlint.semantic.memo import query
from mlint.semantic.reach import may_lead_to
from mlint.semantic.scopes import Scope
from mlint.syntax.outline import Function
from mlint.syntax.sites import Calls, Reaches, Runs, Uses
from mlint.values.classes import is_module
from mlint.values.model import Context
from mlint.values.timeline import Timeline, timeline

_DRIVES = Calls(
    steps.BACKWARDS,
    CLIPPERS,
    ("step", "zero_grad", "clear_grad", "unscale_", "train", "eval", "set_epoch"),
    (steps.DISTRIBUTED_WRAPPER, steps.UNWRAPPING),
)
_RUNS_DRIVING, _LEADS_TO_DRIVING = Runs(_DRIVES), Reaches(_DRIVES)
_TAKES_PART = Uses(modes.WITHOUT_GRADIENTS, "grad", "module", "load_state_dict", "zero_grad")
_RUNS_A_PART = Runs(_TAKES_PART)


def program(scope: Scope, context: Context = None) -> Timeline:
    return timeline(scope, _is_part_of_training, context)


@query()
def _is_part_of_training(function: Function) -> bool:
    """What a model computes, and how things are built, would only make the timeline long."""
    if may_lead_to(function, _RUNS_DRIVING):
        return True
    if function.name in ("forward", "__init__"):
        return False
    if any(map(modes.HELD_OUT_WORDS.fullmatch, words_of(function.name))):
        return True
    if is_module(function.owner):
        return _TAKES_PART.is_in(function.digest)
    return may_lead_to(function, _RUNS_A_PART) or may_lead_to(function, _LEADS_TO_DRIVING)
