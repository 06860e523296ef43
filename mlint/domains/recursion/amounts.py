"""The numbers that an expression can be, counting defaults and the arguments of callers."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.recursion.graph import recursive_calls
from mlint.semantic.definitions import function_of, owner_of
from mlint.semantic.flow import Binding
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scope_of, scopes_with
from mlint.syntax import cst
from mlint.syntax.outline import Outline
from mlint.syntax.trees import dotted
from mlint.values.calls import argument, default_of, passed, referenced_function
from mlint.values.classes import attribute_stores
from mlint.values.constants import arithmetic, number
from mlint.values.names import Origin, called, origins, self_attribute

DEFAULT_LIMIT = 1000
_NONE: frozenset[float] = frozenset()
_MAX_AMOUNTS = 8


@query(start=_NONE)
def amounts(node: cst.BaseExpression) -> frozenset[float]:
    if (value := number(node)) is not None:
        return frozenset({value})
    found = {amount for origin in origins(node) for amount in _origin_amounts(origin)}
    return frozenset(sorted(found)[-_MAX_AMOUNTS:])


@query(start=_NONE)
def parameter_amounts(parameter: Binding) -> frozenset[float]:
    """What the file's callers pass from outside the recursion; the default unless they all do."""
    scope = parameter.step.scope
    given = [passed(call, scope).get(parameter) for call in _calls_to(scope)]
    values = [value or default_of(parameter) for value in given or [None]]
    # A counter may enter the cycle at another function, which hands it on.
    for call in recursive_calls(scope):
        for back in recursive_calls(call.target) if call.target is not scope else ():
            values.append(back.arguments.get(parameter) if not given else None)
    return _NONE.union(*(amounts(value) for value in values if value))


@query(start=DEFAULT_LIMIT)
def recursion_limit(outline: Outline) -> float:
    """The limit that the file sets. Infinite if it sets one that is not known."""
    limits: list[float] = []
    for scope in scopes_with(outline, "setrecursionlimit"):
        for call in scope.calls:
            if called(call) == "sys.setrecursionlimit" and (limit := argument(call, 0)):
                limits += amounts(limit) or [float("inf")]
    return max(limits, default=DEFAULT_LIMIT)


def _origin_amounts(origin: Origin) -> Iterator[float]:
    if isinstance(origin, Binding) and origin.kind == "parameter":
        yield from parameter_amounts(origin)
    elif isinstance(origin, cst.Call) and called(origin) == "sys.getrecursionlimit":
        yield min(recursion_limit(scope_of(origin).outline), 1e9)
    elif isinstance(origin, cst.BinaryOperation):
        for left in amounts(origin.left):
            results = (arithmetic(origin.operator, left, right) for right in amounts(origin.right))
            yield from (result for result in results if isinstance(result, int | float))
    elif isinstance(origin, cst.Attribute) and (name := self_attribute(origin)):
        cls = owner_of(scope_of(origin))
        for store in attribute_stores(cls, name) if cls else ():
            yield from amounts(store.value)
    elif isinstance(origin, cst.BaseExpression) and (value := number(origin)) is not None:
        yield value


@query(start=())
def _calls_to(scope: Scope) -> tuple[cst.Call, ...]:
    function = function_of(scope)
    if not function:
        return ()
    name = function.owner.name if function.owner and scope.name == "__init__" else scope.name
    return tuple(
        call
        for caller in scopes_with(scope.outline, name)
        if not any(inner.target is scope for inner in recursive_calls(caller))
        for call in caller.calls
        if (dotted(call.func) or "").rpartition(".")[2] == name
        and referenced_function(call.func) is function
    )
