"""The calls that run a model past its `DistributedDataParallel` wrapper."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mlint.domains.steps.forwards import callees
from mlint.domains.steps.paths import runs_in
from mlint.facts.steps import DISTRIBUTED_WRAPPER, UNWRAPPING
from mlint.semantic.definitions import owner_of
from mlint.semantic.flow import parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of, top_level_of
from mlint.syntax import cst
from mlint.syntax.trees import dotted, last_word
from mlint.values.calls import argument, method_name
from mlint.values.classes import method
from mlint.values.constants import string
from mlint.values.evidence import tested_types
from mlint.values.identity import may_be_same
from mlint.values.inference import infer
from mlint.values.model import At, Context, Frame, Instance
from mlint.values.names import called
from mlint.values.timeline import Moment, Timeline
from mlint.values.uses import uses


class Bypass(NamedTuple):
    wrapper: At
    cause: cst.CSTNode
    note: str  # on the cause
    is_certain: bool = True  # The wrapper is seen, rather than left to accelerate.


def bypasses(line: Timeline) -> dict[Moment, Bypass]:
    """Each call of an unwrapped model, or of a method of its own."""
    runs = [*runs_in(line.calls), *_setting_up(line.start.step.scope)]
    unwrapped: dict[cst.CSTNode, list[tuple[Context, Bypass]]] = {}
    for place, bypass in (found for run in runs for found in _unwrappings(*run)):
        for use in uses(*place):
            if use.role in ("called", "read") and not use.keys:
                unwrapped.setdefault(use.value.node, []).append((use.value.context, bypass))
    calls = (At(call, context) for scope, context in runs for call in scope.calls)
    wrappers = [each for each in calls if called(each.node) == DISTRIBUTED_WRAPPER]
    found = {}
    for moment in line.calls:
        for model, _ in callees(moment):
            ways = (b for context, b in unwrapped.get(model, ()) if _is_this_run(context, moment))
            if way := next(ways, None) or _original(line, moment, model, wrappers):
                found[moment] = way
    return found


def _setting_up(scope: Scope) -> list[tuple[Scope, Context]]:
    """Where a script or a trainer may have wrapped and unwrapped its model before this runs."""
    owner = owner_of(scope)
    constructor = method(owner, "__init__") if owner else None
    bodies = (top_level_of(scope.outline), body_of(constructor) if constructor else None)
    return [(body, None) for body in bodies if body]


def _unwrappings(scope: Scope, context: Context) -> Iterator[tuple[At, Bypass]]:
    note = "this takes the wrapper off"
    for node in scope.attributes.get("module", ()):
        holder = At(node.value, context)
        is_tested = dotted(node.value) and DISTRIBUTED_WRAPPER in (tested_types(node.value) or ())
        if is_tested or infer(holder).made_by([DISTRIBUTED_WRAPPER]):
            yield At(node, context), Bypass(holder, node, note)
    for call in scope.calls:
        if called(call) == "getattr" and string(argument(call, 1)) == "module":
            holder = At(call.args[0].value, context)
            if infer(holder).made_by([DISTRIBUTED_WRAPPER]):
                yield At(call, context), Bypass(holder, call, note)
        elif method_name(call) == UNWRAPPING and (given := argument(call, 0, "model")):
            yield At(call, context), Bypass(At(given, context), call, note, is_certain=False)


def _is_this_run(context: Context, moment: Moment) -> bool:
    """A helper may be given the wrapper by one call, and the bare model by another."""
    if not isinstance(context, Frame) or not context.invocation or not moment.entry:
        return True
    return context.invocation.call is moment.entry.call


def _original(
    line: Timeline, moment: Moment, model: cst.BaseExpression, wrappers: list[At]
) -> Bypass | None:
    """The model under the name that it had before it was wrapped."""
    if not wrappers or not dotted(model) or last_word(model) == "self":
        return None
    values = infer(model, moment.context).present
    if not values or values.made_by([DISTRIBUTED_WRAPPER]):
        return None
    for wrapper in wrappers:
        assert isinstance(wrapper.node, cst.Call)
        is_renamed = dotted(argument(wrapper.node, 0, "module")) in _targets(wrapper.node)
        is_built = all(isinstance(each, Instance) for each in values)
        if _last_runs(line).get(wrapper.node, 0) > moment.index or (is_renamed and not is_built):
            continue
        if may_be_same(infer(wrapper), values):
            return Bypass(wrapper, wrapper.node, "the wrapper is built here")
    return None


@query()
def _last_runs(line: Timeline) -> dict[cst.Call | None, int]:
    return {each.call: each.index for each in line.calls}


def _targets(call: cst.Call) -> list[str | None]:
    statement = parent(call)
    return [dotted(each.target) for each in getattr(statement, "targets", ())]
