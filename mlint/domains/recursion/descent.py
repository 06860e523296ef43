"""How the arguments of a recursive call derive from the caller's own parameters."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum

from mlint.domains.recursion.graph import RecursiveCall, recursive_calls
from mlint.semantic.bindings import bindings_of, uses_of
from mlint.semantic.flow import Binding, parent
from mlint.semantic.memo import query
from mlint.syntax import cst
from mlint.syntax.targets import Path
from mlint.syntax.trees import walk
from mlint.values.calls import callee, method_name, passed, receiver
from mlint.values.names import alternatives, called


class Descent(IntEnum):
    NONE = 0  # the value itself, a copy or a view
    ELEMENT = 1
    ATTRIBUTES = 2  # its `__dict__`, or any value in it
    PART = 3  # a chosen attribute, a slice, the result of a method


Routes = frozenset[tuple[Binding, Descent]]

VIEWS = frozenset(
    [
        "list",
        "tuple",
        "set",
        "frozenset",
        "dict",
        "sorted",
        "reversed",
        "iter",
        "enumerate",
        "zip",
        "itertools.zip_longest",
        "itertools.chain",
        "copy.copy",
        "copy.deepcopy",
    ]
)
_VIEW_METHODS = ("items", "values", "keys", "copy")
_ZIPS = ("zip", "itertools.zip_longest")
_NONE: Routes = frozenset()


def descents(call: RecursiveCall, how: Descent) -> dict[Binding, cst.BaseExpression]:
    """The caller's parameters that `call` descends in this way, each with the argument."""
    return {
        source: value
        for parameter, value in reversed(call.arguments.items())
        for source, route in sorted(passed_routes(call, parameter), key=lambda r: r[0].variable)
        if route is how and source.step.scope is call.caller
    }


def descends(call: RecursiveCall) -> bool:
    """Whether `call` passes on any part of any parameter."""
    return any(descents(call, how) for how in Descent if how is not Descent.NONE)


def passed_routes(call: RecursiveCall, parameter: Binding) -> Routes:
    found = routes(call.arguments[parameter])
    return _deeper(found, Descent.ELEMENT) if parameter in call.mapped else found


@query(start=_NONE)
def routes(node: cst.BaseExpression) -> Routes:
    if isinstance(node, cst.Name):
        return _union(map(_binding_routes, bindings_of(node)))
    if isinstance(node, cst.Attribute):
        is_all = node.attr.value in ("__dict__", "__slots__")
        return _deeper(routes(node.value), Descent.ATTRIBUTES if is_all else Descent.PART)
    if isinstance(node, cst.Subscript):
        index = node.slice[0].slice
        if isinstance(index, cst.Slice):
            is_whole = not index.lower and not index.upper
            return _deeper(routes(node.value), Descent.NONE if is_whole else Descent.PART)
        return _deeper(routes(node.value), Descent.ELEMENT)
    if isinstance(node, cst.Tuple | cst.List | cst.Set):
        return _union(routes(element.value) for element in node.elements)
    if isinstance(node, cst.BaseSimpleComp | cst.DictComp):
        return routes(node.value if isinstance(node, cst.DictComp) else node.elt)
    if parts := alternatives(node):
        return _union(map(routes, parts))
    if isinstance(node, cst.BinaryOperation):
        joined = routes(node.left) | routes(node.right)
        return frozenset(route for route in joined if route[1] is Descent.ATTRIBUTES)
    return _call_routes(node) if isinstance(node, cst.Call) else _NONE


@query(start=_NONE)
def _binding_routes(binding: Binding) -> Routes:
    if binding.kind == "parameter":
        return frozenset({(binding, Descent.NONE)})
    if not binding.value or binding.kind == "context":
        return _NONE
    if binding.kind == "element":
        return _deeper(_column(binding.value, binding.path), Descent.ELEMENT)
    if binding.path:
        is_rest = binding.path[-1] is None
        return _deeper(routes(binding.value), Descent.NONE if is_rest else Descent.ELEMENT)
    added = []
    for use in uses_of(binding) if isinstance(binding.value, cst.List) else ():
        call = parent(parent(use) or use)
        if isinstance(call, cst.Call) and method_name(call) in ("append", "extend"):
            added += [given.value for given in call.args if receiver(call) is use]
    return _union(map(routes, [binding.value, *added]))


def _column(iterable: cst.BaseExpression, path: Path) -> Routes:
    """The routes of that part of `zip(...)` or `enumerate(...)` which `path` unpacks."""
    for index in path:
        if not isinstance(iterable, cst.Call) or index is None:
            break
        given = iterable.args
        if called(iterable) == "enumerate" and given:
            if index == 0:
                return _NONE
            iterable = given[0].value
        elif called(iterable) in _ZIPS and index < len(given) and not any(a.star for a in given):
            iterable = given[index].value
    return routes(iterable)


def _call_routes(call: cst.Call) -> Routes:
    name, given = called(call), [each.value for each in call.args if not each.keyword]
    if name in VIEWS:
        return _union(map(routes, given))
    if name == "next" and given:
        return _deeper(routes(given[0]), Descent.ELEMENT)
    if name in ("vars", "dir") and given:
        return _deeper(routes(given[0]), Descent.ATTRIBUTES)
    if name == "getattr" and len(given) > 1:
        is_any = _names_storage(given[1]) or _is_every_name(given[1])
        return _deeper(routes(given[0]), Descent.ATTRIBUTES if is_any else Descent.PART)
    if name == "type" and given:
        return _deeper(routes(given[0]), Descent.PART)
    holder = receiver(call)
    if holder and method_name(call) in (*_VIEW_METHODS, "get", "pop"):
        is_view = method_name(call) in _VIEW_METHODS
        return _deeper(routes(holder), Descent.NONE if is_view else Descent.ELEMENT)
    if not name and any(map(routes, given)) and (found := _helper_routes(call)):
        return found
    return _deeper(_union(map(routes, [holder, *given] if holder else given)), Descent.PART)


def _helper_routes(call: cst.Call) -> Routes:
    body = callee(call)
    if not body or recursive_calls(body):
        return _NONE
    yielded = [
        each.value.item if isinstance(each.value, cst.From) else each.value
        for each in body.all(cst.Yield)
        if each.value
    ]
    given = passed(call, body)
    return _union(
        _deeper(routes(given[parameter]), how)
        for parameter, how in _union(map(routes, [*body.returned, *yielded]))
        if parameter in given
    )


def _names_storage(node: cst.CSTNode) -> bool:
    if isinstance(node, cst.Attribute):
        return node.attr.value in ("__dict__", "__slots__")
    return isinstance(node, cst.SimpleString) and node.raw_value in ("__dict__", "__slots__")


def _is_every_name(name: cst.BaseExpression) -> bool:
    """Whether `name` runs through all the attribute names of some object."""
    if any(how is Descent.ATTRIBUTES for _, how in routes(name)):
        return True
    lists = (b.value for b in bindings_of(name) if b.value) if isinstance(name, cst.Name) else ()
    return any(_names_storage(node) for each in lists for node in walk(each))


def _deeper(found: Routes, how: Descent) -> Routes:
    return frozenset((source, max(route, how)) for source, route in found)


def _union(sets: Iterable[Routes]) -> Routes:
    return _NONE.union(*sets)
