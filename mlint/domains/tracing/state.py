"""The variables and attributes that outlive a trace."""

from __future__ import annotations

from mlint.domains.tracing.dependence import holders_of
from mlint.domains.tracing.runs import TracedRun, is_captured
from mlint.semantic.bindings import is_target, variable_of
from mlint.semantic.scopes import Scope, scope_of, scopes_with
from mlint.syntax import cst
from mlint.syntax.outline import Function
from mlint.syntax.trees import last_word
from mlint.values.inference import infer
from mlint.values.model import Container


def home_of(name: cst.Name) -> Scope | None:
    """The function whose variable it is, as it is read or assigned here. None for a global."""
    scope: Scope | None = scope_of(name)
    while scope and scope.is_function:
        declared = scope.flow.outer_names.get(name.value)
        if declared == "global":
            return None
        if not declared and name.value in scope.flow.bindings:
            return scope
        scope = scope.parent
    return None


def is_shadowed(name: cst.Name) -> bool:
    """It belongs to a lambda, a comprehension or a class body."""
    return variable_of(name) != name.value


def is_captured_variable(name: cst.Name, run: TracedRun) -> bool:
    home = home_of(name)
    is_inner = any(e.scope is home and isinstance(e.frame.code, Function) for e in run.family)
    return not is_inner and not is_shadowed(name)


def is_captured_target(target: cst.BaseExpression, run: TracedRun) -> bool:
    """Whether assigning to it changes plain Python state outside the trace."""
    if isinstance(target, cst.Name):
        return target.value in run.scope.flow.outer_names and is_captured_variable(target, run)
    if not isinstance(target, cst.Attribute | cst.Subscript) or not is_captured(target, run):
        return False
    if isinstance(target, cst.Subscript):
        return any(isinstance(each, Container) for each in infer(target.value, run.frame))
    return target.attr.value != "value"  # of a Flax variable


def reads_of(place: cst.BaseExpression) -> list[cst.BaseExpression]:
    """Where its file reads that variable, or an attribute of that name. An item is its holder."""
    place = next(each for each in holders_of(place) if not isinstance(each, cst.Subscript))
    word, found = last_word(place), list[cst.BaseExpression]()
    for scope in scopes_with(scope_of(place).outline, word):
        if isinstance(place, cst.Name):
            names = (each for each in scope.all(cst.Name) if each.value == word)
            found += (each for each in names if home_of(each) is home_of(place))
        else:
            found += scope.attributes.get(word, ())
    return [each for each in found if not is_target(each)]
