"""Where code reads a size from a tensor: `x.size(0)`, `x.shape[1]` or `b, c, h, w = x.shape`."""

from __future__ import annotations

from typing import NamedTuple

from mlint.semantic.bindings import binding_at
from mlint.semantic.flow import parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope
from mlint.syntax import cst
from mlint.syntax.trees import last_word
from mlint.values.calls import argument, method_name, receiver
from mlint.values.constants import constant
from mlint.values.inference import infer
from mlint.values.model import SHALLOW
from mlint.values.names import origins


class Reading(NamedTuple):
    tensor: cst.BaseExpression
    axis: int
    rank: int | None = None  # An unpacking of the whole shape shows it.


def reading_at(node: cst.CSTNode) -> Reading | None:
    """`node` is an expression, or a variable that an unpacking binds."""
    if isinstance(node, cst.Name):
        return _unpacked(node)
    if isinstance(node, cst.Call) and method_name(node) == "size":
        axis, tensor = integer(argument(node, 0, "dim")), receiver(node)
        return Reading(tensor, axis) if tensor and axis is not None else None
    if isinstance(node, cst.Subscript) and isinstance(index := node.slice[0].slice, cst.Index):
        tensor = _measured(node.value)
        axis = integer(index.value) if tensor else None
        return Reading(tensor, axis) if tensor and axis is not None else None
    return None


@query(start=())
def named_readings(scope: Scope) -> tuple[tuple[cst.Name, Reading], ...]:
    """The variables that are given a size."""
    if scope.digest.names.isdisjoint(("shape", "size")):
        return ()
    found = (
        (target, reading_at(target if binding.path else binding.value))
        for target, binding in scope.bound.items()
        if binding.kind == "assignment" and binding.value and isinstance(target, cst.Name)
    )
    return tuple((name, reading) for name, reading in found if reading)


def integer(node: cst.BaseExpression | None) -> int | None:
    value = constant(infer(node, SHALLOW)) if node else None
    return value if type(value) is int else None


def _unpacked(name: cst.Name) -> Reading | None:
    binding, targets = binding_at(name), parent(parent(name) or name)
    if not binding or binding.kind != "assignment" or len(binding.path) != 1:
        return None
    value, place = binding.value, binding.path[0]
    if place is None or not value or not isinstance(targets, cst.Tuple | cst.List):
        return None
    if isinstance(value, cst.Subscript) and isinstance(cut := value.slice[0].slice, cst.Slice):
        tensor, start = _measured(value.value), integer(cut.lower) if cut.lower else 0
        is_plain = start is not None and not cut.step and place >= 0
        return Reading(tensor, (start or 0) + place) if tensor and is_plain else None
    is_whole = all(isinstance(each, cst.Element) for each in targets.elements)
    tensor = _measured(value)
    return Reading(tensor, place, len(targets.elements) if is_whole else None) if tensor else None


def _measured(node: cst.BaseExpression) -> cst.BaseExpression | None:
    """The `x` of `x.shape` or `x.size()`, which may be kept in a variable."""
    found = origins(node) if isinstance(node, cst.Name) else (node,)
    whole = found[0] if len(found) == 1 else None
    if isinstance(whole, cst.Attribute) and last_word(whole) == "shape":
        return whole.value
    is_size = isinstance(whole, cst.Call) and method_name(whole) == "size" and not whole.args
    return receiver(whole) if is_size and isinstance(whole, cst.Call) else None
