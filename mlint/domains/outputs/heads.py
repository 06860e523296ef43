"""A last layer that is replaced from outside its model, as in `model.fc = nn.Linear(512, 10)`."""

from __future__ import annotations

from mlint.facts.losses import ZOO_HEADS
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.values.attributes import stored_values
from mlint.values.frames import unwrapped
from mlint.values.inference import result_of
from mlint.values.model import SOMETHING, Frame, Instance, Result, Value, Values, union
from mlint.values.names import self_attribute
from mlint.values.uses import uses


def output_of_new_head(applied: Result) -> Values | None:
    """What the call of a torchvision model, or of a model's layer, gives once it is replaced."""
    if not applied.layer or not (call := applied.invocation):
        return None
    package, _, builder = applied.operation.rpartition(".")
    if package.startswith("torchvision.models"):
        name = next((head for start, head in ZOO_HEADS.items() if builder.startswith(start)), "")
        heads = _replacements(applied.layer, name)
        found = (target for head in heads for target in unwrapped(head, call))
        return union(result_of(*target) for target in found) if heads else None
    owner = applied.context.receiver if isinstance(applied.context, Frame) else None
    return SOMETHING if _replacements(owner, self_attribute(call.call.func)) else None


def _replacements(model: Value | None, name: str) -> Values:
    if not name or not isinstance(model, Instance) or not isinstance(model.node, cst.Call):
        return Values()
    return union(
        stored_values(store, use.value.context)
        for use in uses(model.node, model.context)
        for store in scope_of(use.node).stores_by_attribute.get(name, ())
        if store.target is use.node
    )
