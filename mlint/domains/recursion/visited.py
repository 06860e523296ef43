"""Whether a recursion remembers where it has been, in a way that works."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.recursion.graph import RecursiveCall, stopping_tests, way_round
from mlint.semantic.bindings import bindings_of, uses_of
from mlint.semantic.definitions import function_of
from mlint.semantic.flow import Binding, ancestors, can_follow
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Function
from mlint.syntax.sites import Mutates
from mlint.syntax.trees import dotted, walk
from mlint.values.calls import argument, default_of, method_name, receiver, referenced_function
from mlint.values.constants import string
from mlint.values.model import SHALLOW
from mlint.values.names import called, origins
from mlint.values.uses import derived_uses

_FILLING = ("add", "append", "update", "extend", "insert", "setdefault", "push")


@query()
def is_guarded(call: RecursiveCall) -> bool:
    """Whether a set is checked, filled before the descent and kept all the way round."""
    cycle = way_round(call)
    for place, member in enumerate(cycle):
        turned = cycle[place:] + cycle[:place]
        for record in checked_records(member):
            if any(_is_filled(record, each) for each in cycle) and _is_kept(record, turned):
                return True
    return any(_marks_objects(member) or _delegates(member) for member in cycle)


def checked_records(call: RecursiveCall) -> Iterator[cst.BaseExpression]:
    """The containers in which the caller looks something up before it makes `call`."""
    for test in stopping_tests(call):
        for node in _with_definitions(test):
            if isinstance(node, cst.ComparisonTarget):
                if isinstance(node.operator, cst.In | cst.NotIn) and dotted(node.comparator):
                    yield node.comparator
            elif isinstance(node, cst.CompFor) and dotted(node.iter):
                yield node.iter
            elif isinstance(node, cst.Call) and method_name(node) == "get":
                yield from filter(None, [receiver(node)])
    for lookup in call.caller.all(cst.Subscript):  # try: return memo[id(x)]
        is_tried = any(isinstance(outer, cst.Try) for outer in ancestors(lookup))
        is_returned = lookup in call.caller.returned
        if is_tried and is_returned and dotted(lookup.value):
            yield lookup.value


def is_dropped(record: cst.BaseExpression, call: RecursiveCall) -> bool:
    return not _is_kept(record, way_round(call))


def _with_definitions(test: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """The nodes of `test`, and those of what its variables were assigned."""
    for node in walk(test):
        yield node
        for binding in bindings_of(node) if isinstance(node, cst.Name) else ():
            if binding.kind == "assignment" and binding.value:
                yield from walk(binding.value)


def _is_filled(record: cst.BaseExpression, call: RecursiveCall) -> bool:
    scope, name = call.caller, dotted(record)
    writes: list[cst.CSTNode] = [
        each
        for each in scope.calls
        if method_name(each) in _FILLING and dotted(receiver(each)) == name
    ]
    writes += [s.target for s in scope.stores if dotted(s.target.value) == name]
    writes += [each for each in scope.all(cst.AugAssign) if dotted(each.target) == name]
    if any(can_follow(call.node, write, same_pass=True) for write in writes):
        return True
    # `seen | {id(x)}` and `(*seen, id(x))` fill a copy.
    built = [origin for value in call.arguments.values() for origin in origins(value)]
    return any(
        isinstance(origin, cst.BinaryOperation | cst.Tuple | cst.List | cst.Set | cst.Dict)
        or method_name(origin) == "union"
        for origin in built
        if isinstance(origin, cst.BaseExpression) and name in map(dotted, walk(origin))
    )


def _is_kept(record: cst.BaseExpression, cycle: tuple[RecursiveCall, ...]) -> bool:
    scope = cycle[0].caller
    if not isinstance(record, cst.Name) or not any(
        binding.step.scope is scope for binding in bindings_of(record)
    ):
        return True  # It lives on an object, in a closure or in a global.
    if any(call.has_hidden_arguments for call in cycle):
        return True
    sources = current = _sources(record)
    if any(isinstance(default_of(p), cst.List | cst.Dict | cst.Call) for p in sources):
        return True  # A mutable default is shared by every call.
    if any(isinstance(origin, cst.Attribute) for origin in origins(record)):
        return True
    for call in cycle:
        current = frozenset(p for p, value in call.arguments.items() if _sources(value) & current)
    return bool(current & sources)


def _sources(node: cst.BaseExpression) -> frozenset[Binding]:
    """The parameters that `node` is computed from."""
    return frozenset(
        parameter
        for parameter in scope_of(node).parameters
        for read in uses_of(parameter)
        if any(use.value.node is node and not use.keys for use in derived_uses(read, SHALLOW))
    )


def _marks_objects(call: RecursiveCall) -> bool:
    """Whether it sets an attribute before the descent, and turns back where that one is set."""
    marks: dict[str | None, cst.CSTNode] = {
        store.target.attr.value: store.target
        for store in call.caller.stores
        if isinstance(store.target, cst.Attribute)
    }
    marks |= {string(argument(c, 1)): c for c in call.caller.calls if called(c) == "setattr"}
    for test in stopping_tests(call) if marks else ():
        for node in walk(test):
            name = node.attr.value if isinstance(node, cst.Attribute) else None
            if isinstance(node, cst.Call) and called(node) in ("getattr", "hasattr"):
                name = string(argument(node, 1))
            if name and name in marks and can_follow(call.node, marks[name], same_pass=True):
                return True
    return False


def _delegates(call: RecursiveCall) -> bool:
    """Whether a helper or a decorator does the remembering."""
    scope = call.caller
    function = function_of(scope)
    if function and function.is_decorated("recursive_repr"):
        return True
    users = [*stopping_tests(call), *(item.item for item in scope.all(cst.WithItem))]
    references = [node.func for node in users if isinstance(node, cst.Call)] + _decorators(scope)
    helpers = filter(None, map(referenced_function, references))
    return any(each is not function and _checks_and_fills(each) for each in helpers)


def _checks_and_fills(helper: Function) -> bool:
    body = body_of(helper) if "id" in helper.digest.called else None
    scopes = list(body.with_inner()) if body else []
    compared = (each for scope in scopes for each in scope.all(cst.Comparison))
    checks = any(isinstance(each.comparisons[0].operator, cst.In | cst.NotIn) for each in compared)
    return checks and Mutates(_FILLING).is_in(helper.digest)


def _decorators(scope: Scope) -> list[cst.BaseExpression]:
    applied = [each.decorator for each in scope.all(cst.Decorator)]
    return [each.func if isinstance(each, cst.Call) else each for each in applied]
