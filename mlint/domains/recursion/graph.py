"""Finds the calls that can lead back to the function that makes them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mlint.base.cycles import cycles
from mlint.domains.simulation.type_tests import types_in
from mlint.semantic.bindings import bindings_of
from mlint.semantic.call_cycles import OPENS_OBJECTS, cycle_mates, dispatcher_of
from mlint.semantic.definitions import function_of, receiver_class
from mlint.semantic.flow import Binding, ancestors, step_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of
from mlint.syntax import cst
from mlint.syntax.outline import Function
from mlint.syntax.trees import dotted
from mlint.values.calls import (
    Arguments,
    argument,
    has_unpacking,
    match_arguments,
    method_name,
    receiver,
    referenced_function,
)
from mlint.values.identity import place_of
from mlint.values.inference import infer
from mlint.values.model import SHALLOW, Part, Partial, Routine
from mlint.values.names import called, origins

_MAX_SEARCHED = 200  # functions looked at in search of the way back

# What names the function that a call runs, and the arguments that it gets.
_Application = tuple["cst.BaseExpression", "Sequence[cst.Arg]"]


@dataclass(frozen=True, eq=False)
class RecursiveCall:
    node: cst.Call
    caller: Scope
    target: Scope
    arguments: Arguments
    mapped: frozenset[Binding]  # These get the elements of their argument, as under `map`.
    # Under singledispatch: each handler with its types. The default one has none.
    handlers: tuple[tuple[Scope, frozenset[str]], ...] = ()
    is_on_value: bool = False  # It recurses only if that value is of the caller's class.

    @property
    def has_hidden_arguments(self) -> bool:
        return has_unpacking(self.node)

    @property
    def frames(self) -> int:
        """How many interpreter frames it takes to get from the caller into the target."""
        return 1 + sum(isinstance(n, cst.GeneratorExp | cst.Lambda) for n in ancestors(self.node))


def recursive_calls(scope: Scope) -> tuple[RecursiveCall, ...]:
    function = scope.outermost.outlined
    group = cycle_mates(function) if function else ()
    return _graph(group[0]).get(scope, ()) if group else ()


@query(start=())
def way_round(call: RecursiveCall) -> tuple[RecursiveCall, ...]:
    """A shortest cycle that starts with `call`; nothing if it is too long to look for."""
    ways: dict[Scope, tuple[RecursiveCall, ...]] = {call.target: (call,)}
    queue = [call.target]
    for scope in queue:
        if scope is call.caller:
            return ways[scope]
        for following in recursive_calls(scope) if len(queue) < _MAX_SEARCHED else ():
            if following.target not in ways:
                ways[following.target] = (*ways[scope], following)
                queue.append(following.target)
    return ()


@query(start=())
def stopping_tests(call: RecursiveCall) -> tuple[cst.CSTNode, ...]:
    """The tests before `call` of which one outcome means that it is not made."""
    leading = {step_of(call.node)}
    pending = list(leading)
    while pending:
        step = pending.pop()
        fresh = [s for s in step.before if s.index < step.index and s not in leading]
        leading.update(fresh)
        pending += fresh
    ordered = sorted(leading, key=lambda step: step.index)
    return tuple(s.test for step in ordered for s in step.after if s.test and s not in leading)


@query()
def _graph(first: Function) -> dict[Scope, tuple[RecursiveCall, ...]]:
    bodies = filter(None, map(body_of, cycle_mates(first)))
    scopes = [scope for body in bodies for scope in body.with_inner()]
    functions = {function: scope for scope in scopes if (function := function_of(scope))}
    names = {scope.name for scope in scopes} | set(map(dispatcher_of, functions))
    calls = {scope: list(_calls(scope, names, functions)) for scope in scopes}
    graph = {}
    for cycle in cycles(scopes, lambda scope: [call.target for call in calls[scope]]):
        members = set(cycle)
        for scope in cycle:
            graph[scope] = tuple(call for call in calls[scope] if call.target in members)
    return graph


def _calls(
    scope: Scope, names: set[str], functions: dict[Function, Scope]
) -> Iterator[RecursiveCall]:
    for node in scope.calls:
        reference: cst.BaseExpression = node.func
        given, is_map = node.args, _is_map(node)
        if is_map:
            reference, given = node.args[0].value, node.args[1:]
        iterables = [each.value for each in given] if is_map else []
        reference, given = _application(reference, given)
        function = referenced_function(reference) if _may_name(reference, names) else None
        if not function:
            yield from filter(None, [_on_attribute(node, scope)])
            continue
        handlers = _handlers(function, tuple(functions) if function.node else ())
        direct = [functions[function]] if function in functions else []
        for target in [handler for handler, _ in handlers] or direct:
            if function_of(target) in functions:
                arguments = match_arguments(reference, given, target)
                mapped = frozenset(p for p, value in arguments.items() if value in iterables)
                yield RecursiveCall(node, scope, target, arguments, mapped, handlers)


def _is_map(call: cst.Call) -> bool:
    is_named = isinstance(call.func, cst.Name) and call.func.value == "map"
    return len(call.args) > 1 and (is_named or method_name(call) in ("map", "imap"))


def _may_name(reference: cst.BaseExpression, names: set[str]) -> bool:
    """Spares reading the files that every other call would lead to."""
    if isinstance(reference, cst.Attribute):
        return reference.attr.value in names
    return isinstance(reference, cst.Name) and bool(
        reference.value in names or bindings_of(reference)
    )


def _application(reference: cst.BaseExpression, given: Sequence[cst.Arg]) -> _Application:
    """What a `partial`, or a lambda that was given a name, calls in the end."""
    is_local = isinstance(reference, cst.Name) and bindings_of(reference)
    is_wrapper = any(
        isinstance(each, cst.Lambda) or called(each) == "functools.partial"
        for each in (origins(reference) if is_local else (reference,))
    )
    for value in infer(reference) if is_wrapper else ():
        if isinstance(value, Partial):
            function, *fixed = value.invocation.call.args
            return function.value, (*fixed, *given)
        code = value.code if isinstance(value, Routine) else None
        if is_local and isinstance(code, cst.Lambda) and isinstance(code.body, cst.Call):
            actual = dict(zip((p.name.value for p in code.params.params), given, strict=False))
            return code.body.func, [
                cst.Arg(
                    actual.get(dotted(each.value) or "", each).value, each.keyword, star=each.star
                )
                for each in code.body.args
            ]
    return reference, given


def _on_attribute(node: cst.Call, scope: Scope) -> RecursiveCall | None:
    """In a method that goes through all its attributes, a call of its namesake on some value."""
    function, holder = function_of(scope), receiver(node)
    if not function or not holder or method_name(node) != scope.name or scope.name[:2] == "__":
        return None
    own = next(filter(receiver_class, scope.parameters[:1]), None)
    is_value = all(
        isinstance(each, Part) or called(place_of(each)) == "getattr"
        for each in infer(holder, SHALLOW)
    )
    if not own or not is_value or not OPENS_OBJECTS.is_in(function.digest):
        return None
    arguments = {own: holder, **match_arguments(node.func, node.args, scope)}
    return RecursiveCall(node, scope, scope, arguments, frozenset(), is_on_value=True)


@query(start=())
def _handlers(
    function: Function, inner_functions: tuple[Function, ...]
) -> tuple[tuple[Scope, frozenset[str]], ...]:
    if not function.is_decorated("singledispatch", "singledispatchmethod"):
        return ()
    handlers = []
    for other in inner_functions or function.outline.functions:
        is_handler = dispatcher_of(other) == function.name
        if (is_handler or other is function) and (body := body_of(other)):
            handlers.append((body, _dispatch_types(body) if is_handler else frozenset()))
    return tuple(handlers)


def _dispatch_types(handler: Scope) -> frozenset[str]:
    assert isinstance(handler.node, cst.FunctionDef)
    decorators = [each.decorator for each in handler.node.decorators]
    named = [argument(each, 0) for each in decorators if isinstance(each, cst.Call)]
    parameters = handler.node.params.params
    annotated = [each.annotation.annotation for each in parameters if each.annotation][:1]
    return frozenset().union(*(types_in(each) for each in named or annotated if each))
