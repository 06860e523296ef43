"""Places that change torch.nn.Module for the whole process, and whether they change it back."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mlint.facts.names import canonical
from mlint.semantic.bindings import uses_of
from mlint.semantic.definitions import function_of, owner_of
from mlint.semantic.flow import ancestors, can_follow, is_inside, parent, step_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of, scope_of, scopes_with
from mlint.syntax import cst
from mlint.syntax.outline import Function
from mlint.syntax.sites import Calls, Sets, Uses
from mlint.syntax.trees import dotted
from mlint.values.calls import argument, method_name, receiver
from mlint.values.classes import attribute_stores, method
from mlint.values.constants import string
from mlint.values.names import called, origins, qualified_name, self_attribute

MODULE = "torch.nn.Module"
HOOKS = ("__getattr__", "__setattr__", "__getattribute__", "__delattr__")

# A method that patches, and the one that is certain to run after it.
_TEARDOWNS = {
    "__enter__": "__exit__",
    "__aenter__": "__aexit__",
    "setUp": "tearDown",
    "setUpClass": "tearDownClass",
    "setup_method": "teardown_method",
    "setup_class": "teardown_class",
}
_DEFERRING = ("addCleanup", "addClassCleanup", "addfinalizer", "callback")

PATCHES = Uses("patch", "setattr") | (Uses("Module") & (Sets() | Calls("__setattr__")))


@dataclass(frozen=True)
class Patch:
    node: cst.CSTNode
    attribute: str  # "" when the class itself is rebound
    is_undone: bool

    @property
    def what(self) -> str:
        return f"`nn.Module.{self.attribute}`" if self.attribute else "`nn.Module`"

    @property
    def is_lasting_hook(self) -> bool:
        return not self.is_undone and self.attribute in ("", *HOOKS)


@dataclass(frozen=True)
class _Write:
    node: cst.CSTNode
    attribute: str
    value: cst.BaseExpression | None


@query(start=())
def patches(scope: Scope) -> tuple[Patch, ...]:
    """The patches in `scope`, less those that only put the original back."""
    found = [
        Patch(write.node, write.attribute, _is_undone(write, scope))
        for write in _writes(scope)
        if not _is_original(write.value, write.attribute) and not _saves_original(write)
    ]
    return (*found, *_mock_patches(scope))


def _module_attribute(owner: str, name: str | None) -> str | None:
    """Which part of nn.Module `owner.name` is: an attribute, "" for the class, None for neither."""
    if name and canonical(owner) == MODULE:
        return name
    return "" if canonical(f"{owner}.{name}") == MODULE else None


def _named_attribute(node: cst.BaseExpression | None) -> str | None:
    """The same for a string such as "torch.nn.Module.__call__"."""
    owner, _, name = (string(node) or "").rpartition(".")
    return _module_attribute(owner, name)


def _given_attributes(call: cst.Call) -> Iterator[str]:
    """The same for `f(owner, name, ...)`, where a loop may supply several names."""
    owner, name = qualified_name(argument(call, 0, "target")), argument(call, 1, "attribute")
    names = [string(name)]
    for origin in origins(name) if name and owner and not names[0] else ():
        listed = getattr(origin, "value", None)
        if getattr(origin, "kind", "") == "element" and listed:
            displays = [each for each in origins(listed) if isinstance(each, cst.Tuple | cst.List)]
            names += [string(item.value) for display in displays for item in display.elements]
    for each in names:
        if (attribute := _module_attribute(owner, each)) is not None:
            yield attribute


def _writes(scope: Scope) -> Iterator[_Write]:
    for store in scope.stores:
        if isinstance(target := store.target, cst.Attribute):
            attribute = _module_attribute(qualified_name(target.value), target.attr.value)
            if attribute is not None:
                yield _Write(target, attribute, store.value)
    for call in scope.calls:
        if called(call) in ("setattr", "type.__setattr__"):
            yield from (_Write(call, name, argument(call, 2)) for name in _given_attributes(call))


def _saves_original(write: _Write) -> bool:
    """`nn.Module.old = nn.Module.__getattr__` is part of the patch that follows."""
    saved = qualified_name(write.value)
    is_new_name = write.attribute and not write.attribute.endswith("__")
    return bool(is_new_name and saved.startswith(f"{MODULE}.__"))


@query(start=False)
def _is_original(value: cst.BaseExpression | None, attribute: str) -> bool:
    """Whether `value` was read from the place that it is now written to."""
    original = f"{MODULE}.{attribute}".rstrip(".")
    for origin in origins(value) if value else ():
        if isinstance(origin, str) and canonical(origin) == original:
            return True
        if called(origin) == "getattr" and isinstance(origin, cst.Call):
            return attribute in _given_attributes(origin)
        if isinstance(origin, cst.Subscript) and _is_class_dict(origin.value):
            return True
    return bool(value) and any(_is_original(kept, attribute) for kept in _kept_in(value))


def _is_class_dict(node: cst.BaseExpression) -> bool:
    if isinstance(node, cst.Call) and called(node) == "vars":
        return qualified_name(argument(node, 0)) == MODULE
    return qualified_name(node) == f"{MODULE}.__dict__"


def _kept_in(place: cst.BaseExpression | None) -> Iterator[cst.BaseExpression]:
    """What this file stores in an attribute or a container that `place` reads."""
    if not place:
        return
    scope = scope_of(place)
    if (name := self_attribute(place)) and (cls := owner_of(scope)):
        yield from (store.value for store in attribute_stores(cls, name))
        return
    holder = receiver(place) if isinstance(place, cst.Call) else getattr(place, "value", None)
    if isinstance(place, cst.Attribute):
        holder = place
    if not isinstance(holder, cst.BaseExpression) or not (spelling := dotted(holder)):
        return
    for display in origins(holder):
        if isinstance(display, cst.Dict | cst.List | cst.Tuple):
            yield from (element.value for element in display.elements)
    for other in scopes_with(scope.outline, spelling.rpartition(".")[2]):
        for store in other.stores:
            target = store.target
            if dotted(target if isinstance(target, cst.Attribute) else target.value) == spelling:
                yield store.value


def _restores(scope: Scope, attribute: str, depth: int = 0) -> Iterator[cst.CSTNode]:
    """The nodes of `scope` that put the original back, themselves or through a helper."""
    for write in _writes(scope):
        if write.attribute == attribute and _is_original(write.value, attribute):
            yield write.node
    for statement in scope.all(cst.Del):
        if qualified_name(statement.target) == f"{MODULE}.{attribute}":
            yield statement
    for call in scope.calls:
        given = [each.value for each in call.args]
        is_deferred = method_name(call) in _DEFERRING and bool(given)
        if is_deferred and qualified_name(given[0]) == "setattr":
            if len(given) == 4 and _is_original(given[3], attribute):
                yield call
            continue
        for function in origins(given[0] if is_deferred else call.func) if depth < 2 else ():
            body = body_of(function) if isinstance(function, Function) else None
            if body and body is not scope and any(_restores(body, attribute, depth + 1)):
                yield call


def _is_undone(write: _Write, scope: Scope) -> bool:
    for restore in _restores(scope, write.attribute):
        if _is_certain_after(restore, write.node):
            return True
    cls, teardown = owner_of(scope), _TEARDOWNS.get(scope.name)
    function = method(cls, teardown) if cls and teardown else None
    body = body_of(function) if function else None
    return bool(body and any(_restores(body, write.attribute)))


def _is_certain_after(restore: cst.CSTNode, patch: cst.CSTNode) -> bool:
    scope = scope_of(restore)
    if any(method_name(node) in _DEFERRING for node in (restore, *ancestors(restore))):
        return True
    if not can_follow(restore, patch):
        return any(_is_finally_for(outer, patch) for outer in ancestors(restore))
    function = function_of(scope)
    if function and function.is_decorated("fixture", "yield_fixture"):
        return True  # pytest resumes a fixture whatever the test does
    return any(isinstance(outer, cst.Finally) for outer in ancestors(restore))


def _is_finally_for(node: cst.CSTNode, patch: cst.CSTNode) -> bool:
    return isinstance(node, cst.Finally) and is_inside(patch, parent(node))


def _mock_patches(scope: Scope) -> Iterator[Patch]:
    for call in scope.calls:
        spelling = called(call) or dotted(call.func) or ""
        kind = re.search(r"(?:^|\.)(patch(?:\.object|\.multiple)?|(?<=\.)setattr)$", spelling)
        if not kind:
            continue
        target = argument(call, 0, "target")
        if kind[1] == "patch.multiple":
            owner = qualified_name(target) or string(target) or ""
            names = [given.keyword.value for given in call.args if given.keyword]
            attributes = [_module_attribute(owner, name) for name in names]
        else:
            attributes = [_named_attribute(target), *_given_attributes(call)]
        # pytest's monkeypatch and mocker undo their own work.
        is_undone = not spelling.startswith("unittest.mock.") or not _is_left_running(call)
        yield from (Patch(call, name, is_undone) for name in attributes if name is not None)


def _is_left_running(patcher: cst.Call) -> bool:
    scope = scope_of(patcher)
    holders = {dotted(store.target) for store in scope.stores if store.value is patcher}
    users: list[cst.CSTNode] = [patcher]
    for step in scope.flow.steps[step_of(patcher).index :]:
        if step.binding and step.binding.value is patcher:
            users += uses_of(step.binding)
            holders.add(step.binding.name)
    uses = {
        outer.attr.value: outer for outer in map(parent, users) if isinstance(outer, cst.Attribute)
    }
    text = scope.outline.text
    if "stopall" in text:
        return False
    if (start := uses.get("start")) and (stop := uses.get("stop")) and scope_of(stop) is scope:
        return not _is_certain_after(stop, start)
    spellings = "|".join(re.escape(holder) for holder in holders if holder) or "$^"
    is_started = "start" in uses or re.search(rf"({spellings})\.start\b", text)
    return bool(is_started) and not re.search(rf"({spellings})\.stop\b", text)
