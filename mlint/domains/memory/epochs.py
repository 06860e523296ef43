"""Whether training goes on after a point in a function."""

from __future__ import annotations

import re
from collections.abc import Collection

from mlint.domains.memory.sites import STEPS
from mlint.semantic.bindings import binding_at
from mlint.semantic.flow import Binding, Step, can_follow, parent, step_of, steps_after
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.syntax.trees import last_word
from mlint.values.calls import method_name, receiver, referenced_function
from mlint.values.kinds import Kind, kind_of
from mlint.values.names import called, origins
from mlint.values.timeline import Moment, timeline

_TRAINING_NAME = re.compile(r"(^|_)(train(ing)?|fit)(_|$)")
_OTHER_NAME = re.compile("load|data|get_|set_|is_|log|state")


@query(start={})
def training_calls(scope: Scope) -> dict[Step, cst.Call]:
    """In each step, the last call that trains, itself or by way of helpers."""
    stepping = {each.chain[-1].call for each in timeline(scope, STEPS).calls if _steps(each)}
    return {step_of(c): c for c in scope.calls if c in stepping or _is_named_training(c)}


def _steps(moment: Moment) -> bool:
    call = moment.call
    if call and method_name(call) == "step" and len(call.args) < 2:
        return kind_of(receiver(call), moment.context) is not Kind.SCHEDULER
    return method_name(call) == "backward"


def _is_named_training(call: cst.Call) -> bool:
    name = last_word(call.func)
    is_switch = method_name(call) == "train" and not call.args and not _is_own(call)
    return bool(_TRAINING_NAME.search(name)) and not _OTHER_NAME.search(name) and not is_switch


def _is_own(call: cst.Call) -> bool:
    return referenced_function(call.func) is not None


def training_after(
    start: cst.CSTNode, ends: Collection[Step], any_call: bool = False
) -> tuple[cst.Call, set[Step]] | None:
    """A call that trains after `start` and before any of `ends`, and the steps after that.

    With `any_call`, a loop around `start` is taken to train in any call that cannot be read.
    """
    binding, trains = binding_at(start), training_calls(scope_of(start))
    first = binding.step if binding else step_of(start)
    later = steps_after(first, stop=ends.__contains__)
    is_repeated = any_call and first in steps_after(first)
    for step in (first, *sorted(later, key=lambda each: each.index)):
        call = trains.get(step)
        if not call and is_repeated and step.index < first.index:
            call = next(
                filter(_may_train, (n for n in step.nodes if isinstance(n, cst.Call))), None
            )
        if call and (step in later or can_follow(call, start, same_pass=True)):
            return call, {step, *steps_after(step, stop=ends.__contains__)}
    return None


def _may_train(call: cst.Call) -> bool:
    """A call whose result is dropped and that cannot be read: an epoch could hide in it."""
    is_given = any(isinstance(each, Binding) for each in origins(call.func))
    return (called(call).startswith("?") or is_given) and isinstance(parent(call), cst.Expr)
