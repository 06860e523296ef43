"""What can reach an inner function, all of whose callers are in sight."""

from __future__ import annotations

from mlint.semantic.bindings import bindings_of, uses_of
from mlint.semantic.flow import Binding, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.syntax.trees import walk
from mlint.values.calls import referenced_function
from mlint.values.evidence import tests_passed


@query()
def is_vetted(scope: Scope) -> bool:
    """Whether each call from outside passes a value that a predicate of the project accepted."""
    definitions = scope.parent.flow.bindings.get(scope.name, ()) if scope.parent else ()
    uses = (use for binding in definitions for use in uses_of(binding))
    outside = [parent(use) for use in uses if scope_of(use) is not scope]
    return bool(outside) and all(
        isinstance(call, cst.Call) and _follows_predicate(call) for call in outside
    )


def _follows_predicate(call: cst.Call) -> bool:
    return any(
        step.outcome
        and isinstance(step.test, cst.Call)
        and not _first_argument_reads(step.test).isdisjoint(_first_argument_reads(call))
        and referenced_function(step.test.func)
        for step in tests_passed(call)
    )


def _first_argument_reads(call: cst.Call) -> set[Binding]:
    nodes = (node for given in call.args[:1] for node in walk(given.value))
    return {each for node in nodes if isinstance(node, cst.Name) for each in bindings_of(node)}
