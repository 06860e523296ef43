"""Rules out the paths on which one unchanged test would have to come out both ways."""

from __future__ import annotations

from mlint.semantic.bindings import bindings_of
from mlint.semantic.flow import Binding, Step, step_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope
from mlint.syntax import cst
from mlint.syntax.trees import structure, walk
from mlint.values.evidence import tests_passed

_MAX_STEPS = 2000  # Keeps a very long function linear.


def feasible_bindings(name: cst.Name) -> tuple[Binding, ...]:
    """As `bindings_of`. After `if a: x = copy(x)`, a later `if a:` sees only the copy."""
    bindings, start = bindings_of(name), step_of(name)
    if len(bindings) < 2 or len(start.scope.flow.steps) > _MAX_STEPS:
        return bindings
    closed = {other for step in tests_passed(name) for other in _contradicting(step)}
    if not closed:
        return bindings
    reached, pending = {start}, [start]
    while pending:
        step = pending.pop()
        if step.binding not in bindings:
            fresh = set(step.before) - reached - closed
            reached |= fresh
            pending += fresh
    return tuple(binding for binding in bindings if binding.step in reached) or bindings


def _contradicting(step: Step) -> list[Step]:
    """The other outcome of each other test that asks the same of the same values."""
    same = _steps_by_question(step.scope).get(_question(step), ())
    return [each for each in same if each.outcome != step.outcome and each.test is not step.test]


@query()
def _steps_by_question(scope: Scope) -> dict[object, list[Step]]:
    found: dict[object, list[Step]] = {}
    for step in scope.flow.steps:
        if question := _question(step):
            found.setdefault(question, []).append(step)
    return found


@query()
def _question(step: Step) -> object:
    """Nothing for a test that calls a function, which may answer differently each time."""
    if not isinstance(step.test, cst.Name | cst.Attribute | cst.Comparison):
        return None
    nodes = list(walk(step.test))
    if any(isinstance(node, cst.Call) for node in nodes):
        return None
    read = tuple(bindings_of(node) for node in nodes if isinstance(node, cst.Name))
    return structure(step.test), read
