"""All the code that runs under a trace, and whether a value there is traced or captured."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeVar

from mlint.domains.tracing.dependence import holders_of, ingredients
from mlint.domains.tracing.functions import (
    frames_given,
    frames_run,
    is_code_of,
    scope_run_by,
)
from mlint.domains.tracing.traces import Trace, is_static
from mlint.facts import jax_api, tensorflow_api
from mlint.semantic.definitions import receiver_class
from mlint.semantic.flow import Binding, Step, ancestors, is_inside, parent, step_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.syntax.trees import last_word, walk
from mlint.values.calls import method_name, receiver
from mlint.values.classes import method, outside_bases
from mlint.values.constants import truth
from mlint.values.evidence import tests_passed
from mlint.values.frames import bound_operand, enter, with_room_for_a_call
from mlint.values.identity import Trail
from mlint.values.inference import infer
from mlint.values.model import At, Frame, Instance, Invocation, Routine
from mlint.values.names import called, origins

_Node = TypeVar("_Node", bound="cst.CSTNode")

_CALLBACKS = jax_api.CALLBACKS | tensorflow_api.CALLBACKS
_RUNNING_PACKAGES = ("jax.", "tensorflow.", "flax.", "equinox.")
_RUNNING_WORDS = ("run", "map")  # of a distribution strategy; the builtin
_ONCE_ON_PURPOSE = ("init_scope", "ensure_compile_time_eval")
_CACHES = ("cache", "lru_cache", "cached_property")
_MAX_RUNS = 150


class Standing(Enum):
    TRACED = auto()  # an argument that the tracer stands in for
    CAPTURED = auto()  # It outlives the trace, which keeps what it saw of it.
    LOCAL = auto()  # made within the trace


@dataclass(eq=False)
class TracedRun:
    """One function or lambda, as a trace reaches it."""

    trace: Trace
    frame: Frame
    scope: Scope
    caller: TracedRun | None = None
    call: cst.Call | None = None  # in the caller
    is_handed_over: bool = True  # Outside code calls it, and takes its result.
    family: list[TracedRun] = field(default_factory=list)  # all the runs of its trace

    def nodes(self, kind: type[_Node]) -> list[_Node]:
        return [node for node in self.scope.all(kind) if self.runs(node)]

    def runs(self, node: cst.CSTNode) -> bool:
        """Whether this node of its scope runs while it is traced."""
        if not is_code_of(self.frame, node) or _is_meant_to_run_once(node):
            return False
        return not _is_left_out(step_of(node), self.frame)

    def holds(self, node: cst.CSTNode) -> bool:
        code = self.frame.code
        return scope_of(node) is self.scope if isinstance(code, Function) else is_inside(node, code)

    @property
    def trail(self) -> Trail:
        """From the tracer down to here."""
        if not self.caller or not self.call:
            return ((self.trace.node, f"{self.trace.label} traces it here"),)
        return (*self.caller.trail, (self.call, "the trace goes on through this call"))


@query(start=())
def runs_under(trace: Trace) -> tuple[TracedRun, ...]:
    """The traced function first, then each of the project's functions that it runs."""
    if not (scope := scope_run_by(trace.frame)):
        return ()
    family: list[TracedRun] = []
    family.append(TracedRun(trace, trace.frame, scope, family=family))
    seen = {trace.frame.code}
    for run in family:
        for call in run.nodes(cst.Call) if len(family) < _MAX_RUNS else ():
            # Keras also runs these methods eagerly, and a branch may be meant only for that.
            if trace.kind == "keras" and any(map(_is_more_than_mode, tests_passed(call))):
                continue
            for frame, is_handed_over in _started(call, run):
                if frame.code not in seen and (scope := _traced_scope(frame)):
                    seen.add(frame.code)
                    family.append(TracedRun(trace, frame, scope, run, call, is_handed_over, family))
    return tuple(family)


def _is_more_than_mode(step: Step) -> bool:
    return last_word(step.test) != "training"


def _traced_scope(frame: Frame) -> Scope | None:
    code = frame.code
    is_spared = isinstance(code, Function) and code.is_decorated(
        *_CACHES, "py_function", "numpy_function"
    )
    return None if is_spared else scope_run_by(frame)


def _started(call: cst.Call, run: TracedRun) -> Iterator[tuple[Frame, bool]]:
    name, context = called(call), with_room_for_a_call(run.frame)
    if name in _CALLBACKS or "callback" in name:
        return
    if name.startswith(_RUNNING_PACKAGES) or last_word(call.func) in _RUNNING_WORDS:
        given = (each for arg in call.args for each in _listed(arg.value))
        for function in filter(_may_be_function, given):
            yield from ((frame, True) for frame in frames_given(function, call, context))
    yield from ((frame, False) for frame in frames_run(call, context))
    if method_name(call) == "apply" and not name:
        for module in infer(receiver(call), context):
            if body := _applied_method(module):
                unseen = Invocation(call, context, (), (), True)
                yield enter(Routine(body, module, None), unseen), True


