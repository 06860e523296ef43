"""Whether anything at all differs between a call and the call to itself that it makes."""

from __future__ import annotations

import re

from mlint.domains.recursion.graph import RecursiveCall, recursive_calls
from mlint.semantic.bindings import uses_of
from mlint.semantic.definitions import function_of
from mlint.semantic.flow import Binding, Step, ancestors, step_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of
from mlint.syntax import cst
from mlint.values.calls import method_name, receiver, referenced_function
from mlint.values.names import called, is_self, origins

# Calls that change nothing, and give the same answer when asked again.
_PURE_FUNCTIONS = re.compile(
    r"isinstance|issubclass|hasattr|getattr|callable|len|type|str|repr|int|float|bool|abs|print"
    r"|(torch|numpy|inspect|dataclasses|scipy\.sparse)\.is\w+|re\.(search|match|fullmatch)"
    r"|logging\.\w+|warnings\.warn|typing\.cast"
)
_PURE_METHODS = re.compile(
    r"startswith|endswith|lower|upper|strip|format|search|match|fullmatch|keys|values|items|dim|size"
    r"|numel|is_(floating_point|complex|contiguous)|debug|info|warning|error"
)
_TRANSPARENT_DECORATORS = ("staticmethod", "classmethod", "no_grad", "inference_mode", "override")


def makes_no_progress(call: RecursiveCall) -> bool:
    scope, function = call.caller, function_of(call.caller)
    if call.target is not scope or call.mapped or not function or not step_of(call.node).is_live:
        return False
    if not all(decorator[-1] in _TRANSPARENT_DECORATORS for decorator in function.decorators):
        return False
    if any(isinstance(outer, cst.Lambda | cst.GeneratorExp) for outer in ancestors(call.node)):
        return False
    if not _passes_everything_on(call):
        return False
    return _is_reached_untouched(call.node)


def _passes_everything_on(call: RecursiveCall) -> bool:
    scope, holder = call.caller, receiver(call.node)
    parameters = list(scope.parameters)
    if holder and is_self(holder) and parameters and origins(holder) == (parameters[0],):
        parameters.pop(0)
    spread = [origins(given.value) for given in call.node.args if given.star]
    for parameter in parameters:
        value = call.arguments.get(parameter)
        if value:
            if origins(value) != (parameter,):
                return False
        elif (parameter,) not in spread and (spread or _may_matter(parameter, call)):
            return False
    return all(len(each) == 1 and each[0] in parameters for each in spread)


def _may_matter(omitted: Binding, call: RecursiveCall) -> bool:
    """Whether the default that an omitted parameter falls back to could change the path."""
    if not isinstance(omitted.target, cst.Param) or not omitted.target.default:
        return True
    return any(step_of(use).index <= step_of(call.node).index for use in uses_of(omitted))


def _is_reached_untouched(call: cst.Call) -> bool:
    """Whether no path to `call` does anything, nor asks anything of the outside world."""
    last = step_of(call)
    if any(map(_has_effect, last.nodes[: last.nodes.index(call)])):
        return False
    seen: set[Step] = {last}
    pending = [last]
    while pending:
        step = pending.pop()
        if step.is_handler or (step is not last and any(map(_has_effect, step.nodes))):
            return False
        if step.binding and step.binding.variable in step.scope.flow.outer_names:
            return False
        fresh = [s for s in step.before if s not in seen and s.index < step.index]
        seen.update(fresh)
        pending += fresh
    return True


def _has_effect(node: cst.CSTNode) -> bool:
    if isinstance(node, cst.Call):
        if any(isinstance(outer, cst.Decorator) for outer in ancestors(node)):
            return False
        if _PURE_FUNCTIONS.fullmatch(called(node)) or _PURE_METHODS.fullmatch(method_name(node)):
            return False
        helper = referenced_function(node.func)
        body = body_of(helper) if helper else None
        return not body or bool(recursive_calls(body)) or _does_anything(body)
    if isinstance(node, cst.AssignTarget | cst.AnnAssign):
        return not isinstance(node.target, cst.Name)
    return isinstance(node, cst.AugAssign | cst.Del | cst.Yield | cst.Await | cst.With | cst.For)


@query(start=False)
def _does_anything(helper: Scope) -> bool:
    nodes = (node for step in helper.flow.steps for node in step.nodes)
    return bool(helper.flow.outer_names) or any(map(_has_effect, nodes))
