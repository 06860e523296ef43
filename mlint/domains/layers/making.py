"""Which code is at work when a value is made, and so whether the value is new there."""

from __future__ import annotations

from mlint.semantic.bindings import binding_at, uses_of
from mlint.semantic.flow import is_inside
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.values.identity import place_of
from mlint.values.model import Context, Instance, Part, Value, invocations_of
from mlint.values.moves import Use
from mlint.values.uses import uses


def places_of(value: Value) -> list[cst.CSTNode]:
    """The code that makes it, and then each call that is waiting for that."""
    node = place_of(value)
    return [node, *(each.call for each in invocations_of(_context(value)))] if node else []


def is_made_by(value: Value, node: cst.CSTNode) -> bool:
    return any(is_inside(place, node) for place in places_of(value))


def is_made_in(value: Value, scope: Scope) -> bool:
    return any(scope_of(place) is scope for place in places_of(value))


def uses_since_made(value: Value) -> list[Use]:
    node, context = place_of(value), _context(value)
    binding = binding_at(node) if isinstance(node, cst.Name | cst.Param) else None
    found = [use for name in (uses_of(binding) if binding else ()) for use in uses(name, context)]
    if isinstance(value, Part):
        whole = uses_since_made(value.whole)
        return found + [use._replace(keys=(*use.keys, value.key)) for use in whole]
    return found if binding or not isinstance(node, cst.BaseExpression) else [*uses(node, context)]


def _context(value: Value) -> Context:
    """A copy has the context of its original, which says nothing of the copying."""
    if isinstance(value, Instance) and value.invocation and value.invocation.call is not value.node:
        return None
    return getattr(value, "context", None)
