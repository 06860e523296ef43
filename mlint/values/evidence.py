"""What type tests and telling uses say about the class of a value."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from mlint.facts.torch_api import OPERATIONS, TELLING_METHODS, TENSOR
from mlint.semantic.bindings import bindings_of
from mlint.semantic.flow import Step, enclosing_tries, step_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.syntax.trees import dotted
from mlint.values.annotations import Types, named_types
from mlint.values.calls import argument, method_name, receiver
from mlint.values.names import called

_MAX_CLUES = 16  # per spelling; keeps a long function linear


def tested_types(node: cst.BaseExpression, through_rebinding: bool = False) -> Types | None:
    """What the latest `isinstance` or `is_tensor` that `node` has passed says of it.

    With `through_rebinding`, it is enough that some path still has the value that was tested.
    """
    for subject, test, classes in reversed(_type_tests(scope_of(node)).get(dotted(node), ())):
        tested, read = (set(bindings_of(root_name(each))) for each in (subject, node))
        is_same = tested == read or (through_rebinding and tested & read)
        if is_same and any(step.test is test and step.outcome for step in tests_passed(node)):
            return named_types(classes) if classes else frozenset({TENSOR})
    return None


def used_types(node: cst.BaseExpression) -> Types | None:
    """What other uses say, such as `x.parameters()`. One under a test of its own says nothing."""
    uses = _telling_uses(scope_of(node)).get(dotted(node), ())
    if not uses:
        return None
    passed = {None, *tests_passed(node)}
    found = frozenset(
        told
        for use, told in uses
        if step_of(use).last_test in passed and is_same_variable(use, node)
    )
    return found or None


def is_same_variable(one: cst.BaseExpression, other: cst.BaseExpression) -> bool:
    """Whether both spell `a.b.c` and read the same `a`."""
    if not dotted(one) or dotted(one) != dotted(other):
        return False
    return bindings_of(root_name(one)) == bindings_of(root_name(other))


def root_name(node: cst.BaseExpression) -> cst.Name:
    """The `a` of `a.b.c`."""
    while isinstance(node, cst.Attribute):
        node = node.value
    assert isinstance(node, cst.Name)
    return node


def tests_passed(node: cst.CSTNode) -> Iterator[Step]:
    """The steps with a test that every path to `node` goes through, latest first."""
    step = step_of(node).last_test
    while step:
        yield step
        step = step.dominator and step.dominator.last_test


_TypeTest: TypeAlias = "tuple[cst.BaseExpression, cst.Call, cst.BaseExpression | None]"


@query()
def _type_tests(scope: Scope) -> dict[str | None, list[_TypeTest]]:
    tests: dict[str | None, list[_TypeTest]] = {}
    for step in scope.flow.steps:
        test = step.test
        if not step.outcome or not isinstance(test, cst.Call):
            continue
        subject = argument(test, 0)
        if subject and dotted(subject) and called(test) in ("isinstance", "torch.is_tensor"):
            tests.setdefault(dotted(subject), []).append((subject, test, argument(test, 1)))
    return {spelling: found[:_MAX_CLUES] for spelling, found in tests.items()}


@query()
def _telling_uses(scope: Scope) -> dict[str | None, list[tuple[cst.BaseExpression, str]]]:
    uses: dict[str | None, list[tuple[cst.BaseExpression, str]]] = {}
    for call in scope.calls:
        subject, told = receiver(call), TELLING_METHODS.get(method_name(call), "")
        package, _, name = called(call).rpartition(".")
        if package == "torch.nn.functional" or (package == "torch" and name in OPERATIONS):
            subject, told = argument(call, 0, "input"), TENSOR
        if told and subject and dotted(subject) and not enclosing_tries(call):
            uses.setdefault(dotted(subject), []).append((subject, told))
    return {spelling: found[:_MAX_CLUES] for spelling, found in uses.items()}
