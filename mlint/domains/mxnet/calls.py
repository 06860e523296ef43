"""Calls in a trace: into the project's functions, and of whatever else is called."""

from __future__ import annotations

import re

from mlint.domains.mxnet import expressions, layers, library, objects, statements, tensors
from mlint.domains.mxnet.operations import SYMBOL_API
from mlint.domains.mxnet.run import Frame, Reach, Run
from mlint.domains.mxnet.values import (
    OPEN,
    Call,
    Closure,
    Instance,
    Kind,
    Layer,
    Method,
    Partial,
    Unknown,
    Value,
)
from mlint.semantic.scopes import body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function

_MAX_CALL_DEPTH = 16
_FILLS = r"\b{}\.(\w+\.)?(add|append|extend)\("


def call(run: Run, callee: Value, given: Call) -> Value:
    while isinstance(callee, Partial):
        given = Call(given.node, [*callee.args, *given.args], callee.keywords | given.keywords)
        callee = callee.function
    if isinstance(callee, Function):
        return _function(run, callee, given)
    if isinstance(callee, Closure):
        return enter(run, callee, given)
    if isinstance(callee, Class):
        return objects.instance_of(callee, given)
    if isinstance(callee, Method):
        return library.method(run, callee.receiver, callee.name, given)
    if isinstance(callee, Unknown) and callee.name:
        return library.function(run, callee.name, given)
    if isinstance(callee, Instance | Layer | Unknown) and given.symbols:
        return layers.apply(run, callee, given)
    return unreadable(run, given)


def unreadable(run: Run, given: Call) -> Value:
    """The result of code that cannot be followed."""
    if given.symbols:
        return tensors.black_box(run, given, Kind.DERIVED)
    api = run.outside(SYMBOL_API)
    tells_mode = any(value is api or getattr(value, "tells_mode", 0) for value in given.values)
    return Unknown(tells_mode=tells_mode)


def enter(run: Run, closure: Closure, given: Call) -> Value:
    node, scope = closure.node, scope_of(closure.node.params)
    is_generator = isinstance(node, cst.FunctionDef) and _yields(node)
    if is_generator or len(run.calls) >= _MAX_CALL_DEPTH or run.calls.count(node) > 1:
        return unreadable(run, given)
    is_home = scope.outline is run.home and not run.child
    stand_in = None if is_home else run.stand_in or given.node
    frame = Frame(run, closure.outer, closure.owner)
    with run.within(calls=(*run.calls, node), stand_in=stand_in):
        _bind(frame, node.params, given)
        if isinstance(node, cst.Lambda):
            return expressions.evaluate(frame, node.body)
        statements.execute(frame, node.body)
    return frame.result


def _function(run: Run, function: Function, given: Call) -> Value:
    if run.is_building and run.options.reach < Reach.FACTORIES and _is_factory(function, given):
        return Unknown()
    body = body_of(function)
    if not body or not isinstance(body.node, cst.FunctionDef):
        return unreadable(run, given)
    return enter(run, Closure(body.node, owner=function.owner), given)


def _is_factory(function: Function, given: Call) -> bool:
    args = [*given.args[bool(function.owner) :], *given.keywords.values()]
    can_fill = any(isinstance(value, Instance) or value == [] for value in args)
    fills_self = function.owner and re.search(_FILLS.format(function.receiver), function.text)
    return function.name != "__init__" and not can_fill and not fills_self


def _yields(function: cst.FunctionDef) -> bool:
    return bool(scope_of(function.body).all(cst.Yield))


def _bind(frame: Frame, signature: cst.Parameters, given: Call) -> None:
    positional = [*signature.posonly_params, *signature.params]
    keywords = dict(given.keywords)
    for position, parameter in enumerate([*positional, *signature.kwonly_params]):
        name = parameter.name.value
        if position < min(len(positional), len(given.args)):
            value = given.args[position]
        elif name in keywords:
            value = keywords.pop(name)
        elif parameter.default and OPEN not in keywords:
            value = expressions.evaluate(frame, parameter.default)
        else:
            value = Unknown()
        frame.variables[name] = value
    if isinstance(signature.star_arg, cst.Param):
        rest = tuple(given.args[len(positional) :])
        frame.variables[signature.star_arg.name.value] = rest or keywords.get(OPEN, rest)
    if signature.star_kwarg:
        frame.variables[signature.star_kwarg.name.value] = keywords
