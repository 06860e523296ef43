"""The fix that opens `__getattr__` with a test for the names that would recurse."""

from __future__ import annotations

from collections.abc import Callable

from mlint.base.findings import Fix
from mlint.domains.hooks.attributes import Home, is_set_plainly
from mlint.domains.hooks.lookups import (
    Reentry,
    can_answer,
    class_of_getter,
    empty_reentry,
    live_reentry,
    stored_name,
)
from mlint.semantic.edits import insert_first
from mlint.semantic.scopes import Scope
from mlint.syntax.outline import Assignment, Class, Function
from mlint.values.classes import method, project_classes


def refusing_guard(getter: Scope) -> Fix | None:
    """Safe if each name could only have recursed, and `__getattr__` only gets missing names."""
    cls, names = class_of_getter(getter), [each.name for each in _all(getter, empty_reentry)]
    assert cls
    is_safe = not _is_called_on_purpose(cls) and all(
        (method(cls, name) or is_set_plainly(cls, name)) and not can_answer(getter, cls, name)
        for name in names
    )
    return _guard(getter, names, "raise AttributeError({})", is_safe)


def deferring_guard(getter: Scope) -> Fix | None:
    """For a Module's children. There is none if something else would still recurse."""
    found = _all(getter, live_reentry)
    if any(each.home is not Home.REGISTERED for each in found):
        return None
    return _guard(getter, [each.name for each in found], "return super().__getattr__({})", False)


def _all(getter: Scope, find: Callable[[Scope, tuple[str, ...]], Reentry | None]) -> list[Reentry]:
    """Guarding one name can bring the next to light, such as the property that reads it."""
    found: list[Reentry] = []
    while all(each.name for each in found):
        if not (reentry := find(getter, tuple(each.name for each in found))):
            break
        found.append(reentry)
    return found


def _is_called_on_purpose(cls: Class) -> bool:
    """As in `__getitem__ = __getattr__`, or by the class's own `__getattribute__`."""
    members = (m for each in project_classes(cls) for ms in each.members.values() for m in ms)
    return bool(method(cls, "__getattribute__")) or any(
        member.name != "__getattr__" and "__getattr__" in member.digest.names
        for member in members
        if isinstance(member, Function | Assignment)
    )


def _guard(getter: Scope, names: list[str], action: str, safe: bool) -> Fix | None:
    """In `action`, {} stands for the name parameter."""
    asked = getter.parameters[1].name
    listed = ", ".join(f'"{stored_name(getter, name)}"' for name in names)
    test = f"{asked} in ({listed})" if names[1:] else f"{asked} == {listed}"
    edit = insert_first(getter, [f"if {test}:", "\t" + action.format(asked)])
    title = f"Guard the name{'s' * bool(names[1:])} " + ", ".join(f"`{name}`" for name in names)
    return Fix(title, (edit,), safe) if edit else None
