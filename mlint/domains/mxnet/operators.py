"""Python's operators on traced values: arithmetic, comparison, truth, indexing and iteration."""

from __future__ import annotations

import operator
from collections.abc import Callable
from contextlib import suppress

from mlint.domains.mxnet import objects, tensors
from mlint.domains.mxnet.run import GraphRun
from mlint.domains.mxnet.values import (
    MAX_ITEMS,
    OPEN,
    Certainty,
    EagerArray,
    GluonLayer,
    GraphNode,
    Opaque,
    Traced,
    TracedObject,
    Unseen,
    fingerprint,
    is_constant,
)
from mlint.syntax import cst
from mlint.values import constants

_ORDERINGS: dict[str, Callable[[Traced, Traced], bool]] = {
    "LessThan": operator.lt,
    "LessThanEqual": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanEqual": operator.ge,
}
_NEGATIONS = {"NotEqual": "Equal", "IsNot": "Is", "NotIn": "In"}


def binary(
    run: GraphRun, at: cst.CSTNode, operation: cst.CSTNode, left: Traced, right: Traced
) -> Traced:
    name = type(operation).__name__.removesuffix("Assign")
    if name == "Add" and (isinstance(left, list | tuple) or isinstance(right, list | tuple)):
        joined = (members(run, at, left) + members(run, at, right))[:MAX_ITEMS]
        return tuple(joined) if isinstance(left, tuple) else joined
    if name == "Multiply" and isinstance(right, list | tuple):
        left, right = right, left
    if name == "Multiply" and isinstance(left, list | tuple):
        return (left * count_of(run, right))[:MAX_ITEMS]
    if isinstance(left, str):
        return Unseen()
    if isinstance(left, GraphNode) or isinstance(right, GraphNode):
        return tensors.arithmetic(run, at, name, left, right)
    for side, (one, other) in enumerate([(left, right), (right, left)]):
        if isinstance(one, EagerArray):
            return one
        if isinstance(one, Unseen) and not isinstance(other, EagerArray):
            return one.derived((name, side, fingerprint(other)))
    are_numbers = isinstance(left, int | float) and isinstance(right, int | float)
    result = constants.arithmetic(operation, left, right) if are_numbers else None
    return result if isinstance(result, int | float) else Unseen()


def compare(run: GraphRun, at: cst.CSTNode, name: str, left: Traced, right: Traced) -> Traced:
    """A bool, unless it compares tensors."""
    if name.endswith(("Equal", "Than")) and _compares_tensors(left, right):
        return tensors.arithmetic(run, at, name, left, right)
    if name in _NEGATIONS:
        return not compare(run, at, _NEGATIONS[name], left, right)
    if name == "In":
        return _contains(run, at, right, left)
    if name not in _ORDERINGS:
        return _equal(run, at, left, right)
    if isinstance(left, int | float) and isinstance(right, int | float):
        return _ORDERINGS[name](left, right)
    subject = next((side for side in (left, right) if isinstance(side, Opaque)), Unseen())
    return run.decide(at, subject, (name, fingerprint(left), fingerprint(right)))


def truth(run: GraphRun, at: cst.CSTNode, value: Traced) -> bool:
    if isinstance(value, GraphNode):
        return tensors.truth(run, at, value)
    if isinstance(value, TracedObject) and value.container:
        return bool(members(run, at, value))
    if isinstance(value, Unseen | EagerArray) and not isinstance(value, GluonLayer):
        return run.decide(at, value, "truth")
    return bool(value)


def count_of(run: GraphRun, value: Traced) -> int:
    if isinstance(value, int):
        return min(value, MAX_ITEMS)
    return min(run.options.guess, value.at_most if isinstance(value, Unseen) else MAX_ITEMS)


def members(run: GraphRun, at: cst.CSTNode, value: Traced) -> list[Traced]:
    """What iterating `value` gives."""
    if isinstance(value, TracedObject) and value.container:
        value = objects.children(run, value)
    if isinstance(value, dict) and OPEN in value:
        value = value[OPEN]
    if isinstance(value, list | tuple | dict | str):
        run.spend(len(value))
        return list(value)[:MAX_ITEMS]
    length = value.length if isinstance(value, GraphNode) else None
    return [item(run, at, value, index) for index in range(count_of(run, length))]


def item(run: GraphRun, at: cst.CSTNode, value: Traced, index: Traced) -> Traced:
    if isinstance(value, GraphNode):
        return tensors.item(run, at, value, index)
    if isinstance(value, EagerArray):
        return value
    if isinstance(value, TracedObject) and value.container:
        found = item(run, at, objects.children(run, value), index)
        is_slice = isinstance(index, slice) and isinstance(found, list)
        return TracedObject(container=value.container, children=found) if is_slice else found
    if isinstance(value, Unseen):
        return value.derived(("item", fingerprint(index)))
    if isinstance(value, list | tuple) and isinstance(index, slice):
        with suppress(TypeError, ValueError):
            return value[index]
        return value[: run.options.guess]
    with suppress(LookupError, TypeError):
        return value[fingerprint(index)]
    return _any_member(value)


def set_item(run: GraphRun, at: cst.Subscript, value: Traced, index: Traced, new: Traced) -> None:
    if isinstance(value, GraphNode):
        tensors.set_item(run, at, value, index, new)
    elif isinstance(value, Unseen):
        value.parts["item", fingerprint(index)] = new
    elif isinstance(value, dict):
        value[fingerprint(index)] = new
    elif isinstance(value, list):
        with suppress(LookupError, TypeError, ValueError):
            value[index] = new
        del value[MAX_ITEMS:]


def _any_member(collection: Traced) -> Traced:
    """An item at an index that is unknown, or past the guessed length."""
    held = collection if isinstance(collection, list | tuple) else ()
    if held and all(isinstance(value, GraphNode) for value in held):
        return GraphNode(min(value.kind for value in held))
    return Unseen()


def _compares_tensors(left: Traced, right: Traced) -> bool:
    sides = (left, right)
    is_plain = any(side is None or isinstance(side, str | bool | list | tuple) for side in sides)
    return not is_plain and any(isinstance(side, GraphNode) for side in sides)


def _equal(run: GraphRun, at: cst.CSTNode, left: Traced, right: Traced) -> bool:
    if left is right:
        return True
    if not isinstance(left, Unseen | GraphNode):
        left, right = right, left
    if not isinstance(left, Unseen | GraphNode):
        return fingerprint(left) == fingerprint(right)
    if _is_mxnets(left) and (_is_mxnets(right) or right is None):
        return False
    if isinstance(left, GluonLayer) or (
        isinstance(left, GraphNode) and left.kind == Certainty.TENSOR
    ):
        return False
    if right is None and left.answers.get("truth"):
        return False
    is_equal = run.decide(at, left, ("equals", fingerprint(right)), likely=False)
    if is_equal and is_constant(right):
        left.equals = (right,)
    return is_equal


def _is_mxnets(value: Traced) -> bool:
    return isinstance(value, Unseen) and value.name.startswith("mxnet.")


def _contains(run: GraphRun, at: cst.CSTNode, collection: Traced, value: Traced) -> bool:
    if isinstance(collection, str) and isinstance(value, str):
        return value in collection
    if isinstance(collection, list | tuple | dict) and OPEN not in collection:
        return any(_equal(run, at, value, member) for member in collection)
    subject = next((side for side in (collection, value) if isinstance(side, Opaque)), Unseen())
    return run.decide(at, subject, ("in", fingerprint(value), fingerprint(collection)))
