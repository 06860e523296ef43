"""`infer`, and the four things that can be done with a value.

Each of these needs all the others, so this module holds only the questions. `variables`,
`attributes`, `results` and `containers` register the answers. Every answer goes through its inputs
value by value, so that more input never gives less, and a cycle can start from nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from mlint.base.dispatch import by_class
from mlint.semantic.memo import query
from mlint.syntax import cst
from mlint.values.model import (
    MAX_ENCLOSURE,
    NOTHING,
    SOMETHING,
    UNKNOWN_VALUE,
    At,
    Constant,
    Context,
    Invocation,
    Key,
    Operand,
    Part,
    Result,
    Stage,
    Value,
    Values,
    only,
    union,
)

_Meaning = TypeVar("_Meaning", bound=Callable[..., Values])
_MEANINGS: dict[str, Callable[[Any, Context], Values]] = {}


def infer(what: cst.BaseExpression | Operand | None, context: Context = None) -> Values:
    """All that an expression or an operand can be. An argument that is left out is unknown."""
    if type(what) is At:
        what, context = what
    elif type(what) is Values:
        return what
    if type(what) is cst.Name:  # Its bindings are questions of their own.
        return _MEANINGS["Name"](what, context)
    return SOMETHING if what is None else _inferred(what, context)  # type: ignore[arg-type]


@query(start=NOTHING)
def _inferred(what: cst.BaseExpression | Stage, context: Context) -> Values:
    return _MEANINGS.get(type(what).__name__, _operation)(what, context)


def meaning_of(*kinds: str) -> Callable[[_Meaning], _Meaning]:
    """Registers how to infer the nodes of these libcst classes."""

    def register(meaning: _Meaning) -> _Meaning:
        _MEANINGS.update(dict.fromkeys(kinds, meaning))
        return meaning

    return register


@by_class
def attribute_of(value: Value, name: str, at: At) -> Values:
    """`value.name`, as it is read at `at`."""
    return part_of(value, at, attribute=name)


@by_class
def item_of(value: Value, key: Key, at: At) -> Values:
    """`value[key]`, or what unpacking gives at that position."""
    return part_of(value, at, key=key)


@by_class
def element_of(value: Value, at: At) -> Values:
    """What a loop over `value` gives."""
    return part_of(value, at, key=...)


@by_class
def result_of(value: Value, invocation: Invocation) -> Values:
    """What calling `value` gives."""
    return only(outcome("", invocation))


def part_of(whole: Value, at: At, attribute: str = "", key: Key = None) -> Values:
    whole = whole if whole.enclosure < MAX_ENCLOSURE else UNKNOWN_VALUE
    return only(Part(at.node, whole, attribute, key))


def outcome(operation: str, invocation: Invocation, subject: Operand | None = None) -> Result:
    """The result of a call that is not entered."""
    if subject is None:
        subject = invocation.operand(0, "input")
    return Result(operation, invocation.call, invocation.context, subject, invocation, None)


@meaning_of("Integer", "Float", "SimpleString")
def _literal(node: cst.Integer | cst.Float | cst.SimpleString, context: Context) -> Values:
    if isinstance(node, cst.SimpleString):
        # Escapes would need Python's own parser, which warns about the odd ones.
        is_plain = "b" not in node.prefix and ("\\" not in node.value or "r" in node.prefix)
        return only(Constant(node, node.raw_value)) if is_plain else _operation(node, context)
    try:
        is_whole = isinstance(node, cst.Integer)
        return only(Constant(node, int(node.value, 0) if is_whole else float(node.value)))
    except ValueError:  # thousands of digits
        return _operation(node, context)


@meaning_of("IfExp", "BooleanOperation", "NamedExpr", "Await")
def _either(node: cst.BaseExpression, context: Context) -> Values:
    parts = [node.expression] if isinstance(node, cst.Await) else branches(node)
    return union(infer(part, context) for part in parts)


def branches(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    """The parts of which `node` just picks one."""
    if isinstance(node, cst.IfExp):
        return [node.body, node.orelse]
    if isinstance(node, cst.BooleanOperation):
        return [node.left, node.right]
    return [node.value] if isinstance(node, cst.NamedExpr) else []


def operator_result(node: cst.CSTNode, context: Context) -> Result:
    operator = getattr(node, "operator", node)
    first = next(iter(operator_operands(node)), None)
    name = type(operator).__name__.removesuffix("Assign")
    return Result(name, node, context, At(first, context) if first else None, None, None)


def operator_operands(node: cst.CSTNode) -> list[cst.BaseExpression]:
    if isinstance(node, cst.BinaryOperation):
        return [node.left, node.right]
    if isinstance(node, cst.AugAssign):
        return [node.target, node.value]
    if isinstance(node, cst.Comparison):
        return [node.left, *(each.comparator for each in node.comparisons)]
    return [node.expression] if isinstance(node, cst.UnaryOperation) else []


def _operation(node: cst.BaseExpression, context: Context) -> Values:
    return only(operator_result(node, context))
