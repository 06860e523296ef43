"""In which mode a model is at each moment: what builds it, and what switches it."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from mlint.domains.steps.objects import are_apart, is_given, is_one_object, is_unread
from mlint.domains.steps.paths import onward
from mlint.facts import modes
from mlint.facts.bases import MODULE_METHODS
from mlint.facts.names import table
from mlint.semantic.flow import ancestors, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.syntax.sites import Calls, Reaches
from mlint.syntax.trees import last_word
from mlint.values.calls import argument, method_name, receiver
from mlint.values.constants import truth
from mlint.values.frames import frames_of
from mlint.values.identity import underlying
from mlint.values.inference import infer
from mlint.values.model import At, Instance, Value, Values, invocations_of
from mlint.values.names import called
from mlint.values.results import is_module_instance
from mlint.values.timeline import Moment, Timeline

# What the interest of a timeline must take in, for its modes to be right.
SWITCHING = table("train eval")
MODES = Reaches(Calls(SWITCHING))

_PLAIN_DECORATORS = table("no_grad inference_mode staticmethod classmethod autocast override")
_HANDED_BACK = table("prepare prepare_model unwrap_model watch")


class Mode(Enum):
    TRAIN = "train"
    EVAL = "eval"


class Switch(NamedTuple):
    moment: Moment
    mode: Mode | None  # None if it cannot be told, or only a part of the model may be switched
    is_construction: bool = False


def mode_at(line: Timeline, moment: Moment, model: At) -> Mode | None:
    """The mode that every path to `moment` leaves the model in, if there is one."""
    found = {each.mode for each in last_switches(line, moment, model)}
    return found.pop() if len(found) == 1 else None


def last_switches(line: Timeline, moment: Moment, model: At) -> list[Switch]:
    """The last on each path to `moment`. A path that has none gives the start, with no mode."""
    known = {line.start: Switch(line.start, None), **switches(line, model)}
    met = onward(moment, known, forward=False)
    return [switch for each, switch in known.items() if each in met]


@query()
def switches(line: Timeline, model: At) -> dict[Moment, Switch]:
    """All that sets the mode of the model, or may."""
    values = underlying(infer(model))
    built = {call: value for value in values for call in _building_calls(value)}
    found = {}
    for moment in line.calls:
        if switched := _switched(moment):
            if is_one_object(switched, model):
                found[moment] = Switch(moment, _mode_set(moment))
            elif not are_apart(infer(switched), values):
                found[moment] = Switch(moment, None)
        elif moment.call in built and _builds(moment, built[moment.call]):
            found[moment] = Switch(moment, first_mode(built[moment.call]), True)
        elif _may_switch_unseen(moment, values):
            found[moment] = Switch(moment, None)
    # An overriding `train` has the last word, whatever it does to the parts.
    told = {each for each, switch in found.items() if switch.mode and each.is_opened}
    return {each: switch for each, switch in found.items() if told.isdisjoint(each.chain[1:])}


def first_mode(model: Value) -> Mode | None:
    """What is copied, or loaded by `from_pretrained`, may be in either."""
    if not isinstance(model, Instance) or not model.invocation or not is_module_instance(model):
        return None
    is_new = model.node is model.invocation.call and "from_" not in model.operation
    is_plain = isinstance(model.cls, Class) or model.cls.startswith(("torch.nn.", "torchvision."))
    return Mode.TRAIN if is_new and is_plain else None


def _building_calls(value: Value) -> list[cst.CSTNode]:
    if not isinstance(value, Instance) or not value.node:
        return []
    return [value.node, *(each.call for each in invocations_of(value.context))]


def _builds(moment: Moment, value: Value) -> bool:
    """The constructor itself, or a factory that the timeline leaves closed."""
    return moment.call is getattr(value, "node", None) or not moment.is_opened


def _switched(moment: Moment) -> At | None:
    """The `model` of `model.train()`. A trainer's own `train` is something else."""
    call = moment.call
    holder = receiver(call) if call and method_name(call) in SWITCHING else None
    if not call or not holder or len(call.args) > 1:
        return None
    codes = [frame.code for frame in frames_of(call, moment.context)]
    overrides = (isinstance(code, Function) and "super" in code.digest.called for code in codes)
    return At(holder, moment.context) if all(overrides) else None


def _mode_set(moment: Moment) -> Mode | None:
    assert moment.call
    if any(link.step.scope.all(cst.Yield) for link in moment.chain[:-1]):
        return None  # A context manager runs around its block, not before it.
    flag = argument(moment.call, 0, "mode")
    is_on = truth(flag, moment.context) if flag else method_name(moment.call) == "train"
    return None if is_on is None else Mode.TRAIN if is_on else Mode.EVAL


def _may_switch_unseen(moment: Moment, model: Values) -> bool:
    assert moment.call
    call, name = moment.call, last_word(moment.call.func)
    holder = receiver(call)
    if name in MODULE_METHODS - {"apply"} or name in _HANDED_BACK:
        return False
    is_own = bool(holder) and not set(underlying(infer(holder, moment.context))).isdisjoint(model)
    if not is_own and not is_given(moment, model):
        return False
    if name == "apply":
        codes = (getattr(v, "code", None) for v in infer(argument(call, 0, "fn"), moment.context))
        return not all(isinstance(c, Function) and not MODES.mark.is_in(c.digest) for c in codes)
    codes = (frame.code for frame in frames_of(call, moment.context))
    decorators = {d[-1] for code in codes if isinstance(code, Function) for d in code.decorators}
    is_around = isinstance(parent(call), cst.WithItem) or not decorators <= _PLAIN_DECORATORS
    return is_around or is_unread(moment)


def tracks_gradients(moment: Moment) -> bool:
    """False under `no_grad` and its kin, in its own function or in a caller."""
    for link in moment.chain:
        for outer in ancestors(link.node) if link.node else ():
            items = [each.item for each in outer.items] if isinstance(outer, cst.With) else []
            if any(_turns_gradients_off(At(item, link.context)) for item in items):
                return False
        if _is_decorated_off(link.step.scope):
            return False
    return True


def _turns_gradients_off(manager: At) -> bool:
    call = manager.node
    if isinstance(call, cst.Call) and called(call) == modes.GRADIENT_SWITCH:
        flag = argument(call, 0, "mode")
        return flag is not None and truth(flag, manager.context) is False
    return called(call) in modes.WITHOUT_GRADIENTS


def _is_decorated_off(scope: Scope) -> bool:
    applied = (each.decorator for each in getattr(scope.node, "decorators", ()))
    names = (last_word(getattr(each, "func", each)) for each in applied)
    return any(f"torch.{name}" in modes.WITHOUT_GRADIENTS for name in names)
