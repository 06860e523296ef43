"""The events of a training step (backward, unscale, clip, step, zero) and the order they run in."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from mlint.semantic.flow import Step, step_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of
from mlint.syntax import cst
from mlint.syntax.outline import Function
from mlint.syntax.trees import dotted
from mlint.values.calls import argument, method_name, receiver, referenced_function
from mlint.values.kinds import Kind, kind_of
from mlint.values.names import called, origins, qualified_name


def spelled_name(call: cst.Call) -> str:
    """The last word of what is called, with an import's alias undone."""
    name = qualified_name(call.func) or method_name(call) or dotted(call.func) or ""
    return name.rpartition(".")[2]


def is_backward(call: cst.Call) -> bool:
    """torch's own backward pass, which adds to the gradients that are there."""
    if called(call) == "torch.autograd.backward":
        return True
    if method_name(call) != "backward":
        return False
    # `engine.backward(loss)` belongs to a framework.
    return not argument(call, 0) or kind_of(receiver(call)) is Kind.TENSOR


def scaler_of(backward: cst.Call) -> cst.BaseExpression | None:
    """The `scaler` of `scaler.scale(loss).backward()`."""
    loss = argument(backward, 0) if called(backward) == "torch.autograd.backward" else None
    loss = loss or receiver(backward)
    for origin in origins(loss) if loss else ():
        if isinstance(origin, cst.Call) and method_name(origin) == "scale":
            return receiver(origin)
    return None


def stepped(call: cst.Call) -> cst.BaseExpression | None:
    """The `x` of `x.step()` or of `scaler.step(x)`."""
    if method_name(call) != "step":
        return None
    subject, first = receiver(call), argument(call, 0, "optimizer")
    if not first or kind_of(subject) in (Kind.OPTIMIZER, Kind.SCHEDULER):
        return subject
    return first


@query()
def optimizer_steps(scope: Scope) -> frozenset[cst.Call]:
    """The `step` calls that can be an optimizer's rather than a scheduler's or an environment's."""
    steps = {call: subject for call in scope.calls if (subject := stepped(call))}
    zeroed = {dotted(receiver(call)) for call in scope.calls if method_name(call) == "zero_grad"}
    # Where only optimizers are zeroed, what is never zeroed is something else.
    is_telling = bool(zeroed) and zeroed <= set(map(dotted, steps.values()))
    return frozenset(
        call
        for call, subject in steps.items()
        if kind_of(subject) is Kind.OPTIMIZER
        or (not kind_of(subject) and (not is_telling or dotted(subject) in zeroed))
    )


def may_do(call: cst.Call, pattern: str) -> bool:
    """Whether the name of what is called matches, or the code of the project that it leads to."""
    if re.search(pattern, spelled_name(call)):
        return True
    function = referenced_function(call.func)
    return bool(function and leads_to(function, pattern))


@query(start=False)
def leads_to(function: Function, pattern: str) -> bool:
    if re.search(pattern, function.text):
        return True
    body = body_of(function)
    return bool(body and any(may_do(call, pattern) for call in body.calls))


def nearest(
    start: cst.Call, events: Collection[cst.Call], *, forward: bool, same_pass: bool = False
) -> list[cst.Call]:
    """The first of `events` on each path from `start`, or the last on each path to it."""
    first = step_of(start)
    own = list(_in_order(first, forward))
    found = [node for node in own[own.index(start) + 1 :] if node in events][:1]
    pending, seen = [] if found else [first], set()
    while pending:
        here = pending.pop()
        for step in here.after if forward else here.before:
            head, tail = (step, here) if forward else (here, step)
            if step in seen or (same_pass and _repeats(first, head, tail)):
                continue
            seen.add(step)
            if met := next((node for node in _in_order(step, forward) if node in events), None):
                found.append(met)
            else:
                pending.append(step)
    return found


def _repeats(step: Step, head: Step, tail: Step) -> bool:
    """Whether going from `tail` to `head` starts another pass of a loop around `step`."""
    return head.index <= tail.index and head.index <= step.index <= max(
        each.index for each in head.before
    )


def _in_order(step: Step, forward: bool) -> Iterator[cst.Call]:
    nodes = step.nodes if forward else reversed(step.nodes)
    return (node for node in nodes if isinstance(node, cst.Call))
