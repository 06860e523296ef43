"""Teaches `infer` the expressions that make a container, or take something out of one."""

from __future__ import annotations

from mlint.facts import passing
from mlint.syntax import cst
from mlint.syntax.makers import DISPLAY
from mlint.values.calls import referenced_function
from mlint.values.containers import REPACKERS, elements_of, entries, is_container, is_mapping
from mlint.values.frames import spread
from mlint.values.inference import (
    element_of,
    infer,
    item_of,
    meaning_of,
    operator_result,
    part_of,
)
from mlint.values.keys import key_of, keys_meet, subscript_key
from mlint.values.model import (
    EACH,
    SHALLOW,
    UNKNOWN_VALUE,
    At,
    Container,
    Context,
    Instance,
    Invocation,
    Key,
    Operand,
    Result,
    Value,
    Values,
    only,
    union,
)
from mlint.values.results import outside_function, outside_method

_DISPLAYS = ("Tuple", "List", "Set", "Dict", "ListComp", "SetComp", "DictComp", "GeneratorExp")


@meaning_of(*_DISPLAYS)
def _display(node: cst.BaseExpression, context: Context) -> Values:
    return only(Container("display", node, context))


@meaning_of("BinaryOperation")
def _joined(node: cst.BinaryOperation, context: Context) -> Values:
    """It is one on lists only if a side is written as a list, or names one or its maker."""
    if context is not SHALLOW and isinstance(node.operator, cst.Add | cst.Multiply):
        sides = (each for side in (node.left, node.right) for each in infer(side, SHALLOW))
        if any(map(_is_listed, sides)) or _is_joined(node.left, context):
            return only(Container(type(node.operator).__name__, node, context))
    return only(operator_result(node, context))


def _is_joined(side: cst.BaseExpression, context: Context) -> bool:
    is_operation = isinstance(side, cst.BinaryOperation)
    return is_operation and any(isinstance(each, Container) for each in infer(side, context))


def _is_listed(value: Value) -> bool:
    """Of a SHALLOW value: a container, or the result of a helper that returns only such."""
    if not isinstance(value, Result) or not isinstance(value.node, cst.Call):
        return isinstance(value, Container)
    helper = referenced_function(value.node.func)
    return bool(helper and helper.digest.returned == {DISPLAY})


@meaning_of("Subscript")
def _subscript(node: cst.Subscript, context: Context) -> Values:
    at = At(node, context)
    if context is SHALLOW:
        return part_of(UNKNOWN_VALUE, at, key=EACH)
    wholes = infer(node.value, context)
    if len(node.slice) == 1 and isinstance(node.slice[0].slice, cst.Slice):
        cut = only(Container("slice", node, context))
        return wholes.each(lambda v: cut if isinstance(v, Container) else part_of(v, at, key=EACH))
    key = subscript_key(node, context)
    return wholes.each(lambda whole: item_of(whole, key, at))


@item_of.register(Container)
@item_of.register(Instance)
def _item(container: Container | Instance, key: Key, at: At) -> Values:
    held = entries(container) if is_container(container) else ()
    if isinstance(key, int) and key < 0 and all(isinstance(each.key, int) for each in held):
        key += len(held)
    matching = [each.operand for each in held if keys_meet(each.key, key)]
    return union(map(infer, matching)) if matching else part_of(container, at, key=key)


@element_of.register(Container)
@element_of.register(Instance)
def _element(container: Container | Instance, at: At) -> Values:
    return part_of(container, at, key=None) if is_mapping(container) else _item(container, EACH, at)


@spread.register(Container)
def _spread(container: Container) -> list[tuple[Key, Operand]] | None:
    held = entries(container)
    is_exact = all(each.is_certain and each.key is not EACH for each in held)
    return [(each.key, each.operand) for each in held] if is_exact else None


@outside_function(*REPACKERS, *passing.ZIPS, "enumerate", "filter", "map")
def _regrouped(invocation: Invocation, name: str) -> Values:
    return only(Container(name, invocation.call, invocation.context))


@outside_function("next")
def _next(invocation: Invocation, name: str) -> Values:
    at = At(invocation.call, invocation.context)
    return elements_of(invocation.operand(0), at)


@outside_method("values", "items", "copy", "get", "pop")
def _method(holder: Value, invocation: Invocation, name: str) -> Values | None:
    call, context = invocation.call, invocation.context
    if not is_container(holder) or not isinstance(call.func, cst.Attribute):
        return None
    if name not in ("get", "pop"):
        return only(Container(f".{name}", call, context))
    key = key_of(invocation.positional[0], context) if invocation.positional else EACH
    return union([item_of(holder, key, At(call, context)), *map(infer, invocation.positional[1:])])
