"""The functions and lambdas behind wrappers and transforms, and the code of each."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.facts import jax_api, tensorflow_api
from mlint.semantic.flow import Binding, ancestors, is_inside, step_of
from mlint.semantic.scopes import Scope, body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Function
from mlint.syntax.trees import last_word
from mlint.values.calls import method_name, receiver
from mlint.values.frames import enter, targets, unwrapped
from mlint.values.inference import infer
from mlint.values.model import (
    At,
    Context,
    Frame,
    Invocation,
    Operand,
    Result,
    Routine,
    Value,
)
from mlint.values.names import called, is_self

# `tf.function(...)(f)` is a result of the compiler, and not an instance of it.
_SEEN_THROUGH = {*jax_api.COMPILERS, tensorflow_api.FUNCTION, *jax_api.TRANSFORMS}
_MAX_WRAPPERS = 6
_MAX_CANDIDATES = 3  # A registry can give any of its classes, and which one runs is not known.


def frames_given(
    function: cst.BaseExpression | None, call: cst.Call, context: Context = None
) -> list[Frame]:
    """The runs of the project's code that outside code starts if `call` gives it `function`."""
    unseen = Invocation(call, context, (), (), True)
    return list(dict.fromkeys(_entered(At(function, context), unseen, 0))) if function else []


def frames_run(call: cst.Call, context: Context = None) -> list[Frame]:
    """As `frames_of`, and also through `grad` and the other transforms."""
    if called(call) or _is_array_method(call):
        return []
    found = (frame for target in targets(call, context) for frame in _opened(*target, 0))
    frames = list(dict.fromkeys(found))
    return frames if len({frame.code for frame in frames}) <= _MAX_CANDIDATES else []


def _is_array_method(call: cst.Call) -> bool:
    """Taken at its word, which spares working out the array."""
    holder, name = receiver(call), method_name(call)
    if isinstance(holder, cst.Subscript) and last_word(holder.value) == "at":
        return True
    return name in jax_api.ARRAY_METHODS and not is_self(holder)


def _entered(function: Operand | None, invocation: Invocation, depth: int) -> Iterator[Frame]:
    for value in infer(function) if depth < _MAX_WRAPPERS else ():
        for target in unwrapped(value, invocation):
            yield from _opened(*target, depth)


def _opened(value: Value, invocation: Invocation, depth: int) -> Iterator[Frame]:
    if isinstance(value, Routine):
        yield enter(value, invocation)
    elif isinstance(value, Result) and value.operation in _SEEN_THROUGH and value.invocation:
        yield from _entered(value.invocation.operand(0, "fun"), invocation, depth + 1)


def scope_run_by(frame: Frame) -> Scope | None:
    """For a lambda, the scope that it lies in."""
    return body_of(frame.code) if isinstance(frame.code, Function) else scope_of(frame.code)


def calls_in(frame: Frame) -> list[cst.Call]:
    scope = scope_run_by(frame)
    return [call for call in (scope.calls if scope else ()) if is_code_of(frame, call)]


def is_code_of(frame: Frame, node: cst.CSTNode) -> bool:
    """Whether `node`, of that scope, is in the body itself: not in a default or an inner lambda."""
    scope = scope_of(node)
    if isinstance(frame.code, cst.Lambda):
        return lambda_around(node) is frame.code and is_inside(node, frame.code.body)
    # The first step has the decorators and the defaults.
    return step_of(node).index > 0 and not (scope.all(cst.Lambda) and lambda_around(node))


def lambda_around(node: cst.CSTNode) -> cst.Lambda | None:
    return next((each for each in ancestors(node) if isinstance(each, cst.Lambda)), None)


def parameters_run_with(frame: Frame) -> list[Binding]:
    """Those that positional arguments fill, `self` included."""
    scope = scope_run_by(frame)
    code = frame.code if isinstance(frame.code, cst.Lambda) else scope and scope.node
    if not scope or not isinstance(code, cst.Lambda | cst.FunctionDef):
        return []
    return [scope.bound[each] for each in (*code.params.posonly_params, *code.params.params)]
