"""Values that can be worked out without running anything."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from mlint.semantic.flow import parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.values.containers import entries, is_mapping
from mlint.values.inference import infer, operator_operands
from mlint.values.model import (
    SHALLOW,
    Constant,
    Container,
    Context,
    Instance,
    Operand,
    Outside,
    Result,
    Value,
)
from mlint.values.names import called


class _NoConstant:
    def __repr__(self) -> str:
        return "UNKNOWN"


UNKNOWN: Any = _NoConstant()

_NAMED = {"math.inf": float("inf")}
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
_UNARY: dict[str, Callable[[Any], Any]] = {
    "Minus": operator.neg,
    "Plus": operator.pos,
    "Not": operator.not_,
    "BitInvert": lambda value: ~int(value),
}
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    **dict.fromkeys(("Equal", "Is"), operator.eq),
    **dict.fromkeys(("NotEqual", "IsNot"), operator.ne),
    "LessThan": operator.lt,
    "LessThanEqual": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanEqual": operator.ge,
    "In": lambda item, group: item in group,
    "NotIn": lambda item, group: item not in group,
}
_MAX_SIZE = 10_000
_MAX_NUMBER = 1e30


def constant(what: cst.BaseExpression | Operand | None, context: Context = None) -> Any:
    """The one value that it can have, or UNKNOWN. Lists and sets come back as tuples."""
    values = constants(what, context)
    return values[0] if values and values.count(values[0]) == len(values) else UNKNOWN


def constants(what: cst.BaseExpression | Operand | None, context: Context = None) -> list[Any]:
    """Each value that it can have. Some may be UNKNOWN."""
    return [_worked_out(value) for value in infer(what, context)]


def number(what: cst.BaseExpression | Operand | None, context: Context = None) -> float | None:
    value = constant(what, context)
    return value if type(value) in (int, float) else None


def string(what: cst.BaseExpression | Operand | None, context: Context = None) -> str | None:
    value = constant(what, context)
    return value if isinstance(value, str) else None


def truth(test: cst.BaseExpression, context: Context = None) -> bool | None:
    """How a test comes out, if that is certain."""
    if isinstance(test, cst.Comparison) and len(test.comparisons) == 1:
        compared = test.comparisons[0]
        sides = [infer(side, context) for side in (test.left, compared.comparator)]
        name = type(compared.operator).__name__
        is_object = sides[0] and all(isinstance(each, Instance) for each in sides[0])
        if name in ("Is", "IsNot") and is_object and sides[1] and not sides[1].present:
            return name == "IsNot"
    value = constant(test, context)
    return None if value is UNKNOWN else bool(value)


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


@query(start=UNKNOWN)
def _worked_out(value: Value) -> Any:
    if isinstance(value, Constant):
        return value.value
    if isinstance(value, Outside):
        return _NAMED.get(value.name, UNKNOWN)
    try:
        if isinstance(value, Container):
            return _collection(value)
        return _computed(value) if isinstance(value, Result) else UNKNOWN
    except (ArithmeticError, TypeError, ValueError):
        return UNKNOWN


def _collection(container: Container) -> Any:
    node, context = container.node, container.context
    if isinstance(node, cst.BinaryOperation):
        return arithmetic(
            node.operator, constant(node.left, context), constant(node.right, context)
        )
    held = entries(container)
    # With SHALLOW, what is put into a list later cannot be seen.
    is_named = isinstance(parent(node), cst.Assign | cst.AnnAssign)
    is_open = is_named and not isinstance(node, cst.Tuple)
    if is_open and (not held or (context is SHALLOW and scope_of(node).is_function)):
        return UNKNOWN
    if is_mapping(container) or not all(each.is_certain for each in held):
        return _converted(node, context)
    values = tuple(constant(each.operand) for each in held)
    return UNKNOWN if any(value is UNKNOWN for value in values) else values


def _computed(result: Result) -> Any:
    node, context = result.node, result.context
    operands = [constant(each, context) for each in operator_operands(node)]
    if any(each is UNKNOWN for each in operands):
        return UNKNOWN
    if isinstance(node, cst.UnaryOperation):
        return _UNARY[result.operation](*operands)
    if isinstance(node, cst.BinaryOperation | cst.AugAssign):
        return arithmetic(node.operator, *operands)
    if isinstance(node, cst.Comparison) and len(operands) == 2:
        return _COMPARISONS[type(node.comparisons[0].operator).__name__](*operands)
    return _converted(node, context)


def _converted(node: cst.CSTNode, context: Context) -> Any:
    if isinstance(node, cst.Call) and len(node.args) == 1 and called(node) in _CONVERSIONS:
        return _CONVERSIONS[called(node)](constant(node.args[0].value, context))
    return UNKNOWN
