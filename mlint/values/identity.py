"""Whether two values are one object, and where a value was made."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.facts import passing, torch_api
from mlint.semantic.memo import query
from mlint.semantic.symbols import ancestry
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.syntax.trees import dotted
from mlint.values.inference import infer
from mlint.values.model import (
    EACH,
    NOTHING,
    Argument,
    Context,
    Frame,
    Instance,
    Part,
    Result,
    Unknown,
    Value,
    Values,
    invocations_of,
    only,
)

Trail = tuple[tuple["cst.CSTNode", str], ...]

_KEEPS_OBJECT = frozenset(f".{name}" for name in torch_api.MOVES | torch_api.RETURNS_SELF)


def before(values: Values, operations: frozenset[str]) -> Values:
    """With each result of one of these operations replaced by what that was applied to."""
    return values.each(lambda value: _before(value, operations))


@query(start=NOTHING)
def _before(value: Value, operations: frozenset[str]) -> Values:
    if isinstance(value, Result) and value.operation in operations:
        return before(infer(value.subject), operations)
    if (
        isinstance(value, Part)
        and (f".{value.attribute}" if value.attribute else "[]") in operations
    ):
        return _before(value.whole, operations)
    return only(value)


def underlying(values: Values) -> Values:
    """The objects behind `DataParallel` and its kin, and behind `.to(device)` and `.eval()`."""
    return before(values, _KEEPS_OBJECT).present.each(_underlying)


@query(start=NOTHING)
def _underlying(value: Value) -> Values:
    if isinstance(value, Instance) and value.invocation and value.cls in passing.WRAPPERS:
        return underlying(infer(value.invocation.operand(0, passing.WRAPPERS[value.operation])))
    return only(value)


def may_be_same(ones: Values, others: Values) -> bool:
    """Whether they are seen to have an `underlying` object in common. Unknown ones have none."""
    theirs = underlying(others)
    return any(is_same(one, other) for one in underlying(ones) for other in theirs)


def is_same(one: Value, other: Value) -> bool:
    """One object, though it may have been come by in two ways."""
    if isinstance(one, Part) and isinstance(other, Part):
        if one.node is other.node or (one.attribute, one.key) == (other.attribute, other.key):
            is_fixed = one.node is other.node or bool(one.attribute) or one.key is not EACH
            wholes = only(one.whole), only(other.whole)
            return is_fixed and (may_be_same(*wholes) or one is other)
        return False
    if isinstance(one, Instance) and isinstance(other, Instance) and not (one.node or other.node):
        return (
            isinstance(one.cls, Class)
            and isinstance(other.cls, Class)
            and (one.cls in ancestry(other.cls) or other.cls in ancestry(one.cls))
        )
    if isinstance(one, Argument | Unknown) or type(one) is not type(other):
        return one is other and not isinstance(one, Unknown)
    node = place_of(one)
    contexts = (getattr(each, "context", None) for each in (one, other))
    return one is other or (node is not None and node is place_of(other) and _agree(*contexts))


def _agree(one: Context, other: Context) -> bool:
    """Whether one run can be both. A context that says less agrees with one that says more."""
    if not isinstance(one, Frame) or not isinstance(other, Frame):
        return True
    receivers = [each.receiver for each in (one, other) if getattr(each.receiver, "node", None)]
    if len(receivers) == 2 and receivers[0] and receivers[1] and not is_same(*receivers):  # type: ignore[arg-type]
        return False
    if not one.invocation or not other.invocation:
        return True
    is_one_call = one.invocation.call is other.invocation.call
    return is_one_call and _agree(one.invocation.context, other.invocation.context)


def place_of(value: Value) -> cst.CSTNode | None:
    """The code that makes it, if there is any."""
    return value.binding.target if isinstance(value, Argument) else getattr(value, "node", None)


def trail(value: Value, note: str) -> Trail:
    """Related places: where it is made, with `note`, and then each call that hands it back."""
    node = place_of(value)
    return ((node, note), *_returns(getattr(value, "context", None))) if node else ()


def _returns(context: Context) -> Iterator[tuple[cst.CSTNode, str]]:
    for invocation in invocations_of(context):
        name = dotted(invocation.call.func)
        yield invocation.call, f"it comes out of `{name}`" if name else "it comes out of this call"
