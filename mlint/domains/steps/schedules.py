"""A learning-rate scheduler: whether anything steps it, how it is sized, and what it watches."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.base.words import words_of
from mlint.domains.steps.events import Act, training
from mlint.domains.steps.loaders import is_loader, iterated_by
from mlint.domains.steps.objects import is_one_object, name_words, spelled_name
from mlint.facts import passing, schedulers, torch_api
from mlint.semantic.definitions import owner_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scope_of, scopes_with
from mlint.syntax import cst
from mlint.syntax.sites import Calls
from mlint.syntax.trees import last_word, structure
from mlint.values.classes import all_methods, methods_with
from mlint.values.constants import number, string
from mlint.values.containers import contents, entries, is_mapping
from mlint.values.inference import infer, operator_operands
from mlint.values.model import At, Container, Instance, Operand, Part, Result, Value, Values
from mlint.values.moves import Use
from mlint.values.names import called, is_self
from mlint.values.timeline import Loop
from mlint.values.uses import uses

_STEPS = Calls("step")
_ROUNDINGS = ("int", "round", "max", "math.ceil", "math.floor", "numpy.ceil")


def _is_scheduler(value: Value) -> bool:
    """One of torch's or of transformers', whose construction is seen."""
    if not isinstance(value, Instance) or not value.invocation:
        return False
    is_listed = value.operation.rpartition(".")[2] in schedulers.SCHEDULERS
    return is_listed and torch_api.result_type(value.operation) == torch_api.SCHEDULER


def schedulers_among(values: Values) -> list[Instance]:
    return [each for each in values if isinstance(each, Instance) and _is_scheduler(each)]


def built_in(scope: Scope) -> list[Instance]:
    calls = (call for call in scope.calls if spelled_name(call) in schedulers.SCHEDULERS)
    return [each for call in calls for each in schedulers_among(infer(call))]


def starts_low(scheduler: Instance) -> bool:
    return bool(schedulers.STARTS_LOW.fullmatch(scheduler.operation.rpartition(".")[2]))


def is_never_stepped(scheduler: Instance) -> bool:
    """All that is done with it is seen, and its optimizer is seen to step."""
    assert scheduler.invocation
    call, optimizer = scheduler.invocation.call, scheduler.invocation.operand(0, "optimizer")
    if not isinstance(optimizer, At) or any(map(_may_step, uses(call))):
        return False
    scope, owner = scope_of(call), owner_of(scope_of(call))
    drivers = {scope, *scopes_with(scope.outline, "step")}
    drivers.update(methods_with(owner, _STEPS) if owner else ())
    names = {last_word(use.value.node) for use in uses(call)}
    names.update(last_word(use.node) for use in uses(call) if use.role == "stored")
    is_driven = False
    for run in map(training, drivers):
        for event in run.all(Act.SCHEDULE, Act.OTHER_STEP):
            values = infer(event.subject).present
            is_namesake = event.subject and last_word(event.subject.node) in names
            if (is_namesake or event.act is Act.SCHEDULE) and not all(map(_is_scheduler, values)):
                return False
        steps = (each for each in run.all(Act.STEP) if each.moment.loops)
        is_driven |= any(each.subject and is_one_object(each.subject, optimizer) for each in steps)
    return is_driven


def _may_step(use: Use) -> bool:
    if use.role == "read":
        return last_word(use.node) == "step" or bool(use.keys)
    if use.role == "stored" and isinstance(use.node, cst.Attribute) and is_self(use.node.value):
        return False  # The reads in its class are among the uses.
    if use.role == "passed" and isinstance(use.node, cst.Call):
        name = last_word(use.node.func)
        if name in passing.PREPARING_METHODS or called(use.node) == "torch.save":
            return False
    return use.role != "operand" and not use.is_followed


def _lengths(scheduler: Instance) -> Iterator[Operand]:
    assert scheduler.invocation
    for place in schedulers.LENGTHS.get(scheduler.operation.rpartition(".")[2], ()):
        if (given := scheduler.invocation.operand(*place)) is not None:
            yield given


def is_sized_in_batches(scheduler: Instance, loops: list[Loop]) -> bool:
    """By the length of a loader, such as one that these loops go through."""
    data = tuple(each for loop in loops for each in iterated_by(loop))
    return any(_counts_batches(each, data) for each in _lengths(scheduler))


def _counts_batches(amount: Operand | None, data: tuple[At, ...]) -> bool:
    values = infer(amount).present
    return bool(values) and all(_is_batch_count(each, data) for each in values)


@query(start=False)
def _is_batch_count(value: Value, data: tuple[At, ...]) -> bool:
    if isinstance(value, Part):
        return value.attribute == "estimated_stepping_batches"
    if not isinstance(value, Result):
        return False
    if value.operation == "len" and isinstance(measured := value.subject, At):
        return is_loader(measured) or any(is_one_object(measured, each) for each in data)
    if value.operation in _ROUNDINGS and value.invocation:
        return any(_counts_batches(each, data) for each in value.invocation.positional)
    sides = [_counts_batches(At(e, value.context), data) for e in operator_operands(value.node)]
    if value.operation in ("Divide", "FloorDivide"):
        return sides == [True, False]
    return value.operation in ("Multiply", "Add", "Subtract") and any(sides)


def is_sized_by(scheduler: Instance, loops: list[Loop]) -> bool:
    """By the very bound of one of these loops."""
    if scheduler.invocation and scheduler.invocation.operand(4, "steps_per_epoch"):
        return False
    heads = (each for loop in loops for each in iterated_by(loop))
    ranges = [h for h in heads if last_word(getattr(h.node, "func", None)) in ("range", "trange")]
    bounds = [At(arg.value, h.context) for h in ranges for arg in h.node.args[:2][-1:]]  # type: ignore[attr-defined]
    return any(_is_same_count(a, b) for a in _lengths(scheduler) for b in bounds if type(a) is At)


def _is_same_count(length: At, bound: At) -> bool:
    node = bound.node
    if isinstance(node, cst.BinaryOperation) and number(node.right) == 1:
        bound = At(node.left, bound.context)
    if (count := number(length)) is not None:
        return count == number(bound)
    return structure(length.node) == structure(bound.node) or is_one_object(length, bound)


def mode_of(plateau: Instance) -> str | None:
    assert plateau.invocation
    given = plateau.invocation.operand(1, "mode")
    if given is None:
        return None if plateau.invocation.is_open else "min"
    return string(given)


def wanted_mode(metric: At) -> str:
    """`max` or `min`, as its name says, unless the way that it is computed says otherwise."""
    text, node = string(metric), metric.node
    if isinstance(node, cst.Call) and called(node) == "float" and node.args:
        node = node.args[0].value
    while isinstance(node, cst.Call | cst.Attribute) and _is_plain_reading(node):
        node = getattr(node, "func", node).value  # type: ignore[union-attr]
    words = words_of(text) if text else name_words(node)
    if not words.isdisjoint(schedulers.REVERSING_WORDS):
        return ""
    made = [each for each in infer(node, metric.context) if isinstance(each, Result)]
    if any(each.operation in ("Minus", "Subtract") for each in made):
        return ""
    if not words.isdisjoint(schedulers.FALLING_METRICS):
        return "min"
    parts = (part for each in made for part in (each.node, *operator_operands(each.node)[:1]))
    is_loss = any(not name_words(part).isdisjoint(schedulers.FALLING_METRICS) for part in parts)
    return "" if is_loss or words.isdisjoint(schedulers.RISING_METRICS) else "max"


def _is_plain_reading(node: cst.Call | cst.Attribute) -> bool:
    if isinstance(node, cst.Attribute):
        return node.attr.value == "avg"
    is_method = isinstance(node.func, cst.Attribute) and not node.args
    return is_method and last_word(node.func) in ("item", "mean", "compute")


def lightning_settings(hook: Scope, scheduler: Instance) -> dict[object, At] | None:
    """What `configure_optimizers` returns beside it; None unless Lightning drives it by those."""
    owner = owner_of(hook)
    for function in all_methods(owner) if owner else ():
        is_by_hand = not function.digest.names.isdisjoint(("lr_schedulers", "manual_backward"))
        if is_by_hand or function.name == "lr_scheduler_step":
            return None
    assert scheduler.invocation
    followed = uses(scheduler.invocation.call)
    if any(_may_step(each) and each.role != "returned" for each in followed):
        return None
    pending = [value for each in hook.returned for value in infer(each)]
    if not any(getattr(v, "node", None) is scheduler.node for v in contents(Values(pending))):
        return None
    settings: dict[object, At] = {}
    for value in pending:
        for entry in entries(value) if isinstance(value, Container) else ():
            pending += (each for each in infer(entry.operand) if each not in pending)
            if is_mapping(value):
                if not isinstance(entry.key, str) or not isinstance(entry.operand, At):
                    return None
                is_second = entry.key in ("interval", "monitor") and entry.key in settings
                if is_second and string(entry.operand) != string(settings[entry.key]):
                    return None
                settings[entry.key] = entry.operand
    return settings


def is_stepped_by_epoch(settings: dict[object, At]) -> bool:
    return "interval" not in settings or string(settings["interval"]) == "epoch"