def _listed(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    """The branches of a `switch` come in a list."""
    return [each.value for each in node.elements] if isinstance(node, cst.List) else [node]


def _may_be_function(node: cst.BaseExpression) -> bool:
    """Most arguments are arrays, and working those out would pull in whole models."""
    if not isinstance(node, cst.Name | cst.Attribute | cst.Lambda | cst.Call):
        return False
    return any(
        isinstance(origin, Function | cst.Lambda) or called(origin) == "functools.partial"
        for origin in origins(node)
    )


def _applied_method(module: object) -> Function | None:
    cls = module.cls if isinstance(module, Instance) else None
    is_flax = isinstance(cls, Class) and not jax_api.APPLIED_BASES.isdisjoint(outside_bases(cls))
    return method(cls, "__call__") if is_flax and isinstance(cls, Class) else None


@query(start=False)
def _is_left_out(step: Step, frame: Frame) -> bool:
    """It lies in a branch for eager mode or for other arguments."""
    if step.dominator and _is_left_out(step.dominator, frame):
        return True
    if not (test := step.test):
        return False
    words = " ".join(map(last_word, walk(test))).lower()
    if "eager" in words:
        return step.outcome
    if "tracer" in words or "inside_function" in words:
        return not step.outcome
    is_given = isinstance(test, cst.Name) and frame.invocation
    return bool(is_given) and truth(test, frame) is (not step.outcome)  # type: ignore[arg-type]


def _is_meant_to_run_once(node: cst.CSTNode) -> bool:
    if not scope_of(node).all(cst.WithItem):
        return False
    blocks = (outer for outer in ancestors(node) if isinstance(outer, cst.With))
    managers = (getattr(each.item, "func", None) for block in blocks for each in block.items)
    return any(last_word(manager) in _ONCE_ON_PURPOSE for manager in managers)


def is_under(node: cst.CSTNode, run: TracedRun) -> bool:
    """Whether it lies in any code of the same trace."""
    return any(each.holds(node) for each in run.family)


def is_captured(node: cst.BaseExpression, run: TracedRun) -> bool:
    """Whether it is, or is a part of, an object that is there before the trace and after it."""
    return standings(node, run) == {Standing.CAPTURED}


def is_traced(node: cst.BaseExpression, run: TracedRun) -> bool:
    """Whether it is computed from the trace's arguments, or by TensorFlow, and so is symbolic."""
    return any(
        Standing.TRACED in standings(read, run)
        if isinstance(read, cst.Name)
        else not run.trace.is_jax and called(parent(read)).startswith("tensorflow.")
        for read in ingredients(node)
    )


@query(start=frozenset())
def standings(node: cst.BaseExpression, run: TracedRun) -> frozenset[Standing]:
    root = holders_of(node)[-1]
    if called(root) == "super":
        return _of_parameter(run.scope.parameters[0], run) if run.scope.parameters else frozenset()
    found: set[Standing] = set()
    for origin in origins(root):
        place = origin.target if isinstance(origin, Binding) else origin
        holder = _run_of(place, run) if isinstance(place, cst.CSTNode) else None
        if not holder:
            found.add(Standing.CAPTURED)
        elif isinstance(origin, Binding) and isinstance(place, cst.Param):
            found |= _of_parameter(origin, holder)
        elif isinstance(origin, cst.Attribute | cst.Subscript):
            found |= standings(origin, holder)
        else:
            found.add(Standing.LOCAL)
    return frozenset(found)


def _run_of(node: cst.CSTNode, run: TracedRun) -> TracedRun | None:
    return next((each for each in (run, *reversed(run.family)) if each.holds(node)), None)


def _of_parameter(parameter: Binding, run: TracedRun) -> frozenset[Standing]:
    if not run.caller or not run.call:
        return frozenset(
            {Standing.CAPTURED if is_static(run.trace, parameter) else Standing.TRACED}
        )
    given: object = None
    if receiver_class(parameter) and not run.is_handed_over and run.frame.receiver:
        is_named = method_name(run.call) == getattr(run.frame.code, "name", "")
        given = receiver(run.call) if is_named else run.call.func
    elif receiver_class(parameter) and run.frame.receiver:
        methods = (each.value for each in run.call.args if isinstance(each.value, cst.Attribute))
        given = next((m for m in methods if last_word(m) == run.scope.name), None)
    elif run.frame.invocation and isinstance(parameter.target, cst.Param):
        operand = None if parameter.target.star else bound_operand(parameter.target, run.frame)
        given = operand.node if isinstance(operand, At) else None
    if not isinstance(given, cst.BaseExpression):
        return frozenset({Standing.TRACED if run.is_handed_over else Standing.LOCAL})
    found = standings(given, run.caller)
    is_computed = Standing.LOCAL in found and is_traced(given, run.caller)
    return found | {Standing.TRACED} if is_computed else found
