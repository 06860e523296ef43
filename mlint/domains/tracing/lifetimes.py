"""Whether a compiled function is called again, from its old trace, after something has changed."""

from __future__ import annotations

import re

from mlint.domains.tracing.functions import frames_run, parameters_run_with
from mlint.domains.tracing.traces import Trace, is_static
from mlint.facts import tensorflow_api
from mlint.semantic.bindings import binding_at, bindings_of, is_target, uses_of
from mlint.semantic.definitions import function_of
from mlint.semantic.flow import ancestors, can_follow, is_inside, loops_around, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.syntax.trees import last_word
from mlint.values.calls import method_name, receiver
from mlint.values.classes import all_methods, project_classes
from mlint.values.frames import bound_operand, frames_of, runs_of
from mlint.values.inference import infer
from mlint.values.model import At, Instance
from mlint.values.names import called
from mlint.values.uses import uses

_CONSTRUCTS = re.compile(r"_*(init|post_init|new__|setstate|setup|build|load|restore|from_|create)")
_DROPS_TRACES = re.compile(r"_?clear_\w*(cache|caches|session)|compile|make_\w+_function")
_MAX_HELPERS = 3  # between a loop and the traced function


def is_kept(trace: Trace) -> bool:
    """Whether it lasts as long as its module or its object, rather than for one call."""
    scope = scope_of(trace.node)
    is_outermost = scope.outlined if _is_decorator(trace) else not scope.is_function
    return trace.kind == "keras" or bool(is_outermost or keepers(trace))


def _is_decorator(trace: Trace) -> bool:
    return trace.frame.invocation is None and trace.kind == "compiled"


@query(start=frozenset())
def keepers(trace: Trace) -> frozenset[str]:
    """The attributes in which the compiled function is stored."""
    handles: tuple[cst.CSTNode, ...] = (trace.node,)
    if trace.frame.invocation is None:
        scope = scope_of(trace.node)
        binding = binding_at(scope.node) if scope.parent else None
        handles = uses_of(binding) if binding else ()
    found = (use for each in handles if isinstance(each, cst.BaseExpression) for use in uses(each))
    stored = (use.node for use in found if use.role == "stored")
    places = (each.value if isinstance(each, cst.Subscript) else each for each in stored)
    return frozenset(map(last_word, places)) - {""}


@query(start=False)
def is_construction(function: Function) -> bool:
    """A method that sets an object up, or that only such methods call."""
    if _CONSTRUCTS.match(function.name):
        return True
    others = all_methods(function.owner) if function.owner else function.outline.functions
    callers = [
        each for each in others if function.name in each.digest.names and each is not function
    ]
    return bool(callers and function.owner) and all(map(is_construction, callers))


def renews(scope: Scope, trace: Trace, within: cst.CSTNode | None = None) -> bool:
    """Whether this code, or a method that it calls, drops the trace or compiles anew."""
    calls = [call for call in scope.calls if not within or is_inside(call, within)]
    if any(_DROPS_TRACES.fullmatch(last_word(call.func)) for call in calls):
        return True
    kept_in = keepers(trace)
    if not kept_in:
        return False
    touched = (node for word in kept_in for node in scope.attributes.get(word, ()))
    touched = (node for node in touched if not within or is_inside(node, within))
    if any(is_target(node) or last_word(parent(node)) in ("clear", "pop") for node in touched):
        return True
    helpers = (frame.code for call in calls for frame in frames_of(call))
    return any(
        isinstance(f, Function) and _stores(f, kept_in) and not _calls_one(f, kept_in)
        for f in helpers
    )


def _stores(function: Function, attributes: frozenset[str]) -> bool:
    return not attributes.isdisjoint(function.digest.stored)


def _calls_one(function: Function, attributes: frozenset[str]) -> bool:
    """Such a method compiles on first use, and not each time."""
    return not attributes.isdisjoint(function.digest.called)


