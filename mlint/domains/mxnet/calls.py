"""Calls in a trace: into the project's functions, and of whatever else is called."""

from __future__ import annotations

from mlint.domains.mxnet import layers, library, objects, tensors
from mlint.domains.mxnet.run import Extent, GraphRun, Locals
from mlint.domains.mxnet.values import (
    OPEN,
    Curried,
    GluonLayer,
    OutsideMethod,
    Traced,
    TracedCall,
    TracedFunction,
    TracedObject,
    Unseen,
)
from mlint.semantic.scopes import body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function

_MAX_CALL_DEPTH = 16


def call(run: GraphRun, callee: Traced, given: TracedCall) -> Traced:
    while isinstance(callee, Curried):
        given = TracedCall(
            given.node, [*callee.args, *given.args], callee.keywords | given.keywords
        )
        callee = callee.function
    if isinstance(callee, Function):
        return _function(run, callee, given)
    if isinstance(callee, TracedFunction):
        return enter(run, callee, given)
    if isinstance(callee, Class):
        return objects.instance_of(callee, given)
    if isinstance(callee, OutsideMethod):
        return library.method(run, callee.receiver, callee.name, given)
    if isinstance(callee, Unseen) and callee.name:
        return library.function(run, callee.name, given)
    if isinstance(callee, TracedObject | GluonLayer | Unseen) and given.symbols:
        return layers.apply(run, callee, given)
    return tensors.unreadable(run, given)


def enter(run: GraphRun, closure: TracedFunction, given: TracedCall) -> Traced:
    node, scope = closure.node, scope_of(closure.node.params)
    is_generator = isinstance(node, cst.FunctionDef) and _yields(node)
    if is_generator or len(run.calls) >= _MAX_CALL_DEPTH or run.calls.count(node) > 1:
        return tensors.unreadable(run, given)
    is_home = scope.outline is run.home and not run.child
    stand_in = None if is_home else run.stand_in or given.node
    frame = Locals(run, closure.outer, closure.owner)
    with run.within(calls=(*run.calls, node), stand_in=stand_in):
        _bind(frame, node.params, given)
        if isinstance(node, cst.Lambda):
            return run.interpreter.evaluate(frame, node.body)
        run.interpreter.execute(frame, node.body)
    return frame.result


def _function(run: GraphRun, function: Function, given: TracedCall) -> Traced:
    if run.is_building and run.options.reach < Extent.FACTORIES and _is_factory(function, given):
        return Unseen()
    body = body_of(function)
    if not body or not isinstance(body.node, cst.FunctionDef):
        return tensors.unreadable(run, given)
    return enter(run, TracedFunction(body.node, owner=function.owner), given)


def _is_factory(function: Function, given: TracedCall) -> bool:
    args = [*given.args[bool(function.owner) :], *given.keywords.values()]
    can_fill = any(isinstance(value, TracedObject) or value == [] for value in args)
    fills_self = function.owner and any(
        path[0] == function.receiver and path[-1] in objects.FILLING
        for path in function.digest.paths
    )
    return function.name != "__init__" and not can_fill and not fills_self


def _yields(function: cst.FunctionDef) -> bool:
    return bool(scope_of(function.body).all(cst.Yield))


def _bind(frame: Locals, signature: cst.Parameters, given: TracedCall) -> None:
    positional = [*signature.posonly_params, *signature.params]
    keywords = dict(given.keywords)
    for position, parameter in enumerate([*positional, *signature.kwonly_params]):
        name = parameter.name.value
        if position < min(len(positional), len(given.args)):
            value = given.args[position]
        elif name in keywords:
            value = keywords.pop(name)
        elif parameter.default and OPEN not in keywords:
            value = frame.run.interpreter.evaluate(frame, parameter.default)
        else:
            value = Unseen()
        frame.variables[name] = value
    if isinstance(signature.star_arg, cst.Param):
        rest = tuple(given.args[len(positional) :])
        frame.variables[signature.star_arg.name.value] = rest or keywords.get(OPEN, rest)
    if signature.star_kwarg:
        frame.variables[signature.star_kwarg.name.value] = keywords
