"""Traces of a `hybrid_forward` method: what each path through it builds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from mlint.domains.mxnet import calls, expressions, layers, objects, statements, tensors
from mlint.domains.mxnet.cycles import gradient_cycles, post_order
from mlint.domains.mxnet.operations import CHAINED_FROM, SYMBOL_API
from mlint.domains.mxnet.paths import Explorer, Turns
from mlint.domains.mxnet.run import Extent, GraphRun, Interpreter, Raised, TooLong, TraceOptions
from mlint.domains.mxnet.values import (
    OPEN,
    Certainty,
    GraphNode,
    Traced,
    TracedCall,
    TracedFunction,
    Unseen,
    leaves,
)
from mlint.semantic.definitions import function_of, owner_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scopes_with
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function, Outline
from mlint.syntax.trees import last_word, walk
from mlint.values.calls import argument
from mlint.values.classes import all_methods, method, project_classes
from mlint.values.constants import constant

FORWARD = "hybrid_forward"

_SMALL_GUESS = 4  # enough passes of a loop to show the shape of a cycle
_BASE_STEPS = 20_000
_STEPS_PER_NODE = 12
_NUMBER_TYPES = {"bool", "int", "float", "str"}
_LIST_TYPES = {"list", "tuple", "List", "Tuple", "Sequence"}
_TENSOR_TYPES = {"Tensor", "NDArray", "Symbol"}
_INTERPRETER = Interpreter(calls.call, expressions.evaluate, statements.execute)


@query(start=())
def traces(scope: Scope) -> tuple[GraphRun, ...]:
    """One for each path. None in NumPy mode, or where no rule could have anything to say."""
    owner = owner_of(scope)
    if scope.name != FORWARD or _sets_numpy_mode(scope.outline) or _uses_numpy_mode(scope, owner):
        return ()
    # Most blocks are cleared without `__init__`, which is the longer part to parse and to trace.
    sketches = _explore(scope, TraceOptions(_SMALL_GUESS, Extent.FORWARD))
    if _may_hold_arrays(scope, owner) or any(map(_is_of_interest, sketches)):
        return tuple(_explore(scope, TraceOptions(_SMALL_GUESS, Extent.INIT)))
    return ()


def _explore(scope: Scope, options: TraceOptions) -> Iterator[GraphRun]:
    explorer = Explorer()
    for path in explorer.paths():
        yield (run := trace(scope, options, path, explorer))
        explorer.tries_combinations |= bool(run.iterations)
        if run.steps_left < 0:
            break


def _is_of_interest(run: GraphRun) -> bool:
    uses = Counter(use.value for node in post_order(run.outputs) for use in node.operands)
    is_shared = max(uses.values(), default=0) >= CHAINED_FROM // 2
    is_fed_again = len({use.value for use in run.layer_inputs}) < len(run.layer_inputs)
    return bool(run.eager_uses or is_shared or is_fed_again or any(gradient_cycles(run.outputs)))


def _may_hold_arrays(scope: Scope, owner: Class | None) -> bool:
    inits = [method(cls, "__init__") for cls in project_classes(owner)] if owner else []
    modules = (word for init in inits if init for path in init.digest.paths for word in path[:-1])
    return "data" in scope.digest.called or not {"nd", "ndarray"}.isdisjoint(modules)


def trace(
    scope: Scope, options: TraceOptions, path: Turns, explorer: Explorer | None = None
) -> GraphRun:
    assert isinstance(scope.node, cst.FunctionDef)
    size = sum(len(step.nodes) for each in scope.with_inner() for step in each.flow.steps)
    steps = _BASE_STEPS + _STEPS_PER_NODE * size
    run = GraphRun(_INTERPRETER, scope.outline, options, explorer or Explorer(), path, steps)
    owner, unknown_arguments = owner_of(scope), TracedCall(scope.node, [], {OPEN: Unseen()})
    try:
        block = objects.built(run, objects.instance_of(owner, unknown_arguments))
        weights = layers.weights_of(block)
        inputs = _inputs(scope.node.params, weights)
        call = TracedCall(scope.node, [block, run.outside(SYMBOL_API), *inputs], weights)
        results = list(leaves(calls.enter(run, TracedFunction(scope.node, owner=owner), call)))
    except Raised:
        run.explorer.ended_in_raise(path)
    except TooLong:
        pass
    else:
        tensors.refuse_arrays(run, results, scope.node.name)
        symbols = [value for value in results if isinstance(value, GraphNode)]
        # Each output gets a gradient of its own, which counts as a use.
        run.outputs = [tensors.copy(run, value, scope.node.name) for value in symbols]
        run.is_complete = True
    return run


def _inputs(signature: cst.Parameters, weights: dict[str, GraphNode]) -> list[Traced]:
    parameters = [*signature.posonly_params, *signature.params][2:]
    inputs = [
        weights.get(parameter.name.value) or _input(parameter, is_first=not position)
        for position, parameter in enumerate(parameters)
    ]
    if isinstance(signature.star_arg, cst.Param):
        kind = Certainty.ARGUMENT if parameters else Certainty.GRAPH
        inputs += [GraphNode(kind) for _ in range(_SMALL_GUESS)]
    return inputs


def _input(parameter: cst.Param, is_first: bool) -> Traced:
    annotation = walk(parameter.annotation) if parameter.annotation else ()
    names = {
        node.attr.value if isinstance(node, cst.Attribute) else node.value
        for node in annotation
        if isinstance(node, cst.Name | cst.Attribute)
    }
    default = parameter.default
    is_optional = isinstance(default, cst.Name) and default.value == "None"
    if names & _NUMBER_TYPES or (default and not is_optional):
        return Unseen()
    is_listed = bool(names & _LIST_TYPES)
    is_graph = is_first or bool(names & _TENSOR_TYPES)
    return GraphNode(Certainty.GRAPH if is_graph else Certainty.ARGUMENT, is_listed=is_listed)


@query()
def _sets_numpy_mode(outline: Outline) -> bool:
    return any(
        last_word(call.func) == name and constant(argument(call, None, "array")) is not False
        for name in ("set_np", "np_array")
        for scope in scopes_with(outline, name)
        for call in scope.calls
    )


def _uses_numpy_mode(scope: Scope, owner: Class | None) -> bool:
    functions = all_methods(owner) if owner else tuple(filter(None, [function_of(scope)]))
    definitions: list[Function | Class] = [*functions, *(project_classes(owner) if owner else ())]
    decorators = {decorator[-1] for each in definitions for decorator in each.decorators}
    modules = {word for each in functions for path in each.digest.paths for word in path[1:-1]}
    return bool(decorators & {"use_np", "use_np_array"} or modules & {"np", "npx"})
