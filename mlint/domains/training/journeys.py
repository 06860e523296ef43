"""Where a value goes from here: through variables, plain containers and loops over them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from mlint.facts import torch_api
from mlint.facts.names import table
from mlint.semantic.bindings import bindings_of, is_target, uses_of
from mlint.semantic.flow import Binding, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.syntax.targets import unpacked
from mlint.values.calls import method_name, receiver
from mlint.values.names import called

PLAIN_CONTAINERS = table(
    "list tuple dict collections.OrderedDict collections.defaultdict collections.deque"
)
ADDING_METHODS = table("append extend insert update setdefault")
_REGROUPING = PLAIN_CONTAINERS | table("enumerate iter itertools.chain next reversed sorted zip")
_ONLY_LOOKING = table("hasattr id isinstance len print repr str type")
_KEEPING_METHODS = torch_api.MOVES | table("copy get items pop values")
_MAX_VISITS = 2000


class Stop(NamedTuple):
    """`node` is the call, the attribute that is read, the target of the store, or the `return`."""

    role: Literal["called", "read", "stored", "passed", "returned"]
    node: cst.CSTNode


@query()
def stops(start: cst.BaseExpression) -> tuple[Stop, ...]:
    """What is done with the value of `start`, or with a container that holds it."""
    found: list[Stop] = []
    pending, seen = [start], {start}
    while pending:
        if len(seen) > _MAX_VISITS:
            return (*found, Stop("passed", start))
        for move in _moves(pending.pop()):
            if isinstance(move, Stop):
                found.append(move)
            elif move not in seen:
                seen.add(move)
                pending.append(move)
    return tuple(found)


def _moves(node: cst.BaseExpression) -> Iterator[Stop | cst.BaseExpression]:
    outer = parent(node)
    if isinstance(outer, cst.Element | cst.StarredElement | cst.DictElement):
        outer = parent(outer)
    if isinstance(outer, cst.Call):
        yield Stop("called", outer)
    elif isinstance(outer, cst.Arg):
        yield from _given_to(parent(outer))
    elif isinstance(outer, cst.Attribute):
        call = parent(outer)
        is_kept = isinstance(call, cst.Call) and outer.attr.value in _KEEPING_METHODS
        yield call if isinstance(call, cst.Call) and is_kept else Stop("read", outer)
    elif isinstance(outer, cst.Assign):
        for target in outer.targets:
            yield from _assigned_to(target.target, outer.value)
    elif isinstance(outer, cst.AnnAssign | cst.NamedExpr) and outer.value is node:
        yield from _assigned_to(outer.target, node)
        if isinstance(outer, cst.NamedExpr):
            yield outer
    elif isinstance(outer, cst.AugAssign) or (
        isinstance(outer, cst.For | cst.CompFor) and outer.iter is node
    ):
        yield from _assigned_to(outer.target, node)
    elif isinstance(outer, cst.Return | cst.Yield | cst.Lambda):
        yield Stop("returned", outer)
    elif isinstance(outer, cst.IfExp):
        if outer.test is not node:
            yield outer
    elif isinstance(outer, cst.BaseExpression) and not is_target(outer):
        is_test = isinstance(outer, cst.Comparison | cst.UnaryOperation)
        if not is_test:
            yield outer


def _given_to(call: cst.CSTNode | None) -> Iterator[Stop | cst.BaseExpression]:
    if not isinstance(call, cst.Call) or called(call) in _ONLY_LOOKING:
        return
    if called(call) in _REGROUPING or called(call).endswith("_norm"):
        yield call
    elif method_name(call) in ADDING_METHODS and (container := receiver(call)):
        yield from _put_into(container)
    else:
        yield Stop("passed", call)


def _assigned_to(
    targets: cst.BaseExpression, value: cst.BaseExpression
) -> Iterator[Stop | cst.BaseExpression]:
    has_keys = called(value) == "enumerate" or method_name(value) == "items"
    for target, _, path in unpacked(targets, None):
        if has_keys and path == (0,):
            continue
        if isinstance(target, cst.Name):
            binding = _bindings_by_target(scope_of(target)).get(target)
            if not binding or binding.name in binding.step.scope.flow.outer_names:
                yield Stop("stored", target)
            else:
                yield from uses_of(binding)
        else:
            yield from _put_into(target)


def _put_into(place: cst.BaseExpression) -> Iterator[Stop | cst.BaseExpression]:
    while isinstance(place, cst.Subscript):
        place = place.value
    bindings = bindings_of(place) if isinstance(place, cst.Name) else ()
    if not bindings or any(binding.kind not in ("assignment", "augmented") for binding in bindings):
        yield Stop("stored", place)
        return
    for binding in bindings:
        yield from uses_of(binding)
        value = binding.value if binding.kind == "assignment" else None
        if isinstance(value, cst.Attribute | cst.Name | cst.Subscript):
            yield Stop("stored", value)
        elif isinstance(value, cst.Call) and called(value) not in PLAIN_CONTAINERS:
            yield Stop("passed", value)


@query()
def _bindings_by_target(scope: Scope) -> dict[cst.CSTNode, Binding]:
    return {b.target: b for bindings in scope.flow.bindings.values() for b in bindings}
