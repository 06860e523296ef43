"""What MXNet's operators do to graph values, and which operations they refuse."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from mlint.domains.mxnet import operations as facts
from mlint.domains.mxnet.run import Run
from mlint.domains.mxnet.values import (
    Array,
    Call,
    Kind,
    Method,
    Symbol,
    Unknown,
    Use,
    Value,
    key_of,
)
from mlint.syntax import cst


def node(run: Run, uses: Iterable[Use], kind: Kind, key: Hashable = None) -> Symbol:
    """A new node, or the one that already computes `key`, since MXNet would merge the two."""
    made = Symbol(kind, tuple(uses))
    found: Symbol = made if key is None else run.known.setdefault(key, made)
    return found


def copy(run: Run, value: Symbol, at: cst.CSTNode) -> Symbol:
    return node(run, [run.use(value, at)], value.kind)


def black_box(run: Run, call: Call, kind: Kind) -> Symbol:
    """What unreadable code makes of its arguments. It is assumed not to join their gradients."""
    copies = [copy(run, value, call.node) for value in call.symbols]
    return node(run, [run.use(value, call.node) for value in copies], kind)


def operator(run: Run, name: str, call: Call) -> Value:
    """`F.name(...)`."""
    if name in facts.EAGER_FUNCTIONS:
        run.needs_eager(call.node, "missing function", getattr(call.node, "func", None))
    refuse_arrays(run, call.values, call.node)
    keywords = {word: value for word, value in call.keywords.items() if word != "name"}
    first = [keywords[word] for word in facts.FIRST_OPERANDS if word in keywords]
    rest = [keywords[word] for word in keywords if word not in facts.FIRST_OPERANDS]
    ordered = Call(call.node, [*call.args, *first, *rest])
    operands = ordered.symbols
    if not facts.TAKES_A_NUMBER_FIRST.match(name):
        for value in ordered.args[: None if facts.TAKES_ONLY_TENSORS.match(name) else 1]:
            prove_tensor(value)
    if name == "identity":
        run.copied.update(operands)
    if name in facts.SEPARATE_GRADIENTS:
        return black_box(run, ordered, Kind.TENSOR)
    frozen = facts.OPERAND_WITHOUT_GRADIENT.get(name)
    uses = [
        run.use(value, call.node, name not in facts.NO_GRADIENT and position != frozen)
        for position, value in enumerate(operands)
    ]
    is_add = name in facts.ADDS and len(operands) == 2
    key = ("Add", *operands) if is_add else (name, key_of(call.args), key_of(keywords))
    result = node(run, uses, Kind.TENSOR, None if facts.NEVER_MERGED.search(name) else key)
    result.is_add = is_add
    if name in facts.SPLITS and isinstance(count := call.get(1, "num_outputs"), int):
        result.length = count
    return result


def ndarray_function(run: Run, call: Call) -> Value:
    """`nd.name(...)`."""
    if not (symbols := call.symbols):
        return array(run, call.node)
    run.needs_eager(
        call.node,
        "nd function",
        getattr(call.node, "func", None),
        lambda: any(value.kind >= Kind.GRAPH for value in symbols),
    )
    return black_box(run, call, max(value.kind for value in symbols))


def array(run: Run, origin: cst.CSTNode) -> Array:
    return Array(origin, is_local=not run.is_building and not run.stand_in)


def refuse_arrays(run: Run, values: Iterable[Value], at: cst.CSTNode) -> None:
    """These values are about to become part of the graph."""
    for value in values:
        if isinstance(value, Array):
            run.needs_eager(value.origin if value.is_local else at, "array", value.origin)


def arithmetic(run: Run, at: cst.CSTNode, name: str, left: Value, right: Value) -> Symbol:
    """A binary operator or a comparison, with a graph value on at least one side."""
    symbols = [value for value in (left, right) if isinstance(value, Symbol)]
    kind = max(value.kind for value in symbols)
    if kind >= Kind.GRAPH:
        refuse_arrays(run, (left, right), at)
    has_number = any(isinstance(value, int | float) for value in (left, right))
    if kind == Kind.GRAPH and (not name.startswith("Add") or has_number):
        kind = Kind.TENSOR
    has_gradient = not name.endswith(("Equal", "Than"))
    uses = [run.use(value, at, has_gradient) for value in symbols]
    result = node(run, uses, kind, (name, key_of(left), key_of(right)))
    result.is_add = name == "Add" and len(symbols) == 2
    return result


def update_in_place(
    run: Run, at: cst.AugAssign, name: str, target: Symbol, operand: Value
) -> Symbol:
    """`target += operand` and the like."""
    result = arithmetic(run, at, f"{name}InPlace", target, operand)

    def is_certain() -> bool:
        involved = [value for value in (target, operand, result) if isinstance(value, Symbol)]
        may_be_lists = any(value.is_listed and value.kind < Kind.TENSOR for value in involved)
        surest = max(target.kind, operand.kind if isinstance(operand, Symbol) else Kind.DERIVED)
        is_graph = target.kind >= Kind.ARGUMENT and surest >= Kind.GRAPH
        return target.kind == Kind.TENSOR or (is_graph and not may_be_lists)

    if name in facts.EAGER_OPERATORS:
        run.needs_eager(at, facts.EAGER_OPERATORS[name], at.target, is_certain)
    return result


def attribute(run: Run, at: cst.CSTNode, value: Symbol, name: str) -> Value:
    if name == "__class__":
        return run.outside(f"{facts.SYMBOL_API}.Symbol")
    if name in facts.EAGER_ATTRIBUTES or name in facts.EAGER_METHODS:
        # What a child block returns may be a list or a dict, and those have `copy` too.
        least_for_copy = Kind.TENSOR if value.operands else Kind.GRAPH
        least = least_for_copy if name == "copy" else Kind.ARGUMENT
        run.needs_eager(at, name, getattr(at, "value", None), lambda: is_one(value, least))
        if name == "T":
            return copy(run, value, at)
    if name in facts.EAGER_ATTRIBUTES:
        return value.part(name, Unknown)
    value.is_listed |= name in facts.LIST_METHODS
    return Method(value, name)


def method(run: Run, value: Symbol, name: str, call: Call) -> Value:
    bound = Call(call.node, [value, *call.args], call.keywords)
    if name in facts.TENSOR_METHODS and value.kind >= Kind.ARGUMENT:
        return operator(run, name, bound)
    if name == "copy" and value.kind < Kind.TENSOR:
        return value  # What shows the copy to be a list shows it of the original.
    if name in ("detach", "copy", "as_in_context"):
        return node(run, [run.use(value, call.node, name != "detach")], value.kind)
    return Unknown() if name in facts.EAGER_METHODS else black_box(run, bound, Kind.DERIVED)


def item(run: Run, at: cst.CSTNode, value: Symbol, index: Value) -> Value:
    if is_tensor_index(index):
        run.needs_eager(at, "index", getattr(at, "value", None), lambda: is_one(value))
        return node(run, [run.use(value, at)], value.kind)
    value.is_listed = True
    if isinstance(index, int) and index < 0 and value.length:
        index += value.length
    return value.part(key_of(index), lambda: node(run, [run.use(value, at)], value.kind))


def set_item(run: Run, at: cst.Subscript, value: Symbol, index: Value, new: Value) -> None:
    fills = is_tensor_index(index) or isinstance(new, int | float)
    least = Kind.ARGUMENT if is_tensor_index(index) else Kind.GRAPH
    run.needs_eager(
        at,
        "item assignment",
        at.value,
        lambda: value.kind == Kind.TENSOR or (fills and is_one(value, least)),
    )
    value.is_listed |= not fills
    value.parts[key_of(index)] = new


def truth(run: Run, at: cst.CSTNode, value: Symbol) -> bool:
    run.needs_eager(at, "truth", at, lambda: value.kind == Kind.TENSOR)
    return run.decide(at, value, "truth")


def prove_tensor(value: Value) -> None:
    if isinstance(value, Symbol) and value.kind > Kind.DERIVED:
        value.kind = Kind.TENSOR


def is_one(value: Symbol, least: Kind = Kind.ARGUMENT) -> bool:
    """Whether it is a graph value, and nothing suggests a list of them."""
    return value.kind == Kind.TENSOR or (value.kind >= least and not value.is_listed)


def is_tensor_index(index: Value) -> bool:
    """No list takes such an index, and no Symbol either."""
    if isinstance(index, Symbol):
        return index.kind >= Kind.GRAPH
    return index is None or index is ... or isinstance(index, tuple | list | Array)
