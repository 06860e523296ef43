"""Tells a write that reaches someone else's memory by accident from one that is meant to."""

from __future__ import annotations

import re

from mlint.domains.memory.aliases import aliases, bridged, held_aliases
from mlint.domains.memory.mentions import is_borrowed, later_use
from mlint.domains.memory.operations import Form
from mlint.domains.memory.owners import Alias, Owner
from mlint.domains.memory.writes import Write, writes
from mlint.semantic.bindings import is_target
from mlint.semantic.definitions import owner_of
from mlint.semantic.edits import statement_of
from mlint.semantic.flow import can_follow, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.values.classes import attribute_stores, is_dataset
from mlint.values.names import self_attribute

_STATED_PURPOSE = re.compile(r"(^|_)in_?place|[^_]_$|^__(setitem|iadd|isub|imul|itruediv)__$")
_OUTPUT_PARAMETERS = ("out", "inplace", "in_place")


def overwritten(write: Write) -> list[Alias]:
    """The memory of others that it reaches through a conversion."""
    scope = scope_of(write.node)
    found = aliases(write.target, write.form)
    crossed = [alias for alias in found if alias.bridge and is_borrowed(alias, scope)]
    # Outside a Dataset, the store on self is what gets reported.
    if scope.name != "__init__" and (cls := owner_of(scope)) and is_dataset(cls):
        names = [self_attribute(alias.origin) for alias in found if not alias.bridge]
        stores = (store for name in names if name for store in attribute_stores(cls, name))
        kept = (alias for store in stores for alias in bridged(store.value, write.form))
        crossed += (alias for alias in kept if alias.owner is Owner.BORROWED)
    return [alias for alias in crossed if not alias.is_guess]


def is_kept_by_dataset(write: Write, alias: Alias) -> bool:
    home = scope_of(alias.entry or write.node).outermost
    return home is not scope_of(write.node).outermost and is_dataset(owner_of(home))


def is_side_effect(write: Write, alias: Alias) -> bool:
    scope = scope_of(write.node)
    if _says_in_place(scope):
        return False
    if is_kept_by_dataset(write, alias):
        return True
    if not scope.is_function and alias.owner is not Owner.BORROWED:
        # A script's own variable is harmed only if the script reads it again.
        return bool(later_use(alias, write.node))
    if isinstance(write.node, cst.Call) and not isinstance(parent(write.node), cst.Expr):
        return True
    statement = statement_of(write.node)
    return any(
        statement_of(name) is not statement and can_follow(name, write.node)
        for name in reversed(_readers(scope, write.form).get(alias.entry, []))
    )


@query(start={})
def _readers(scope: Scope, form: Form) -> dict[cst.CSTNode | None, list[cst.Name]]:
    """The variables that hold each conversion, where they are read for more than a write."""
    writing = {statement_of(each.node) for each in writes(scope) if _is_statement(each)}
    found: dict[cst.CSTNode | None, list[cst.Name]] = {}
    for name in scope.all(cst.Name):
        if not is_target(name) and statement_of(name) not in writing:
            for alias in (*aliases(name, form), *held_aliases(name, form)):
                found.setdefault(alias.entry, []).append(name)
    return found


def _is_statement(write: Write) -> bool:
    """Whether the write is all that its statement does with shared memory."""
    is_whole = not isinstance(write.node, cst.Call) or isinstance(parent(write.node), cst.Expr)
    return is_whole and bool(bridged(write.target, write.form))


def _says_in_place(scope: Scope) -> bool:
    names = [parameter.name for parameter in scope.parameters]
    return bool(_STATED_PURPOSE.search(scope.name)) or any(n in _OUTPUT_PARAMETERS for n in names)
