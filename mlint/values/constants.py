"""Values that can be worked out without running anything."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from mlint.semantic.flow import Binding
from mlint.semantic.memo import query
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.values.names import Origin, alternatives, called, origins


class _Unknown:
    def __repr__(self) -> str:
        return "UNKNOWN"


UNKNOWN: Any = _Unknown()

_NAMED = {"True": True, "False": False, "None": None, "math.inf": float("inf")}
_NAMED["numpy.inf"] = _NAMED["sys.maxsize"] = float("inf")
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "Add": operator.add,
    "Subtract": operator.sub,
    "Multiply": operator.mul,
    "Divide": operator.truediv,
    "FloorDivide": operator.floordiv,
    "Modulo": operator.mod,
    "Power": lambda base, power: base**power if abs(power) <= 64 else UNKNOWN,
    "LeftShift": lambda value, bits: value << bits if bits <= 64 else UNKNOWN,
}
_CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    "int": int,
    "float": float,
    "len": len,
    **dict.fromkeys(("tuple", "list", "set", "frozenset"), tuple),
}
_MAX_SIZE = 10_000
_MAX_NUMBER = 1e30


@query(on_cycle=UNKNOWN)
def constant(node: cst.BaseExpression | None) -> Any:
    """The one value that `node` can have, or UNKNOWN. Lists and sets come back as tuples."""
    if node is None:
        return UNKNOWN
    if isinstance(node, cst.Name | cst.Attribute) or alternatives(node):
        values = [_origin_value(origin) for origin in origins(node)]
        return values[0] if values and values.count(values[0]) == len(values) else UNKNOWN
    try:
        return _computed(node)
    except (ArithmeticError, SyntaxError, TypeError, ValueError):
        return UNKNOWN


def number(node: cst.BaseExpression | None) -> float | None:
    value = constant(node)
    return value if type(value) in (int, float) else None


def string(node: cst.BaseExpression | None) -> str | None:
    value = constant(node)
    return value if isinstance(value, str) else None


def arithmetic(operation: cst.CSTNode, left: Any, right: Any) -> Any:
    """The result for two known operands, if it is of a reasonable size."""
    name = type(operation).__name__.removesuffix("Assign")
    if left is UNKNOWN or right is UNKNOWN or name not in _ARITHMETIC:
        return UNKNOWN
    sizes = [len(each) if isinstance(each, str | bytes | tuple) else each for each in (left, right)]
    is_sized = sizes != [left, right]
    try:
        limit = _MAX_SIZE if is_sized else _MAX_NUMBER
        if max(map(abs, sizes)) > limit or (is_sized and name == "Modulo"):
            return UNKNOWN
        if is_sized and name == "Multiply" and sizes[0] * sizes[1] > _MAX_SIZE:
            return UNKNOWN
        return _ARITHMETIC[name](left, right)
    except (ArithmeticError, TypeError, ValueError):
        return UNKNOWN


def _origin_value(origin: Origin) -> Any:
    if isinstance(origin, str):
        return _NAMED.get(origin, UNKNOWN)
    if isinstance(origin, Binding | cst.Name | cst.Attribute):
        return UNKNOWN
    if not isinstance(origin, cst.BaseExpression):
        return UNKNOWN
    value = constant(origin)
    # A local or empty collection is there to be filled.
    is_mutable = isinstance(value, tuple) and not isinstance(origin, cst.Tuple)
    return UNKNOWN if is_mutable and (not value or scope_of(origin).is_function) else value


def _computed(node: cst.BaseExpression) -> Any:
    if isinstance(node, cst.Integer | cst.Float):
        return node.evaluated_value
    if isinstance(node, cst.SimpleString):
        # Escapes would need Python's own parser, which warns about the odd ones.
        is_plain = "b" not in node.prefix and ("\\" not in node.value or "r" in node.prefix)
        return node.raw_value if is_plain else UNKNOWN
    if isinstance(node, cst.Tuple | cst.List | cst.Set):
        values = tuple(
            constant(each.value) if isinstance(each, cst.Element) else UNKNOWN
            for each in node.elements
        )
        return UNKNOWN if any(value is UNKNOWN for value in values) else values
    if isinstance(node, cst.UnaryOperation) and isinstance(node.operator, cst.Minus):
        return -constant(node.expression)
    if isinstance(node, cst.BinaryOperation):
        return arithmetic(node.operator, constant(node.left), constant(node.right))
    if isinstance(node, cst.Call) and len(node.args) == 1 and called(node) in _CONVERSIONS:
        return _CONVERSIONS[called(node)](constant(node.args[0].value))
    return UNKNOWN
