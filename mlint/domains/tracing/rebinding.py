"""Whether assigning to a place works, and hands the new value to the code that needs it."""

from __future__ import annotations

from mlint.domains.tracing.state import is_shadowed
from mlint.domains.tracing.traces import traces_in
from mlint.semantic.bindings import global_reads, is_target
from mlint.semantic.definitions import owner_of
from mlint.semantic.flow import step_of, steps_after
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.syntax.trees import walk
from mlint.values.classes import attribute_stores, method, outside_bases
from mlint.values.inference import infer
from mlint.values.model import Container
from mlint.values.names import self_attribute


def can_carry_on(place: cst.BaseExpression, statement: cst.CSTNode) -> bool:
    if isinstance(place, cst.Name):
        return _is_read_again(place)
    scope = scope_of(statement)
    if isinstance(place, cst.Subscript):
        holders = infer(place.value)
        is_plain = not any(isinstance(node, cst.Call) for node in walk(place))
        kinds = (cst.Dict, cst.List, cst.DictComp, cst.ListComp)
        is_open = all(isinstance(v, Container) and isinstance(v.node, kinds) for v in holders)
        return is_plain and is_open and bool(holders)
    # Under a trace, the attribute would keep a tracer.
    cls, name = owner_of(scope), self_attribute(place)
    is_traced = any(traces_in(each) for each in scope.outermost.with_inner())
    if not cls or not name or is_traced or method(cls, name):
        return False
    is_frozen = any(base.startswith(("flax.", "equinox.")) for base in outside_bases(cls))
    return bool(attribute_stores(cls, name)) and not is_frozen


def _is_read_again(name: cst.Name) -> bool:
    """An outer variable would become a local that is not yet set."""
    step, variable = step_of(name), name.value
    scope = step.scope
    if is_shadowed(name) or not (variable in scope.flow.bindings or not scope.is_function):
        return False
    is_global = variable in scope.flow.outer_names or not scope.is_function
    if is_global and global_reads(scope.outline, variable):
        return True
    # A step's binding takes effect before its nodes.
    later = steps_after(step, stop=lambda s: bool(s.binding and s.binding.variable == variable))
    reads = (each for each in scope.all(cst.Name) if each.value == variable and not is_target(each))
    return any(step_of(read) in later and step_of(read) is not step for read in reads)
