"""The events of a training step (backward, unscale, clip, step, zero), in the order they run."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from mlint.domains.steps.objects import is_one_object, name_words, spelled_name
from mlint.domains.steps.program import program
from mlint.facts import steps
from mlint.facts.torch_api import CLIPPERS
from mlint.semantic.bindings import is_target
from mlint.semantic.definitions import owner_of
from mlint.semantic.flow import Step
from mlint.semantic.memo import query, remembered
from mlint.semantic.scopes import Scope
from mlint.syntax import cst
from mlint.syntax.trees import dotted, last_word
from mlint.values.calls import argument, method_name, receiver
from mlint.values.classes import outside_bases
from mlint.values.data import is_data, is_on_data
from mlint.values.frames import frames_of
from mlint.values.inference import infer
from mlint.values.kinds import Kind, is_tensor, kind_of_type
from mlint.values.model import At, Part, Result
from mlint.values.names import called, origins
from mlint.values.timeline import Moment, Timeline
from mlint.values.types import types_of


class Act(Enum):
    BACKWARD = auto()  # The subject is the loss.
    FOREIGN_BACKWARD = auto()  # an engine's, which may also clear and step
    UNSCALE = auto()
    CLIP = auto()
    STEP = auto()  # the optimizer
    SCHEDULE = auto()  # the scheduler
    OTHER_STEP = auto()  # of something that may be an optimizer, or an environment
    ZERO = auto()  # the optimizer or the model, for `zero_grad`; else none
    OVERWRITE = auto()  # `p.grad = ...` or `p.grad.zero_()`


@dataclass(frozen=True, eq=False)
class Event:
    act: Act
    moment: Moment
    node: cst.BaseExpression  # the call, or the gradient that is assigned
    subject: At | None = None
    scaler: At | None = None  # that scales a backward, or through which a step goes

    @property
    def has_closure(self) -> bool:
        """Whether a step is given something, which may run the backward pass or clear after it."""
        return isinstance(self.node, cst.Call) and bool(self.node.args) and not self.scaler


class Training:
    """The events on a timeline."""

    def __init__(self, line: Timeline) -> None:
        self.line = line
        found = [event for moment in line.moments for event in _events_at(moment)]
        zeroed = [each.subject for each in found if each.act is Act.ZERO and each.subject]
        found = [_as_step(each, zeroed) for each in found]
        # How an optimizer or a scheduler of the project takes its step is its own affair.
        whole = {each.moment for each in found if each.act in (Act.STEP, Act.SCHEDULE)}
        kept = (Act.ZERO, Act.OVERWRITE, Act.BACKWARD)
        self.events = [e for e in found if e.act in kept or whole.isdisjoint(e.moment.chain[1:])]

    def all(self, *acts: Act) -> list[Event]:
        return [event for event in self.events if event.act in acts]

    def by_moment(self, *acts: Act) -> dict[Moment, Event]:
        return {event.moment: event for event in self.all(*acts)}


@query()
def training(scope: Scope) -> Training:
    return Training(program(scope))


def is_lightning_hook(scope: Scope, *names: str) -> bool:
    owner = owner_of(scope) if scope.name in names else None
    return bool(owner and any(b.endswith(steps.LIGHTNING_MODULE) for b in outside_bases(owner)))


def _events_at(moment: Moment) -> list[Event]:
    if not moment.call:
        return [Event(Act.OVERWRITE, moment, node) for node in _gradients_set(moment.step)]
    return [event] if (event := _event_of(moment, moment.call)) else []


@remembered
def _gradients_set(step: Step) -> list[cst.Attribute]:
    attributes = (node for node in step.nodes if isinstance(node, cst.Attribute))
    return [node for node in attributes if is_target(node) and _is_gradient(node)]


def _is_gradient(node: cst.CSTNode | None) -> bool:
    while isinstance(node, cst.Attribute | cst.Call) and last_word(node) != "grad":
        is_view = last_word(getattr(node, "func", node)) in ("data", "detach", "detach_")
        node = getattr(getattr(node, "func", node), "value", None) if is_view else None
    return last_word(node) == "grad"


def _event_of(moment: Moment, call: cst.Call) -> Event | None:
    name, holder = spelled_name(call), receiver(call)
    subject = At(holder, moment.context) if holder else None
    if name in CLIPPERS and not moment.is_opened:
        return Event(Act.CLIP, moment, call)
    if name == "step" and subject:
        return _step(moment, call, subject)
    if name == "zero_grad" and not (moment.is_opened and not _kinds(subject)):
        return Event(Act.ZERO, moment, call, subject)
    if name in steps.OVERWRITES and _is_gradient(holder):
        return Event(Act.OVERWRITE, moment, call)
    if moment.is_opened:
        return None
    if steps.CLEARING.search(name):
        return Event(Act.ZERO, moment, call)
    if "unscale" in name:
        return Event(Act.UNSCALE, moment, call)
    is_backward = name.endswith("backward") and name != "save_for_backward"
    return _backward(moment, call) if is_backward else None


def _backward(moment: Moment, call: cst.Call) -> Event:
    name, holder, context = method_name(call), receiver(call), moment.context
    loss = argument(call, 0, "tensors")
    is_run = holder and not name_words(holder).isdisjoint(steps.BACKWARD_RUNNERS)
    if not (is_run or name == "manual_backward" or called(call) == "torch.autograd.backward"):
        is_own = name == "backward" and holder and (not loss or is_tensor(holder, context))
        if not is_own or (not is_on_data(call) and frames_of(call, context)):
            return Event(Act.FOREIGN_BACKWARD, moment, call)
        loss = holder
    if not loss:
        return Event(Act.BACKWARD, moment, call)
    return Event(Act.BACKWARD, moment, call, At(loss, context), _scaler_of(At(loss, context)))


def _scaler_of(loss: At) -> At | None:
    """The `scaler` of `scaler.scale(loss)`."""
    made = [At(each, loss.context) for each in origins(loss.node) if isinstance(each, cst.Call)]
    if not made and not is_data(loss.node):  # It is a helper's argument.
        made = [At(v.node, v.context) for v in infer(loss).made_by([".scale"])]  # type: ignore[arg-type]
    scalings = (each for each in made if method_name(each.node) == "scale")
    return next((At(call.func.value, context) for call, context in scalings), None)  # type: ignore[attr-defined]


def _step(moment: Moment, call: cst.Call, subject: At) -> Event | None:
    kinds, words, first = _kinds(subject), name_words(subject.node), argument(call, 0, "optimizer")
    if Kind.OPTIMIZER in kinds:
        return Event(Act.STEP, moment, call, subject)
    if Kind.SCHEDULER in kinds:
        return Event(Act.SCHEDULE, moment, call, subject)
    if frames_of(call, moment.context):
        return None
    if first:
        given = At(first, moment.context)
        is_scaler = Kind.SCALER in kinds or "scaler" in words
        if is_scaler or Kind.OPTIMIZER in _kinds(given):
            return Event(Act.STEP, moment, call, given, subject)
    if not words.isdisjoint(steps.SCHEDULER_WORDS):
        return Event(Act.SCHEDULE, moment, call, subject)
    # Lightning's come out of `self.optimizers()`.
    sources = (each.whole if isinstance(each, Part) else each for each in infer(subject))
    words.update(*(name_words(each.node) for each in sources if isinstance(each, Result)))
    is_named = words & steps.OPTIMIZER_WORDS and not words & steps.SCHEDULER_WORDS
    return Event(Act.STEP if is_named else Act.OTHER_STEP, moment, call, subject)


def _as_step(event: Event, zeroed: list[At]) -> Event:
    """What is both zeroed and stepped is an optimizer, whatever its name."""
    subject = event.subject
    if event.act is not Act.OTHER_STEP or not subject or not dotted(subject.node):
        return event
    is_zeroed = any(is_one_object(subject, each) for each in zeroed)
    return Event(Act.STEP, event.moment, event.node, subject) if is_zeroed else event


def _kinds(subject: At | None) -> set[Kind]:
    return {kind for cls in types_of(subject) if (kind := kind_of_type(cls))}
