"""What MXNet's operators do to graph values, and which operations they refuse."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from mlint.domains.mxnet import operations as facts
from mlint.domains.mxnet.run import GraphRun
from mlint.domains.mxnet.values import (
    Certainty,
    EagerArray,
    GraphEdge,
    GraphNode,
    OutsideMethod,
    Traced,
    TracedCall,
    Unseen,
    fingerprint,
)
from mlint.syntax import cst


def node(
    run: GraphRun, uses: Iterable[GraphEdge], kind: Certainty, key: Hashable = None
) -> GraphNode:
    """A new node, or the one that already computes `key`, since MXNet would merge the two."""
    made = GraphNode(kind, tuple(uses))
    found: GraphNode = made if key is None else run.known.setdefault(key, made)
    return found


def copy(run: GraphRun, value: GraphNode, at: cst.CSTNode) -> GraphNode:
    return node(run, [run.use(value, at)], value.kind)


def black_box(run: GraphRun, call: TracedCall, kind: Certainty) -> GraphNode:
    """What unreadable code makes of its arguments. It is assumed not to join their gradients."""
    copies = [copy(run, value, call.node) for value in call.symbols]
    return node(run, [run.use(value, call.node) for value in copies], kind)


def operator(run: GraphRun, name: str, call: TracedCall) -> Traced:
    """`F.name(...)`."""
    if name in facts.EAGER_FUNCTIONS:
        run.needs_eager(call.node, "missing function", getattr(call.node, "func", None))
    refuse_arrays(run, call.values, call.node)
    keywords = {word: value for word, value in call.keywords.items() if word != "name"}
    first = [keywords[word] for word in facts.FIRST_OPERANDS if word in keywords]
    rest = [keywords[word] for word in keywords if word not in facts.FIRST_OPERANDS]
    ordered = TracedCall(call.node, [*call.args, *first, *rest])
    operands = ordered.symbols
    if not facts.TAKES_A_NUMBER_FIRST.match(name):
        for value in ordered.args[: None if facts.TAKES_ONLY_TENSORS.match(name) else 1]:
            prove_tensor(value)
    if name == "identity":
        run.copied.update(operands)
    if name in facts.SEPARATE_GRADIENTS:
        return black_box(run, ordered, Certainty.TENSOR)
    frozen = facts.OPERAND_WITHOUT_GRADIENT.get(name)
    uses = [
        run.use(value, call.node, name not in facts.NO_GRADIENT and position != frozen)
        for position, value in enumerate(operands)
    ]
    is_add = name in facts.ADDS and len(operands) == 2
    key = ("Add", *operands) if is_add else (name, fingerprint(call.args), fingerprint(keywords))
    result = node(run, uses, Certainty.TENSOR, None if facts.NEVER_MERGED.search(name) else key)
    result.is_add = is_add
    if name in facts.SPLITS and isinstance(count := call.get(1, "num_outputs"), int):
        result.length = count
    return result


def ndarray_function(run: GraphRun, call: TracedCall) -> Traced:
    """`nd.name(...)`."""
    if not (symbols := call.symbols):
        return array(run, call.node)
    run.needs_eager(
        call.node,
        "nd function",
        getattr(call.node, "func", None),
        lambda: any(value.kind >= Certainty.GRAPH for value in symbols),
    )
    return black_box(run, call, max(value.kind for value in symbols))


def array(run: GraphRun, origin: cst.CSTNode) -> EagerArray:
    return EagerArray(origin, is_local=not run.is_building and not run.stand_in)


def refuse_arrays(run: GraphRun, values: Iterable[Traced], at: cst.CSTNode) -> None:
    """These values are about to become part of the graph."""
    for value in values:
        if isinstance(value, EagerArray):
            run.needs_eager(value.origin if value.is_local else at, "array", value.origin)


def arithmetic(run: GraphRun, at: cst.CSTNode, name: str, left: Traced, right: Traced) -> GraphNode:
    """A binary operator or a comparison, with a graph value on at least one side."""
    symbols = [value for value in (left, right) if isinstance(value, GraphNode)]
    kind = max(value.kind for value in symbols)
    if kind >= Certainty.GRAPH:
        refuse_arrays(run, (left, right), at)
    has_number = any(isinstance(value, int | float) for value in (left, right))
    if kind == Certainty.GRAPH and (not name.startswith("Add") or has_number):
        kind = Certainty.TENSOR
    has_gradient = not name.endswith(("Equal", "Than"))
    uses = [run.use(value, at, has_gradient) for value in symbols]
    result = node(run, uses, kind, (name, fingerprint(left), fingerprint(right)))
    result.is_add = name == "Add" and len(symbols) == 2
    return result


def update_in_place(
    run: GraphRun, at: cst.AugAssign, name: str, target: GraphNode, operand: Traced
) -> GraphNode:
    """`target += operand` and the like."""
    result = arithmetic(run, at, f"{name}InPlace", target, operand)

    def is_certain() -> bool:
        involved = [value for value in (target, operand, result) if isinstance(value, GraphNode)]
        may_be_lists = any(value.is_listed and value.kind < Certainty.TENSOR for value in involved)
        surest = max(
            target.kind, operand.kind if isinstance(operand, GraphNode) else Certainty.DERIVED
        )
        is_graph = target.kind >= Certainty.ARGUMENT and surest >= Certainty.GRAPH
        return target.kind == Certainty.TENSOR or (is_graph and not may_be_lists)

    if name in facts.EAGER_OPERATORS:
        run.needs_eager(at, facts.EAGER_OPERATORS[name], at.target, is_certain)
    return result


def attribute(run: GraphRun, at: cst.CSTNode, value: GraphNode, name: str) -> Traced:
    if name == "__class__":
        return run.outside(f"{facts.SYMBOL_API}.Symbol")
    if name in facts.EAGER_ATTRIBUTES or name in facts.EAGER_METHODS:
        # What a child block returns may be a list or a dict, and those have `copy` too.
        least_for_copy = Certainty.TENSOR if value.operands else Certainty.GRAPH
        least = least_for_copy if name == "copy" else Certainty.ARGUMENT
        run.needs_eager(at, name, getattr(at, "value", None), lambda: is_one(value, least))
        if name == "T":
            return copy(run, value, at)
    if name in facts.EAGER_ATTRIBUTES:
        return value.part(name, Unseen)
    value.is_listed |= name in facts.LIST_METHODS
    return OutsideMethod(value, name)


def method(run: GraphRun, value: GraphNode, name: str, call: TracedCall) -> Traced:
    bound = TracedCall(call.node, [value, *call.args], call.keywords)
    if name in facts.TENSOR_METHODS and value.kind >= Certainty.ARGUMENT:
        return operator(run, name, bound)
    if name == "copy" and value.kind < Certainty.TENSOR:
        return value  # What shows the copy to be a list shows it of the original.
    if name in ("detach", "copy", "as_in_context"):
        return node(run, [run.use(value, call.node, name != "detach")], value.kind)
    return Unseen() if name in facts.EAGER_METHODS else black_box(run, bound, Certainty.DERIVED)


def item(run: GraphRun, at: cst.CSTNode, value: GraphNode, index: Traced) -> Traced:
    if is_tensor_index(index):
        run.needs_eager(at, "index", getattr(at, "value", None), lambda: is_one(value))
        return node(run, [run.use(value, at)], value.kind)
    value.is_listed = True
    if isinstance(index, int) and index < 0 and value.length:
        index += value.length
    return value.part(fingerprint(index), lambda: node(run, [run.use(value, at)], value.kind))


def set_item(
    run: GraphRun, at: cst.Subscript, value: GraphNode, index: Traced, new: Traced
) -> None:
    fills = is_tensor_index(index) or isinstance(new, int | float)
    least = Certainty.ARGUMENT if is_tensor_index(index) else Certainty.GRAPH
    run.needs_eager(
        at,
        "item assignment",
        at.value,
        lambda: value.kind == Certainty.TENSOR or (fills and is_one(value, least)),
    )
    value.is_listed |= not fills
    value.parts[fingerprint(index)] = new


def truth(run: GraphRun, at: cst.CSTNode, value: GraphNode) -> bool:
    run.needs_eager(at, "truth", at, lambda: value.kind == Certainty.TENSOR)
    return run.decide(at, value, "truth")


def prove_tensor(value: Traced) -> None:
    if isinstance(value, GraphNode) and value.kind > Certainty.DERIVED:
        value.kind = Certainty.TENSOR


def is_one(value: GraphNode, least: Certainty = Certainty.ARGUMENT) -> bool:
    """Whether it is a graph value, and nothing suggests a list of them."""
    return value.kind == Certainty.TENSOR or (value.kind >= least and not value.is_listed)


def is_tensor_index(index: Traced) -> bool:
    """No list takes such an index, and no Symbol either."""
    if isinstance(index, GraphNode):
        return index.kind >= Certainty.GRAPH
    return index is None or index is ... or isinstance(index, tuple | list | EagerArray)


def unreadable(run: GraphRun, given: TracedCall) -> Traced:
    """The result of code that cannot be followed."""
    if given.symbols:
        return black_box(run, given, Certainty.DERIVED)
    api = run.outside(facts.SYMBOL_API)
    tells_mode = any(value is api or getattr(value, "tells_mode", 0) for value in given.values)
    return Unseen(tells_mode=tells_mode)
