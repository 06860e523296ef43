"""Which functions are handed to a tracer, and by what."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from mlint.domains.tracing.datasets import is_tf_dataset
from mlint.domains.tracing.functions import calls_in, frames_given, parameters_run_with
from mlint.facts import jax_api, tensorflow_api
from mlint.facts.names import last_words
from mlint.semantic.definitions import function_of, receiver_class
from mlint.semantic.flow import Binding
from mlint.semantic.imports import imports_any
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of, scopes_with
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.syntax.sites import Calls, Defines, Imports, Runs, Uses
from mlint.values.calls import argument, method_name, receiver
from mlint.values.classes import outside_bases
from mlint.values.constants import constant, truth
from mlint.values.frames import invocation_of
from mlint.values.inference import infer
from mlint.values.model import (
    Frame,
    Instance,
    Invocation,
    Outside,
    Partial,
    Routine,
    Value,
)
from mlint.values.names import called, origins

FRAMEWORK_PACKAGES = jax_api.PACKAGES | tensorflow_api.PACKAGES
_COMPILERS = {**jax_api.COMPILERS, tensorflow_api.FUNCTION: "func"}
_COMPILER_WORDS = last_words(_COMPILERS)
_LOOP_WORDS = last_words(jax_api.LOOPS)

_NAMES_A_COMPILER = Uses(_COMPILER_WORDS)
USES_A_FRAMEWORK = Imports(FRAMEWORK_PACKAGES)
STARTS_A_TRACE = USES_A_FRAMEWORK & (
    Calls(_LOOP_WORDS, tensorflow_api.DATASET_TRACERS)
    | Defines(tensorflow_api.KERAS_TRACED_METHODS)
    | _NAMES_A_COMPILER
    | Runs(_NAMES_A_COMPILER)
)


@dataclass(frozen=True, eq=False)
class Trace:
    """A function whose Python runs once for each signature."""

    kind: Literal["compiled", "keras", "loop", "dataset"]
    tracer: str  # its qualified name
    node: cst.CSTNode  # the decorator, the call, or the name of a Keras method
    frame: Frame
    options: Invocation | None = None  # what the tracer is given

    @property
    def label(self) -> str:
        if self.kind == "keras":
            return "Keras"
        name = self.tracer.replace("tensorflow.data.", "").replace("tensorflow.", "tf.")
        return f"`{name}`"

    @property
    def is_jax(self) -> bool:
        return self.tracer in jax_api.COMPILERS or self.kind == "loop"


@query(start=())
def traces_in(scope: Scope) -> tuple[Trace, ...]:
    """Those of its own function, and of the functions that it hands over."""
    if not imports_any(scope.outline, FRAMEWORK_PACKAGES):
        return ()
    function = function_of(scope)
    own = [*_decorated(scope, function)] or [*_run_by_keras(scope, function)] if function else []
    decorators = {each.decorator for each in getattr(scope.node, "decorators", ())}
    calls = (call for call in scope.calls if call.args and call not in decorators)
    return (*own, *(trace for call in calls for trace in _started_by(call)))


def _decorated(scope: Scope, function: Function) -> Iterator[Trace]:
    for decorator in (each.decorator for each in getattr(scope.node, "decorators", ())):
        for value in infer(decorator):
            if compiler := _as_compiler(value):
                frame = Frame(function, None, None, None)
                yield Trace("compiled", compiler[0], decorator, frame, compiler[1])


def _as_compiler(value: Value) -> tuple[str, Invocation | None] | None:
    """The compiler, with its options, to which this value hands the function that it is given."""
    if isinstance(value, Outside):
        return (value.name, None) if value.name in _COMPILERS else None
    if isinstance(value, Partial) and (inner := _as_compiler(value.function)):
        return inner[0], value.invocation
    if isinstance(value, Instance) and value.operation in _COMPILERS and value.invocation:
        is_waiting = value.invocation.operand(0, _COMPILERS[value.operation]) is None
        return (value.operation, value.invocation) if is_waiting else None
    is_helper = isinstance(value, Routine) and isinstance(value.code, Function)
    return _compiles_its_argument(value.code) if is_helper else None  # type: ignore[attr-defined]


@query()
def _compiles_its_argument(helper: Function) -> tuple[str, Invocation | None] | None:
    body = body_of(helper) if _NAMES_A_COMPILER.is_in(helper.digest) else None
    first = body.parameters[bool(helper.owner) :][:1] if body else []
    for call in body.calls if body and first else ():
        given = argument(call, 0) if called(call) in _COMPILERS else None
        if given and first[0] in origins(given):
            return called(call), invocation_of(call, None)
    return None


def _run_by_keras(scope: Scope, method: Function) -> Iterator[Trace]:
    cls = method.owner
    if not cls or method.name not in tensorflow_api.KERAS_TRACED_METHODS:
        return
    if not any(map(tensorflow_api.is_keras_base, outside_bases(cls))):
        return
    # No graph can be made of `.numpy()`, so code that has it runs eagerly.
    if "numpy" in method.digest.called:
        return
    if _may_run_eagerly(cls):
        return
    yield Trace("keras", "keras", scope.node.params, Frame(method, None, None, None))  # type: ignore[union-attr]


@query(start=False)
def _may_run_eagerly(cls: Class) -> bool:
    options = (
        argument(call, None, keyword)
        for keyword in tensorflow_api.KERAS_EAGER_OPTIONS
        for scope in scopes_with(cls.outline, keyword)
        for call in scope.calls
    )
    return any(each and truth(each) for each in options)


def _started_by(call: cst.Call) -> Iterator[Trace]:
    name, method = called(call), method_name(call)
    if name in jax_api.LOOPS:
        body = argument(call, *jax_api.LOOPS[name][:2])
        yield from (Trace("loop", name, call, frame) for frame in frames_given(body, call))
    elif method in tensorflow_api.DATASET_TRACERS and not name:
        body = argument(call, 0, tensorflow_api.DATASET_TRACERS[method])
        tracer = f"{tensorflow_api.DATASET}.{method}"
        frames = (frame for frame in frames_given(body, call) if _maps_a_dataset(call, frame))
        yield from (Trace("dataset", tracer, call, frame) for frame in frames)
    elif not name or name in _COMPILERS:
        for value in () if _is_plain_method(call) else infer(call.func):
            if compiler := _as_compiler(value):
                given = argument(call, 0, _COMPILERS[compiler[0]])
                options = compiler[1] or invocation_of(call, None)
                for frame in frames_given(given, call):
                    yield Trace("compiled", compiler[0], call, frame, options)


def _is_plain_method(call: cst.Call) -> bool:
    """Working out the receiver of every method would cost more than all the rest."""
    holder = receiver(call)
    return (
        bool(holder)
        and not any(isinstance(each, Function) for each in origins(call.func))
        and (not called(call))
    )


def _maps_a_dataset(call: cst.Call, frame: Frame) -> bool:
    holder = receiver(call)
    if holder and (verdict := is_tf_dataset(holder)) is not None:
        return verdict
    if len(call.args) > 1:  # as in `pool.map(f, items)`
        return False
    return any(called(each).startswith("tensorflow.") for each in calls_in(frame))


def is_static(trace: Trace, parameter: Binding) -> bool:
    """Whether the tracer leaves a parameter of the traced function the Python value that it is."""
    bound, frame = trace.frame.invocation, trace.frame
    named = parameters_run_with(frame)
    filled = (frame.receiver is not None) + (len(bound.positional) if bound else 0)
    if parameter in named[:filled] or (bound and bound.operand(None, parameter.name) is not None):
        return True
    if not trace.is_jax:
        return isinstance(frame.code, Function) and receiver_class(parameter) is not None
    options = trace.options
    wanted = [parameter.name, *([named.index(parameter) - filled] if parameter in named else [])]
    for keyword in (*jax_api.STATIC_POSITIONS, jax_api.STATIC_NAMES) if options else ():
        given = constant(options.operand(None, keyword))  # type: ignore[union-attr]
        if any(each in wanted for each in (given if isinstance(given, tuple) else [given])):
            return True
    return False
