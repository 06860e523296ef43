"""Python's operators on traced values: arithmetic, comparison, truth, indexing and iteration."""

from __future__ import annotations

import operator
from collections.abc import Callable
from contextlib import suppress

from mlint.domains.mxnet import objects, tensors
from mlint.domains.mxnet.run import Run
from mlint.domains.mxnet.values import (
    MAX_ITEMS,
    OPEN,
    Array,
    Instance,
    Kind,
    Layer,
    Opaque,
    Symbol,
    Unknown,
    Value,
    is_constant,
    key_of,
)
from mlint.syntax import cst
from mlint.values import constants

_ORDERINGS: dict[str, Callable[[Value, Value], bool]] = {
    "LessThan": operator.lt,
    "LessThanEqual": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanEqual": operator.ge,
}
_NEGATIONS = {"NotEqual": "Equal", "IsNot": "Is", "NotIn": "In"}


def binary(run: Run, at: cst.CSTNode, operation: cst.CSTNode, left: Value, right: Value) -> Value:
    name = type(operation).__name__.removesuffix("Assign")
    if name == "Add" and (isinstance(left, list | tuple) or isinstance(right, list | tuple)):
        joined = (members(run, at, left) + members(run, at, right))[:MAX_ITEMS]
        return tuple(joined) if isinstance(left, tuple) else joined
    if name == "Multiply" and isinstance(right, list | tuple):
        left, right = right, left
    if name == "Multiply" and isinstance(left, list | tuple):
        return (left * count_of(run, right))[:MAX_ITEMS]
    if isinstance(left, str):
        return Unknown()
    if isinstance(left, Symbol) or isinstance(right, Symbol):
        return tensors.arithmetic(run, at, name, left, right)
    for side, (one, other) in enumerate([(left, right), (right, left)]):
        if isinstance(one, Array):
            return one
        if isinstance(one, Unknown) and not isinstance(other, Array):
            return one.derived((name, side, key_of(other)))
    are_numbers = isinstance(left, int | float) and isinstance(right, int | float)
    result = constants.arithmetic(operation, left, right) if are_numbers else None
    return result if isinstance(result, int | float) else Unknown()


def compare(run: Run, at: cst.CSTNode, name: str, left: Value, right: Value) -> Value:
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
    subject = next((side for side in (left, right) if isinstance(side, Opaque)), Unknown())
    return run.decide(at, subject, (name, key_of(left), key_of(right)))


def truth(run: Run, at: cst.CSTNode, value: Value) -> bool:
    if isinstance(value, Symbol):
        return tensors.truth(run, at, value)
    if isinstance(value, Instance) and value.container:
        return bool(members(run, at, value))
    if isinstance(value, Unknown | Array) and not isinstance(value, Layer):
        return run.decide(at, value, "truth")
    return bool(value)


def count_of(run: Run, value: Value) -> int:
    if isinstance(value, int):
        return min(value, MAX_ITEMS)
    return min(run.options.guess, value.at_most if isinstance(value, Unknown) else MAX_ITEMS)


def members(run: Run, at: cst.CSTNode, value: Value) -> list[Value]:
    """What iterating `value` gives."""
    if isinstance(value, Instance) and value.container:
        value = objects.children(run, value)
    if isinstance(value, dict) and OPEN in value:
        value = value[OPEN]
    if isinstance(value, list | tuple | dict | str):
        run.spend(len(value))
        return list(value)[:MAX_ITEMS]
    length = value.length if isinstance(value, Symbol) else None
    return [item(run, at, value, index) for index in range(count_of(run, length))]


def item(run: Run, at: cst.CSTNode, value: Value, index: Value) -> Value:
    if isinstance(value, Symbol):
        return tensors.item(run, at, value, index)
    if isinstance(value, Array):
        return value
    if isinstance(value, Instance) and value.container:
        found = item(run, at, objects.children(run, value), index)
        is_slice = isinstance(index, slice) and isinstance(found, list)
        return Instance(container=value.container, children=found) if is_slice else found
    if isinstance(value, Unknown):
        return value.derived(("item", key_of(index)))
    if isinstance(value, list | tuple) and isinstance(index, slice):
        with suppress(TypeError, ValueError):
            return value[index]
        return value[: run.options.guess]
    with suppress(LookupError, TypeError):
        return value[key_of(index)]
    return _any_member(value)


def set_item(run: Run, at: cst.Subscript, value: Value, index: Value, new: Value) -> None:
    if isinstance(value, Symbol):
        tensors.set_item(run, at, value, index, new)
    elif isinstance(value, Unknown):
        value.parts["item", key_of(index)] = new
    elif isinstance(value, dict):
        value[key_of(index)] = new
    elif isinstance(value, list):
        with suppress(LookupError, TypeError, ValueError):
            value[index] = new
        del value[MAX_ITEMS:]


def _any_member(collection: Value) -> Value:
    """An item at an index that is unknown, or past the guessed length."""
    held = collection if isinstance(collection, list | tuple) else ()
    if held and all(isinstance(value, Symbol) for value in held):
        return Symbol(min(value.kind for value in held))
    return Unknown()


def _compares_tensors(left: Value, right: Value) -> bool:
    sides = (left, right)
    is_plain = any(side is None or isinstance(side, str | bool | list | tuple) for side in sides)
    return not is_plain and any(isinstance(side, Symbol) for side in sides)


def _equal(run: Run, at: cst.CSTNode, left: Value, right: Value) -> bool:
    if left is right:
        return True
    if not isinstance(left, Unknown | Symbol):
        left, right = right, left
    if not isinstance(left, Unknown | Symbol):
        return key_of(left) == key_of(right)
    if _is_mxnets(left) and (_is_mxnets(right) or right is None):
        return False
    if isinstance(left, Layer) or (isinstance(left, Symbol) and left.kind == Kind.TENSOR):
        return False
    if right is None and left.answers.get("truth"):
        return False
    is_equal = run.decide(at, left, ("equals", key_of(right)), likely=False)
    if is_equal and is_constant(right):
        left.equals = (right,)
    return is_equal


def _is_mxnets(value: Value) -> bool:
    return isinstance(value, Unknown) and value.name.startswith("mxnet.")


def _contains(run: Run, at: cst.CSTNode, collection: Value, value: Value) -> bool:
    if isinstance(collection, str) and isinstance(value, str):
        return value in collection
    if isinstance(collection, list | tuple | dict) and OPEN not in collection:
        return any(_equal(run, at, value, member) for member in collection)
    subject = next((side for side in (collection, value) if isinstance(side, Opaque)), Unknown())
    return run.decide(at, subject, ("in", key_of(value), key_of(collection)))