def _replays_around(node: cst.CSTNode, trace: Trace) -> cst.Call | None:
    """A call that runs the trace after `node`, and that may have run it before too."""
    scope = scope_of(node)
    headed = [each for each in ancestors(node) if is_inside(node, getattr(each, "target", None))]
    for loop in [*(each for each in headed if isinstance(each, cst.For)), *loops_around(node)]:
        if _is_made_in(loop, trace) or renews(scope, trace, loop):
            break
        calls = (call for call in scope.calls if is_inside(call, loop))
        if found := next((call for call in calls if _runs(call, trace, 0)), None):
            return None if _traces_anew(found, trace, loop) else found
    return None


def is_replayed_in_a_loop(node: cst.CSTNode, trace: Trace) -> bool:
    """In its own function, or in one that calls that."""
    if _replays_around(node, trace):
        return True
    scope = scope_of(node)
    writer = function_of(scope)
    is_local = isinstance(node, cst.Name) and node.value not in scope.flow.outer_names
    if not writer or is_local or is_construction(writer) or renews(scope, trace):
        return False
    calls = (frame.invocation.call for frame in runs_of(writer, None) if frame.invocation)
    return any(_replays_around(call, trace) for call in calls)


def lies_between_calls(node: cst.CSTNode, trace: Trace) -> bool:
    """Whether its scope runs the trace both before it and after it."""
    scope = scope_of(node)
    if trace.kind == "keras" or loops_around(node) or renews(scope, trace):
        return False
    calls = [call for call in scope.calls if _runs(call, trace, 0)]
    is_traced = any(can_follow(node, call) for call in calls)
    return is_traced and any(can_follow(call, node) for call in calls)


def _is_made_in(loop: cst.CSTNode, trace: Trace) -> bool:
    """`jax.jit` of a function that it has seen gives the old trace. Anything else starts afresh."""
    code = trace.frame.code
    defined = code.node if isinstance(code, Function) else code
    if defined and is_inside(parent(defined) or defined, loop):
        return True
    is_cached = trace.is_jax and isinstance(trace.node, cst.Call) and not trace.frame.receiver
    is_plain = is_cached and isinstance(trace.node.args[0].value, cst.Name)  # type: ignore[attr-defined]
    return is_inside(trace.node, loop) and not is_plain


def _runs(call: cst.Call, trace: Trace, depth: int) -> bool:
    if called(call):
        return False
    if trace.kind == "keras":
        owner = trace.frame.code.owner if isinstance(trace.frame.code, Function) else None
        models = infer(receiver(call)) if method_name(call) in tensorflow_api.KERAS_LOOPS else ()
        return any(isinstance(m, Instance) and owner in _lineage(m) for m in models)
    for frame in frames_run(call):
        if frame.code is trace.frame.code:
            return _is_decorator(trace) or _goes_through(call, trace)
        body = body_of(frame.code) if isinstance(frame.code, Function) else None
        # A helper that compiles the function itself does so anew on each call.
        if body and depth < _MAX_HELPERS and body.outline is scope_of(trace.node).outline:
            is_own = scope_of(trace.node) in body.with_inner() and not is_kept(trace)
            if not is_own and any(_runs(each, trace, depth + 1) for each in body.calls):
                return True
    return False


def _lineage(model: Instance) -> list[Class]:
    return project_classes(model.cls) if isinstance(model.cls, Class) else []


def _goes_through(call: cst.Call, trace: Trace) -> bool:
    """The plain function is still there, and calling that replays nothing."""
    return any(getattr(value, "node", None) is trace.node for value in infer(call.func))


def _traces_anew(call: cst.Call, trace: Trace, loop: cst.CSTNode) -> bool:
    """A Python number that differs on each pass is a new signature each time."""
    counted = getattr(loop, "iter", None)
    if called(counted) != "range":
        return False
    for frame in frames_run(call):
        for parameter in parameters_run_with(frame) if frame.code is trace.frame.code else ():
            given = bound_operand(parameter.target, frame) if frame.invocation else None  # type: ignore[arg-type]
            name = given.node if isinstance(given, At) else None
            is_counter = isinstance(name, cst.Name) and any(
                each.value is counted for each in bindings_of(name)
            )
            if is_counter and (not trace.is_jax or is_static(trace, parameter)):
                return True
    return False
