"""Rules out the paths on which one unchanged test would have to come out both ways."""

from __future__ import annotations

from mlint.semantic.bindings import bindings_of
from mlint.semantic.flow import Binding, Step, step_of
from mlint.semantic.memo import remembered
from mlint.semantic.scopes import Scope
from mlint.syntax import cst
from mlint.syntax.trees import last_word, structure, walk
from mlint.values.evidence import is_same_variable, tests_passed

_MAX_STEPS = 2000  # Keeps a very long function linear.


def feasible_bindings(name: cst.Name) -> tuple[Binding, ...]:
    """As `bindings_of`. After `if a: x = copy(x)`, a later `if a:` sees only the copy."""
    bindings = bindings_of(name)
    return bindings if len(bindings) < 2 else _feasible(name, bindings)


@remembered
def _feasible(name: cst.Name, bindings: tuple[Binding, ...]) -> tuple[Binding, ...]:
    start = step_of(name)
    if len(start.scope.flow.steps) > _MAX_STEPS:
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


def exclude_each_other(one: cst.CSTNode, other: cst.CSTNode) -> bool:
    """As in the two branches of an `if`, or under `if mode == "a"` and `if mode == "b"`."""
    return any(_clash(mine, theirs) for mine in tests_passed(one) for theirs in tests_passed(other))


def _clash(one: Step, other: Step) -> bool:
    if one.test is other.test or (_question(one) and _question(one) == _question(other)):
        return one.outcome != other.outcome
    first, second = _equated(one), _equated(other)
    if not first or not second or not is_same_variable(first[0], second[0]):
        return False
    (_, mine, is_mine), (_, theirs, is_theirs) = first, second
    return is_mine != is_theirs if mine == theirs else is_mine and is_theirs


def _equated(step: Step) -> tuple[cst.BaseExpression, object, bool] | None:
    """For `a == b` and its kin: `a`, the spelling of `b`, and whether they turned out equal."""
    test = step.test
    if not isinstance(test, cst.Comparison) or len(test.comparisons) > 1:
        return None
    operator, compared = test.comparisons[0].operator, test.comparisons[0].comparator
    if not isinstance(operator, cst.Equal | cst.Is | cst.NotEqual | cst.IsNot):
        return None
    return test.left, structure(compared), isinstance(operator, cst.Equal | cst.Is) == step.outcome


@remembered
def _contradicting(step: Step) -> list[Step]:
    """The other outcome of each other test that asks the same of the same values."""
    alike = _steps_by_subject(step.scope).get(_subject(step), ())
    others = (each for each in alike if each.outcome != step.outcome and each.test is not step.test)
    return [each for each in others if _question(each) and _question(each) == _question(step)]


@remembered
def _steps_by_subject(scope: Scope) -> dict[str, list[Step]]:
    found: dict[str, list[Step]] = {}
    for step in scope.flow.steps:
        if step.test:
            found.setdefault(_subject(step), []).append(step)
    return found


def _subject(step: Step) -> str:
    return last_word(getattr(step.test, "left", step.test))


@remembered
def _question(step: Step) -> object:
    """Nothing for a test that calls a function, which may answer differently each time."""
    if not isinstance(step.test, cst.Name | cst.Attribute | cst.Comparison):
        return None
    nodes = list(walk(step.test))
    if any(isinstance(node, cst.Call) for node in nodes):
        return None
    read = tuple(bindings_of(node) for node in nodes if isinstance(node, cst.Name))
    return structure(step.test), read
