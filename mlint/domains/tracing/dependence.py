"""Which reads an expression is computed from, and which writes change what a spelling reads."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mlint.facts.jax_api import FIXED_ATTRIBUTES
from mlint.facts.names import table
from mlint.semantic.bindings import bindings_of, is_target
from mlint.semantic.flow import Step, dominators, parent, step_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.syntax.trees import children, last_word, structure, walk
from mlint.values.evidence import tests_passed

_MEASURES = ("len", "isinstance", "type", "hasattr", "zeros_like", "ones_like", "shape")
_CONVERSIONS = table(
    """cast astype asarray array convert_to_tensor constant float int list tuple reshape device_put
    Variable assign assign_add assign_sub jit function isinstance"""
)


class Reassignment(NamedTuple):
    """A variable, an attribute or an item gets another value."""

    target: cst.BaseExpression
    value: cst.BaseExpression | None  # None for a loop variable

    @property
    def is_update(self) -> bool:
        """Whether the new value is computed from one that was there before its function ran."""
        reads = ingredients(self.value) if self.value else ()
        is_augmented = isinstance(parent(self.target), cst.AugAssign)
        if not is_augmented and not any(is_spelled_alike(read, self.target) for read in reads):
            return False
        earlier = set(dominators(self.target)) - {step_of(self.target)}
        return not any(
            step_of(other.target) in earlier and not other.is_update for other in self.siblings
        )

    @property
    def siblings(self) -> list[Reassignment]:
        """The other writes of its scope to the same place."""
        others = (each for each in writes_in(scope_of(self.target)) if each != self)
        return [each for each in others if is_spelled_alike(each.target, self.target)]

    @property
    def only_converts(self) -> bool:
        """As `x = asarray(x)` does, or `v = v.assign_add(1)`: to do it again changes nothing."""
        call = self.value
        if not isinstance(call, cst.Call) or isinstance(parent(self.target), cst.AugAssign):
            return False
        if call.args and isinstance(mapped := call.args[0].value, cst.Lambda):
            computed = (
                n for n in walk(mapped.body) if isinstance(n, cst.Call | cst.BinaryOperation)
            )
            return all(last_word(getattr(n, "func", n)) in _CONVERSIONS for n in computed)
        return last_word(call.func) in _CONVERSIONS

    @property
    def is_lazy(self) -> bool:
        """As under `if self.x is None:` or `if not self.built:`, or in `x = x or make()`."""
        value = self.value
        if isinstance(value, cst.IfExp) and any(last_word(n) == "None" for n in walk(value.test)):
            return True
        if isinstance(value, cst.BooleanOperation) and is_spelled_alike(value.left, self.target):
            return True
        return any(map(is_first_time, tests_passed(self.target)))


@query(start=())
def writes_in(scope: Scope) -> tuple[Reassignment, ...]:
    found = [Reassignment(store.target, store.value) for store in scope.stores]
    found += (Reassignment(each.target, each.value) for each in scope.all(cst.AugAssign))
    found += (
        Reassignment(each.target, each.value if each.kind == "assignment" else None)
        for each in scope.bound.values()
        if each.kind in ("assignment", "element") and isinstance(each.target, cst.Name)
    )
    return tuple(found)


def is_first_time(step: Step) -> bool:
    """Its test found that something is not there yet, which the code that it guards then sets."""
    test = step.test
    if isinstance(test, cst.Call):
        return last_word(test.func) == "hasattr" and not step.outcome
    if isinstance(test, cst.Comparison):
        compared = test.comparisons[0]
        is_equal = isinstance(compared.operator, cst.Is | cst.Equal) == step.outcome
        if last_word(compared.comparator) != "None" or not is_equal:
            return False
        test = test.left
    if not isinstance(test, cst.Name | cst.Attribute):
        return False
    return any(
        is_spelled_alike(write.target, test) and step in tests_passed(write.target)
        for write in writes_in(step.scope)
    )


def is_spelled_alike(one: cst.CSTNode, other: cst.CSTNode) -> bool:
    is_near = type(one) is type(other) and last_word(one) == last_word(other)
    return is_near and structure(one) == structure(other)


def holders_of(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    """`a.b[0]`, `a.b` and `a`, for the first of these."""
    found = [node]
    while isinstance(node, cst.Attribute | cst.Subscript):
        found.append(node := node.value)
    return found


@query(start=())
def ingredients(node: cst.BaseExpression) -> tuple[cst.BaseExpression, ...]:
    """The names, attributes and items that it is computed from, through its function's variables.

    A shape or a length is no value, so what is only measured does not count.
    """
    found: list[cst.BaseExpression] = []
    pending, scope = [node], scope_of(node)
    for expression in pending:
        for read in _reads(expression):
            found.append(read)
            for binding in bindings_of(read) if isinstance(read, cst.Name) else ():
                if binding.value and binding.step.scope is scope and binding.value not in pending:
                    pending.append(binding.value)
    return tuple(found)


def _reads(node: cst.CSTNode) -> Iterator[cst.BaseExpression]:
    pending = [node]
    for node in pending:
        if not _measures(node):
            pending += children(node)
            if isinstance(node, cst.Name | cst.Attribute | cst.Subscript) and not is_target(node):
                yield node


def is_only_sized(read: cst.CSTNode) -> bool:
    outer = parent(read)
    return _measures(parent(outer) if isinstance(outer, cst.Arg) else outer)


def _measures(node: cst.CSTNode | None) -> bool:
    if isinstance(node, cst.Call):
        return last_word(node.func) in _MEASURES
    return isinstance(node, cst.Attribute) and node.attr.value in FIXED_ATTRIBUTES


def names_in(node: cst.CSTNode) -> list[cst.Name]:
    """The variables that are read there."""
    return [each for each in walk(node) if isinstance(each, cst.Name) and not is_target(each)]
