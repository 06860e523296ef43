"""Assignments to torch.nn.Module and its attributes, and whether they put the original back."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from mlint.facts.names import canonical
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of, scope_of, scopes_with
from mlint.syntax import cst
from mlint.syntax.outline import Function
from mlint.syntax.trees import dotted, last_word
from mlint.values.calls import argument
from mlint.values.constants import constants
from mlint.values.frames import frames_of
from mlint.values.inference import infer
from mlint.values.model import ALONE, SHALLOW, Argument, Context, Outside, Part, Result, Value
from mlint.values.names import called, qualified_name

MODULE = "torch.nn.Module"


@dataclass(frozen=True)
class ModuleWrite:
    node: cst.CSTNode
    attribute: str  # "" when the class itself is rebound
    value: cst.BaseExpression | None
    context: Context

    @property
    def is_restore(self) -> bool:
        return is_original(self.value, self.attribute, self.context)

    @property
    def is_change(self) -> bool:
        """`nn.Module.old = nn.Module.__getattr__` is only a part of the patch that follows."""
        is_new_name = self.attribute and not self.attribute.startswith("__")
        saved = _names(self.value, self.context or ALONE) if is_new_name else []
        return not self.is_restore and not any(name.startswith(f"{MODULE}.__") for name in saved)


def module_attribute(owner: str, name: object) -> str | None:
    """Which part of nn.Module `owner.name` is: an attribute, "" for the class, None for neither."""
    if isinstance(name, str) and name and canonical(owner) == MODULE:
        return name
    return "" if canonical(f"{owner}.{name}") == MODULE else None


def given_attributes(call: cst.Call, context: Context) -> Iterator[str]:
    """The same for `f(owner, name, ...)`, where a loop may supply several names."""
    for owner in _names(argument(call, 0, "target"), context or ALONE):
        for name in constants(argument(call, 1, "attribute"), context):
            if (attribute := module_attribute(owner, name)) is not None:
                yield attribute


@query(start=())
def module_writes(scope: Scope, context: Context) -> tuple[ModuleWrite, ...]:
    """With no context, only those of which the function itself names the class."""
    found = [
        ModuleWrite(target, attribute, store.value, context)
        for store in scope.stores
        if isinstance(target := store.target, cst.Attribute)
        for owner in _names(target.value, context or ALONE)
        if (attribute := module_attribute(owner, target.attr.value)) is not None
    ]
    found += (
        ModuleWrite(call, attribute, argument(call, 2), context)
        for call in scope.calls
        if called(call) in ("setattr", "type.__setattr__")
        for attribute in given_attributes(call, context)
    )
    return tuple(found)


def through_helpers(scope: Scope) -> Iterator[tuple[cst.Call, ModuleWrite]]:
    """The writes of the functions to which `scope` hands the class."""
    for call in scope.calls:
        if called(call) or not any(qualified_name(each.value) == MODULE for each in call.args):
            continue
        for frame in frames_of(call):
            if isinstance(frame.code, Function) and (body := body_of(frame.code)):
                own = {write.node for write in module_writes(body, None)}
                yield from ((call, w) for w in module_writes(body, frame) if w.node not in own)


def is_original(value: cst.BaseExpression | None, attribute: str, context: Context) -> bool:
    """Whether `value` was read from the place that it is now written to."""
    if not value:
        return False
    found = [_is_read_from(each, attribute) for each in infer(value, context).present]
    if any(isinstance(each, Argument) for each in infer(value, SHALLOW)):
        return bool(found) and all(found)  # One caller may install what another takes out.
    return any(found) or any(_is_read_from(each, attribute) for each in _set_by_spelling(value))


def _is_read_from(value: Value, attribute: str) -> bool:
    if isinstance(value, Outside):
        return value.name == f"{MODULE}.{attribute}".rstrip(".")
    whole = value.whole if isinstance(value, Part) and not value.attribute else None
    if isinstance(whole, Result) and whole.operation == "vars":
        return any(isinstance(v, Outside) and v.name == MODULE for v in infer(whole.subject))
    return isinstance(whole, Outside) and whole.name == f"{MODULE}.__dict__"


def _set_by_spelling(place: cst.BaseExpression) -> Iterator[Value]:
    """`nn.Module._old` and `hook.saved` belong to no instance, so `infer` does not follow them."""
    spelling = dotted(place) if isinstance(place, cst.Attribute) else None
    for scope in scopes_with(scope_of(place).outline, last_word(place)) if spelling else ():
        for store in scope.stores_by_attribute.get(last_word(place), ()):
            if dotted(store.target) == spelling:
                yield from infer(store.value)


def _names(node: cst.BaseExpression | None, context: Context) -> list[str]:
    return [each.name for each in infer(node, context) if isinstance(each, Outside)]
