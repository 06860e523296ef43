"""The statements and calls that change the values of a tensor or an array in place."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mlint.domains.memory.aliases import aliases
from mlint.domains.memory.operations import ARRAY, TENSOR, Form, is_in_place
from mlint.domains.memory.sites import WRITES
from mlint.facts import sharing as facts
from mlint.semantic.flow import Binding, step_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope
from mlint.syntax import cst
from mlint.values.calls import argument, handed_to, method_name, receiver
from mlint.values.constants import constant
from mlint.values.evidence import tested_types
from mlint.values.names import called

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
    found += [Write(call, *written) for call in scope.calls for written in _written_by(call)]
    return tuple(sorted(found, key=lambda write: step_of(write.node).index))


def _written_by(call: cst.Call) -> list[tuple[cst.BaseExpression, Form]]:
    """The arguments whose values `call` overwrites."""
    function, first = called(call), argument(call, 0)
    holder, name = (None, "") if function else (receiver(call), method_name(call))
    if out := argument(call, None, "out"):
        return [(out, TENSOR), (out, ARRAY)]
    if holder and is_in_place(name) and name not in facts.KEEPS_VALUES | facts.LEAVES_MEMORY:
        return [(holder, TENSOR)]
    if holder and name in facts.ARRAY_WRITING_METHODS:
        return [(holder, ARRAY)]
    if first and function.startswith(("torch.", "torchvision.")):
        is_writer = is_in_place(function) or constant(argument(call, None, "inplace")) is True
        return [(first, TENSOR)] if is_writer else []
    is_uncopied = function == "numpy.nan_to_num" and constant(argument(call, 1, "copy")) is False
    is_writer = is_uncopied or function in facts.ARRAY_WRITING_FUNCTIONS
    return [(first, ARRAY)] if first and is_writer else []


def _is_tested_container(node: cst.BaseExpression) -> bool:
    """Assigning to an item of a list or a dict replaces the entry, and writes to no array."""
    tested = tested_types(node, through_rebinding=True)
    return bool(tested) and all(_CONTAINER.fullmatch(str(each)) for each in tested or ())


@query(start={})
def refills(scope: Scope) -> dict[object, list[cst.CSTNode]]:
    """The writes into each array itself, as opposed to those through a tensor."""
    targets = [(write.node, write.target) for write in writes(scope) if write.form is ARRAY]
    filling = [call for call in scope.calls if method_name(call) in ("readinto", "recv_into")]
    targets += [(call, call.args[0].value) for call in filling if call.args]
    found: dict[object, list[cst.CSTNode]] = {}
    for node, target in targets:
        for alias in aliases(target, ARRAY):
            if not alias.bridge:
                found.setdefault(alias.memory, []).append(node)
    return found


def helper_writes(scope: Scope) -> Iterator[Write]:
    """Calls of functions that overwrite an argument."""
    for call, parameter, value in handed_to(scope, WRITES):
        written = (f for f in Form if parameter in _written_parameters(parameter.step.scope, f))
        yield from (Write(call, value, form) for form in written)


@query(start=frozenset())
def _written_parameters(helper: Scope, form: Form) -> frozenset[Binding | None]:
    if any(parameter.name in ("inplace", "in_place") for parameter in helper.parameters):
        return frozenset()  # The caller decides.
    return frozenset(
        alias.parameter
        for write in writes(helper)
        if write.form is form
        for alias in aliases(write.target, form)
        if not alias.bridge and alias.is_whole and alias.is_certain
    )
