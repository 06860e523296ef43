"""Traces of a `hybrid_forward` method: what each path through it builds."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from mlint.domains.mxnet import calls, layers, objects, tensors
from mlint.domains.mxnet.cycles import cycles, post_order
from mlint.domains.mxnet.operations import CHAINED_FROM, SYMBOL_API
from mlint.domains.mxnet.paths import Explorer, Path
from mlint.domains.mxnet.run import Options, Raised, Reach, Run, TooLong
from mlint.domains.mxnet.values import OPEN, Call, Closure, Kind, Symbol, Unknown, Value, leaves
from mlint.semantic.definitions import owner_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope
from mlint.syntax import cst
from mlint.syntax.outline import Class, Outline
from mlint.syntax.tidying import tightened
from mlint.syntax.trees import walk
from mlint.values.classes import method, project_classes

FORWARD = "hybrid_forward"

_SMALL_GUESS = 4  # enough passes of a loop to show the shape of a cycle
_BASE_STEPS = 20_000
_STEPS_PER_CHARACTER = 2
_NUMBER_TYPES = {"bool", "int", "float", "str"}
_LIST_TYPES = {"list", "tuple", "List", "Tuple", "Sequence"}
_TENSOR_TYPES = {"Tensor", "NDArray", "Symbol"}
_MAKES_ARRAYS = re.compile(r"\b(nd|ndarray)\.[a-z]")
_SETS_NUMPY_MODE = re.compile(r"^[^#\n]*\b(set_np\((?![^)]*array *= *False)|np_array\()", re.M)
_USES_NUMPY_MODE = re.compile(r"^[^#\n]*(\w\.npx?\.|@[\w.]*\buse_np(_array)?\b)", re.M)


@query(start=())
def traces(scope: Scope) -> tuple[Run, ...]:
    """One for each path. None in NumPy mode, or where no rule could have anything to say."""
    owner = owner_of(scope)
    if scope.name != FORWARD or _sets_numpy_mode(scope.outline) or _uses_numpy_mode(scope, owner):
        return ()
    # Most blocks are cleared without `__init__`, which is the longer part to parse and to trace.
    sketches = _explore(scope, Options(_SMALL_GUESS, Reach.FORWARD))
    if _may_hold_arrays(scope, owner) or any(map(_is_of_interest, sketches)):
        return tuple(_explore(scope, Options(_SMALL_GUESS, Reach.INIT)))
    return ()


def _explore(scope: Scope, options: Options) -> Iterator[Run]:
    explorer = Explorer()
    for path in explorer.paths():
        yield (run := trace(scope, options, path, explorer))
        explorer.tries_combinations |= bool(run.iterations)
        if run.steps_left < 0:
            break


def _is_of_interest(run: Run) -> bool:
    uses = Counter(use.value for node in post_order(run.outputs) for use in node.operands)
    is_shared = max(uses.values(), default=0) >= CHAINED_FROM // 2
    is_fed_again = len({use.value for use in run.layer_inputs}) < len(run.layer_inputs)
    return bool(run.eager_uses or is_shared or is_fed_again or any(cycles(run.outputs)))


def _may_hold_arrays(scope: Scope, owner: Class | None) -> bool:
    inits = [method(cls, "__init__") for cls in project_classes(owner)] if owner else []
    texts = [init.text for init in inits if init]
    return ".data(" in tightened(scope.tree.text) or any(map(_MAKES_ARRAYS.search, texts))


def trace(scope: Scope, options: Options, path: Path, explorer: Explorer | None = None) -> Run:
    assert isinstance(scope.node, cst.FunctionDef)
    steps = _BASE_STEPS + _STEPS_PER_CHARACTER * len(scope.tree.text)
    run = Run(scope.outline, options, explorer or Explorer(), path, steps)
    owner, unknown_arguments = owner_of(scope), Call(scope.node, [], {OPEN: Unknown()})
    try:
        block = objects.built(run, objects.instance_of(owner, unknown_arguments))
        weights = layers.weights_of(block)
        inputs = _inputs(scope.node.params, weights)
        call = Call(scope.node, [block, run.outside(SYMBOL_API), *inputs], weights)
        results = list(leaves(calls.enter(run, Closure(scope.node, owner=owner), call)))
    except Raised:
        run.explorer.ended_in_raise(path)
    except TooLong:
        pass
    else:
        tensors.refuse_arrays(run, results, scope.node.name)
        symbols = [value for value in results if isinstance(value, Symbol)]
        # Each output gets a gradient of its own, which counts as a use.
        run.outputs = [tensors.copy(run, value, scope.node.name) for value in symbols]
        run.is_complete = True
    return run


def _inputs(signature: cst.Parameters, weights: dict[str, Symbol]) -> list[Value]:
    parameters = [*signature.posonly_params, *signature.params][2:]
    inputs = [
        weights.get(parameter.name.value) or _input(parameter, is_first=not position)
        for position, parameter in enumerate(parameters)
    ]
    if isinstance(signature.star_arg, cst.Param):
        kind = Kind.ARGUMENT if parameters else Kind.GRAPH
        inputs += [Symbol(kind) for _ in range(_SMALL_GUESS)]
    return inputs


def _input(parameter: cst.Param, is_first: bool) -> Value:
    annotation = walk(parameter.annotation) if parameter.annotation else ()
    names = {
        node.attr.value if isinstance(node, cst.Attribute) else node.value
        for node in annotation
        if isinstance(node, cst.Name | cst.Attribute)
    }
    default = parameter.default
    is_optional = isinstance(default, cst.Name) and default.value == "None"
    if names & _NUMBER_TYPES or (default and not is_optional):
        return Unknown()
    is_listed = bool(names & _LIST_TYPES)
    is_graph = is_first or bool(names & _TENSOR_TYPES)
    return Symbol(Kind.GRAPH if is_graph else Kind.ARGUMENT, is_listed=is_listed)


@query()
def _sets_numpy_mode(outline: Outline) -> bool:
    is_spelled = "set_np" in outline.text or "np_array" in outline.text
    return is_spelled and bool(_SETS_NUMPY_MODE.search(tightened(outline.text)))


def _uses_numpy_mode(scope: Scope, owner: Class | None) -> bool:
    classes = project_classes(owner) if owner else []
    texts = [tightened(scope.tree.text), *(cls.text for cls in classes)]
    return any(map(_USES_NUMPY_MODE.search, texts)) or any(map(_is_decorated_for_numpy, classes))


def _is_decorated_for_numpy(cls: Class) -> bool:
    text = cls.outline.text
    decorated = rf"@[\w.]*\buse_np(_array)?\b.*\n(\s*@.*\n)*\s*class {re.escape(cls.name)}\b"
    return "use_np" in text and bool(re.search(decorated, tightened(text)))
