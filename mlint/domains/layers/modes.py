"""Whether code in a Module takes account of `train()` and `eval()`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlint.facts.layers import TRAINING_ONLY_METHODS
from mlint.semantic.bindings import bindings_of
from mlint.semantic.definitions import owner_of
from mlint.semantic.flow import Binding
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Function
from mlint.syntax.sites import Uses
from mlint.syntax.trees import children, last_word
from mlint.values.calls import referenced_function
from mlint.values.classes import attribute_stores, method, methods_with
from mlint.values.evidence import tests_passed
from mlint.values.names import self_attribute

# `self.training`, and a project's own version of it: `self.is_train`, `phase == "train"`.
_MODE = re.compile(r"(^|[_'\"])(train(ing)?|eval|inference|is_grad_enabled)($|[_'\"])")
# A method that only the training loop calls, unless its class is seen to.
_LOSS = re.compile(r"(^|_)loss(es)?($|_)")


@query(start=False)
def depends_on_mode(node: cst.CSTNode) -> bool:
    """Whether the value is computed from the mode, or chosen under a test of it."""
    if isinstance(node, cst.SimpleString):
        return bool(_MODE.search(node.value))
    if isinstance(node, cst.Name):
        return any(map(_binding_depends, bindings_of(node)))
    if isinstance(node, cst.Attribute) and (_MODE.search(node.attr.value) or _own_depends(node)):
        return True
    if isinstance(node, cst.Call) and _reads_mode(referenced_function(node.func)):
        return True
    return any(map(depends_on_mode, children(node)))


def is_under_mode_test(node: cst.CSTNode) -> bool:
    """Whether a test of the mode decides if `node` runs, here or wherever its method is called."""
    return _is_tested(node) or _is_called_under_test(scope_of(node))


def returns_only_a_loss(scope: Scope) -> bool:
    """By the name of each variable that it returns, or of each function whose result it does."""
    named = (each.func if isinstance(each, cst.Call) else each for each in scope.returned)
    return bool(scope.returned) and all(_LOSS.search(last_word(each)) for each in named)


@query(start=False)
def is_callers_choice(node: cst.CSTNode | None) -> bool:
    """Whether `node` is an argument, or is unpacked from one, in a method other than `__init__`."""
    return any(
        binding.step.scope.name != "__init__"
        if binding.kind == "parameter"
        else is_callers_choice(binding.value)
        for binding in (bindings_of(node) if isinstance(node, cst.Name) else ())
    )


def _is_tested(node: cst.CSTNode) -> bool:
    tests = (step.test for step in tests_passed(node) if step.test)
    return any(is_callers_choice(test) or depends_on_mode(test) for test in tests)


@query(start=False)
def _is_called_under_test(scope: Scope) -> bool:
    if scope.name in TRAINING_ONLY_METHODS:
        return True
    uses = list(_references(scope)) if scope.name != "forward" else []
    return all(map(is_under_mode_test, uses)) if uses else bool(_LOSS.search(scope.name))


def _references(scope: Scope) -> Iterator[cst.CSTNode]:
    if scope.parent:
        yield from (name for name in scope.parent.all(cst.Name) if name.value == scope.name)
    elif cls := owner_of(scope):
        for caller in methods_with(cls, Uses(scope.name)):
            yield from (n for n in caller.all(cst.Attribute) if self_attribute(n) == scope.name)


def _binding_depends(binding: Binding) -> bool:
    return bool(binding.value and (depends_on_mode(binding.value) or _is_tested(binding.target)))


def _own_depends(node: cst.Attribute) -> bool:
    """A property that reads the mode, or an attribute that is set as the mode changes."""
    name, cls = self_attribute(node), owner_of(scope_of(node))
    if not name or not cls:
        return False
    if _reads_mode(method(cls, name)):
        return True
    later = [s for s in attribute_stores(cls, name) if scope_of(s.target).name != "__init__"]
    return any(
        _MODE.search(scope_of(store.target).name)
        or depends_on_mode(store.value)
        or _is_tested(store.target)
        for store in later
    )


def _reads_mode(function: Function | None) -> bool:
    body = body_of(function) if function and any(map(_MODE.search, function.digest.names)) else None
    return bool(body and any(map(_MODE.search, body.attributes)))
