"""The statements and calls that change the values of a tensor or an array in place."""

from __future__ import annotations

import re
from dataclasses import dataclass

from mlint.domains.memory.aliases import aliases, bridged
from mlint.domains.memory.operations import Form, written_by
from mlint.semantic.flow import Binding, step_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope
from mlint.syntax import cst
from mlint.values.calls import callee, passed, referenced_function
from mlint.values.evidence import tested_types

_CONTAINER = re.compile(r"list|tuple|dict|collections\..*")


@dataclass(frozen=True)
class Write:
    node: cst.CSTNode
    target: cst.BaseExpression
    form: Form


@query(start=())
def writes(scope: Scope) -> tuple[Write, ...]:
    """In source order. One that works on tensors and arrays alike is listed for both."""
    either: list[tuple[cst.CSTNode, cst.BaseExpression]] = []
    for store in scope.stores:
        if isinstance(store.target, cst.Subscript) and not _is_tested_container(store.target.value):
            either.append((store.target, store.target.value))
    for statement in scope.all(cst.AugAssign):
        target = statement.target
        either.append((statement, target.value if isinstance(target, cst.Subscript) else target))
        if isinstance(target, cst.Subscript):
            either.append((statement, target))  # the entry of a container
    found = [Write(node, target, form) for node, target in either for form in Form]
    found += [Write(call, *written) for call in scope.calls for written in written_by(call)]
    return tuple(sorted(found, key=lambda write: step_of(write.node).index))


def _is_tested_container(node: cst.BaseExpression) -> bool:
    """Assigning to an item of a list or a dict replaces the entry, and writes to no array."""
    tested = tested_types(node, through_rebinding=True)
    return bool(tested) and all(_CONTAINER.fullmatch(str(each)) for each in tested or ())


def helper_writes(scope: Scope) -> list[Write]:
    """Calls that hand shared memory to a function which overwrites it."""
    found = []
    for call in scope.calls:
        for form in Form if referenced_function(call.func) else ():
            given = [each.value for each in call.args if bridged(each.value, form)]
            body = callee(call) if given else None
            for parameter, value in passed(call, body).items() if body else ():
                if value in given and parameter in _written_parameters(parameter.step.scope, form):
                    found.append(Write(call, value, form))
    return found


@query(start=frozenset())
def _written_parameters(helper: Scope, form: Form) -> frozenset[Binding | None]:
    if any(parameter.name in ("inplace", "in_place") for parameter in helper.parameters):
        return frozenset()  # The caller decides.
    return frozenset(
        alias.parameter
        for write in writes(helper)
        if write.form is form
        for alias in aliases(write.target, form)
        if not alias.bridge and alias.key is None and alias.is_whole and alias.is_certain
    )
