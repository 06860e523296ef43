"""The calls of a loss, however the code comes by it."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from mlint.domains.outputs.runs import (
    calls_that_supply,
    given_by,
    is_ruled_out,
    leads_to,
    runs_from,
)
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scope_of
from mlint.semantic.selection import is_selected
from mlint.syntax import cst
from mlint.syntax.sites import Reaches, Receives, Uses
from mlint.values.calls import has_unpacking
from mlint.values.frames import targets
from mlint.values.model import (
    Context,
    Frame,
    Instance,
    Invocation,
    Operand,
    Outside,
    Result,
    Value,
    is_none,
)
from mlint.values.results import builds_object, operations


class Losses:
    """A set of loss functions and classes. Make it at import time, as it holds a site."""

    def __init__(self, names: Collection[str]) -> None:
        self.names = names
        self.site, self._in_hand = Reaches(Uses(names)), Receives(Uses(names))

    def calls_from(self, scope: Scope) -> Iterator[Result]:
        """Each call that can only run one of them, in `scope` or in the code that it sets going."""
        runs = runs_from(scope, self._may_apply) if is_selected(self.site, scope) else ()
        for body, context in runs:
            for call in body.calls:
                has_both = len(call.args) > 1 or has_unpacking(call)  # scores and targets
                found = self._run_by(call, context) if has_both else None
                if found and not is_ruled_out(call, context):
                    yield found

    def _may_apply(self, frame: Frame) -> bool:
        return leads_to(self.site, frame) or _is_handed(self, frame)

    def is_given_by(self, invocation: Invocation) -> bool:
        """Its caller has to have one, by itself or from its own caller."""
        context = invocation.context
        has_one = is_selected(self._in_hand, scope_of(invocation.call))
        if not has_one and not (isinstance(context, Frame) and _is_handed(self, context)):
            return False
        return any(map(self._is_one, given_by(invocation)))

    def _is_one(self, value: Value) -> bool:
        name = value.name if isinstance(value, Outside) else ""
        return (value.operation if isinstance(value, Instance) else name) in self.names

    def _run_by(self, call: cst.Call, context: Context) -> Result | None:
        found = [each for each in operations(call, context) if each.operation in self.names]
        is_built = found and not found[0].layer and builds_object(found[0].operation)
        if not found or is_built:
            return None
        callees = [value for value, _ in targets(call, context) if not _is_unused(value)]
        chosen = [each for each in found if not each.layer or not _is_unused(each.layer)]
        return chosen[0] if chosen and len(chosen) == len(callees) else None


@query(start=False)
def _is_handed(losses: Losses, frame: Frame) -> bool:
    return any(map(losses.is_given_by, calls_that_supply(frame)))


def _is_unused(value: Value) -> bool:
    if isinstance(value, Instance) and value.invocation:
        return is_ruled_out(value.invocation.call, value.context)
    return is_none(value)


def setting(applied: Result, keyword: str, position: int | None = None) -> Operand | None:
    """An option of a layer's constructor or of a function. `position` is the constructor's."""
    if applied.layer:
        built = applied.layer.invocation
        return built.operand(position, keyword) if built else None
    after_input = None if position is None else position + (not applied.operation.startswith("."))
    return applied.invocation.operand(after_input, keyword) if applied.invocation else None
