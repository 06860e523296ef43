"""The calls of a loss, however the code comes by it."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from mlint.domains.outputs.runs import handed_to, is_ruled_out, leads_to, runs_from
from mlint.semantic.scopes import Scope
from mlint.syntax import cst
from mlint.syntax.sites import Reaches, Uses
from mlint.values.frames import targets
from mlint.values.model import Context, Frame, Instance, Operand, Outside, Result, Value, is_none
from mlint.values.results import builds_object, operations


class Losses:
    """A set of loss functions and classes. Make it at import time, as it holds a site."""

    def __init__(self, names: Collection[str]) -> None:
        self.names = names
        self.site = Reaches(Uses(names))

    def calls_from(self, scope: Scope) -> Iterator[Result]:
        """Each call that can only run one of them, in `scope` or in the code that it sets going."""
        for body, context in runs_from(scope, self._may_apply):
            for call in body.calls:
                found = self._run_by(call, context) if call.args else None
                if found and not is_ruled_out(call, context):
                    yield found

    def _may_apply(self, frame: Frame) -> bool:
        return leads_to(self.site, frame) or any(map(self._is_one, handed_to(frame)))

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
