"""Tells a write that reaches someone else's memory by accident from one that is meant to."""

from __future__ import annotations

import re

from mlint.domains.memory.aliases import Alias, bridged
from mlint.domains.memory.writes import Write, writes
from mlint.semantic.bindings import is_target, uses_of
from mlint.semantic.definitions import owner_of
from mlint.semantic.edits import statement_of
from mlint.semantic.flow import parent, step_of, steps_after
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.values.classes import is_dataset

_STATED_PURPOSE = re.compile(r"(^|_)in_?place|[^_]_$|^__(setitem|iadd|isub|imul|itruediv)__$")
_OUTPUT_PARAMETERS = ("out", "inplace", "in_place")


def is_side_effect(write: Write, alias: Alias) -> bool:
    scope = scope_of(write.node)
    if _says_in_place(scope):
        return False
    if alias.is_kept:
        # Outside a Dataset, the store on self is what gets reported.
        return is_dataset(owner_of(scope)) and scope.name != "__init__"
    later = {step_of(write.node), *steps_after(step_of(write.node))}
    holder = alias.holder
    if holder and not holder.step.scope.is_function:
        # A script's own variable is harmed only if the script reads it again.
        uses = [use for use in uses_of(holder) if statement_of(use) is not statement_of(write.node)]
        return any(step_of(use) in later for use in uses)
    if isinstance(write.node, cst.Call) and not isinstance(parent(write.node), cst.Expr):
        return True
    writing = {statement_of(each.node) for each in writes(scope) if _is_statement(each)}
    return any(
        any(other.entry is alias.entry for other in bridged(name, write.form))
        for name in scope.all(cst.Name)
        if step_of(name) in later
        and not is_target(name)
        and statement_of(name) not in writing
        and statement_of(name) is not statement_of(write.node)
    )


def _is_statement(write: Write) -> bool:
    """Whether the write is all that its statement does with shared memory."""
    is_whole = not isinstance(write.node, cst.Call) or isinstance(parent(write.node), cst.Expr)
    return is_whole and any(alias.key is None for alias in bridged(write.target, write.form))


def _says_in_place(scope: Scope) -> bool:
    names = [parameter.name for parameter in scope.parameters]
    return bool(_STATED_PURPOSE.search(scope.name)) or any(n in _OUTPUT_PARAMETERS for n in names)
