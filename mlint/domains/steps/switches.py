"""In which mode a model is at each moment: what builds it, and what switches it."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from mlint.domains.steps.objects import are_apart, is_given, is_one_object, is_unread
from mlint.domains.steps.paths import onward
from mlint.facts import modes
from mlint.facts.bases import MODULE_METHODS
from mlint.facts.names import table
from mlint.semantic.definitions import function_of, owner_of
from mlint.semantic.flow import ancestors, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.syntax.sites import Calls
from mlint.syntax.trees import last_word
from mlint.values.calls import argument, method_name, receiver
from mlint.values.classes import all_methods, outside_bases
from mlint.values.constants import truth
from mlint.values.data import is_on_data
from mlint.values.frames import frames_of
from mlint.values.identity import underlying
from mlint.values.inference import infer
from mlint.values.model import SHALLOW, Argument, At, Instance, Part, Value, Values, invocations_of
from mlint.values.names import called, origins
from mlint.values.results import is_module_instance
from mlint.values.timeline import Moment, Timeline

# What the interest of a timeline must take in, for its modes to be right.
SWITCHING = table("train eval")
_SWITCHES = Calls(SWITCHING)

_PLAIN_DECORATORS = table("no_grad inference_mode staticmethod classmethod autocast override")
_PLAIN_BASES = table("object abc.ABC torch.nn.Module")
_HANDED_BACK = table("prepare prepare_model unwrap_model watch")


class Mode(Enum):
    TRAIN = "train"
    EVAL = "eval"


class Switch(NamedTuple):
    moment: Moment
    mode: Mode | None  # None if it cannot be told, or only a part of the model may be switched
    is_construction: bool = False
    toward: Mode | None = None  # Whatever it does switch, it switches to this.


def mode_at(line: Timeline, moment: Moment, model: At) -> Mode | None:
    """The mode that every path to `moment` leaves the model in, if there is one."""
    found = {each.mode for each in last_switches(line, moment, model)}
    return found.pop() if len(found) == 1 else None


def last_switches(
    line: Timeline, moment: Moment, model: At, counts: Callable[[Switch], object] = bool
) -> list[Switch]:
    """The last on each path to `moment`. A path that has none gives the start, with no mode."""
    known = {each: switch for each, switch in switches(line, model).items() if counts(switch)}
    known[line.start] = Switch(line.start, None)
    met = onward(moment, known, forward=False)
    return [switch for each, switch in known.items() if each in met]


@query()
def switches(line: Timeline, model: At) -> dict[Moment, Switch]:
    """All that sets the mode of the model, or may."""
    values = underlying(infer(model))
    built = {call: value for value in values for call in _building_calls(value)}
    found = {}
    for moment in line.calls:
        if switched := switched_by(moment):
            if is_one_object(switched, model) or origins(model.node) == (moment.call,):
                found[moment] = Switch(moment, _mode_set(moment))
            elif not are_apart(infer(switched), values):
                found[moment] = Switch(moment, None, toward=_mode_set(moment))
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


def is_never_switched(line: Timeline, model: At) -> bool:
    """Whether a global or an attribute from before the timeline must still be as it was built."""
    root, values = line.start.step.scope, underlying(infer(model))
    owner = owner_of(root)
    if not values or any(first_mode(each) is not Mode.TRAIN for each in values):
        return False
    if any(isinstance(each, Argument) for each in infer(model.node, SHALLOW)) and not model.context:
        return False  # Its callers' timelines know better.
    if owner and not _PLAIN_BASES.issuperset(outside_bases(owner)):
        return False  # A framework may run the method.
    seen = {function_of(moment.step.scope.outermost) for moment in line.moments}
    functions = (*root.outline.functions, *(all_methods(owner) if owner else ()))
    others = [root.outline.digest, *(each.digest for each in functions if each not in seen)]
    return not any("eval" in each.called for each in others)


def _building_calls(value: Value) -> list[cst.CSTNode]:
    if not isinstance(value, Instance) or not value.node:
        return []
    return [value.node, *(each.call for each in invocations_of(value.context))]


def _builds(moment: Moment, value: Value) -> bool:
    """The constructor itself, or a factory that the timeline leaves closed."""
    if moment.call is not getattr(value, "node", None):
        return not moment.is_opened
    # Another call of the same factory builds another model.
    ways = zip(moment.chain[1:], invocations_of(getattr(value, "context", None)), strict=False)
    return all(link.call is invocation.call for link, invocation in ways)


@query()
def switched_by(moment: Moment) -> At | None:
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
    if not moment.call or not _is_opaque(moment):
        return False
    methods = infer(moment.call.func, moment.context)
    owners = (
        each.whole if isinstance(each, Part) else getattr(each, "receiver", None)
        for each in methods
    )
    return any(each in model for each in owners) or is_given(moment, model)


@query()
def _is_opaque(moment: Moment) -> bool:
    """Whether it could switch a model that it gets, without the timeline showing it."""
    assert moment.call
    call, name = moment.call, last_word(moment.call.func)
    if name in MODULE_METHODS - {"apply"} or name in _HANDED_BACK or is_on_data(call):
        return False
    if name == "apply":
        codes = (getattr(v, "code", None) for v in infer(argument(call, 0, "fn"), moment.context))
        return not all(isinstance(c, Function) and not _SWITCHES.is_in(c.digest) for c in codes)
    codes = (frame.code for frame in frames_of(call, moment.context))
    decorators = {w for code in codes if isinstance(code, Function) for w in code.decorator_words}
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
