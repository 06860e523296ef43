"""The keys under which containers hold their items."""

from __future__ import annotations

from mlint.syntax import cst
from mlint.values.inference import infer
from mlint.values.model import EACH, Constant, Context, Key, Operand


def key_of(node: cst.BaseExpression | Operand, context: Context) -> Key:
    """The one string or whole number that it is, else EACH."""
    if isinstance(node, cst.UnaryOperation) and isinstance(node.operator, cst.Minus):
        key = key_of(node.expression, context)
        return -key if isinstance(key, int) else EACH
    keys = {each.value if isinstance(each, Constant) else EACH for each in infer(node, context)}
    key = keys.pop() if len(keys) == 1 else EACH
    return key if type(key) in (str, int) else EACH


def subscript_key(node: cst.Subscript, context: Context) -> Key:
    first = node.slice[0].slice
    is_simple = len(node.slice) == 1 and isinstance(first, cst.Index)
    return key_of(first.value, context) if is_simple else EACH  # type: ignore[attr-defined]


def keys_meet(one: Key, other: Key) -> bool:
    """Whether the two can be the same place. One from the end may be any other."""
    keys = (one, other)
    if one == other or EACH in keys:
        return True
    return isinstance(one, int) and isinstance(other, int) and (one < 0) != (other < 0)
