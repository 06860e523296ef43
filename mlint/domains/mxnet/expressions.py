"""The value of an expression in a trace."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from mlint.domains.mxnet import calls, objects, operators, statements, tensors
from mlint.domains.mxnet.run import Frame
from mlint.domains.mxnet.values import (
    MAX_ITEMS,
    OPEN,
    Array,
    Call,
    Closure,
    Instance,
    Opaque,
    Super,
    Symbol,
    Unknown,
    Value,
    key_of,
)
from mlint.syntax import cst
from mlint.values.constants import UNKNOWN, constant
from mlint.values.names import origins

_KEYWORDS = {"True": True, "False": False, "None": None}


def evaluate(frame: Frame, node: cst.CSTNode) -> Value:
    run = frame.run
    run.enter()
    handler = _HANDLERS.get(type(node).__name__)
    value = handler(frame, node) if handler else Unknown()
    run.depth -= 1
    if isinstance(value, Opaque) and value.equals:
        value = value.equals[0]
    if isinstance(value, Symbol) and not run.stand_in:
        value.mention = node
        run.mentions.setdefault(value, {}).setdefault(node, -run.steps_left)
    if node is run.options.copied:
        if isinstance(value, Symbol) and tensors.is_one(value):
            run.copied_with.add(frame.name_of_api())
            if run.options.merges_copies:
                return tensors.operator(run, "identity", Call(node, [value]))
            return tensors.copy(run, value, node)
        run.copied_with.add("")
    return value


def test(frame: Frame, node: cst.CSTNode) -> bool:
    if not isinstance(node, cst.BooleanOperation):
        return operators.truth(frame.run, node, evaluate(frame, node))
    frame.run.enter()
    left = test(frame, node.left)
    outcome = left if left == isinstance(node.operator, cst.Or) else test(frame, node.right)
    frame.run.depth -= 1
    return outcome


def index_of(frame: Frame, node: cst.Subscript) -> Value:
    indexes = [evaluate(frame, element.slice) for element in node.slice]
    is_tuple = len(indexes) > 1 or isinstance(node.slice[0].comma, cst.Comma)
    return tuple(indexes) if is_tuple else indexes[0]


def _name(frame: Frame, node: cst.Name) -> Value:
    if holder := frame.holder(node.value):
        return holder.variables[node.value]
    if node.value in _KEYWORDS:
        return _KEYWORDS[node.value]
    return objects.resolved(frame.run, origins(node))


def _literal(frame: Frame, node: cst.BaseExpression) -> Value:
    value = constant(node)
    return Unknown() if value is UNKNOWN else value


def _formatted(frame: Frame, node: cst.FormattedString) -> Value:
    for part in node.parts:
        if isinstance(part, cst.FormattedStringExpression):
            evaluate(frame, part.expression)
    return Unknown()


def _attribute(frame: Frame, node: cst.Attribute) -> Value:
    return objects.attribute(frame.run, node, evaluate(frame, node.value), node.attr.value)


def _subscript(frame: Frame, node: cst.Subscript) -> Value:
    return operators.item(frame.run, node, evaluate(frame, node.value), index_of(frame, node))


def _slice(frame: Frame, node: cst.Slice) -> Value:
    return slice(*(part and evaluate(frame, part) for part in (node.lower, node.upper, node.step)))


def _call(frame: Frame, node: cst.Call) -> Value:
    run, callee = frame.run, evaluate(frame, node.func)
    if callee is run.outside("super"):
        receiver = next(iter(frame.variables.values()), None)
        if isinstance(receiver, Instance) and frame.owner:
            return Super(receiver, frame.owner)
    call = Call(node, [])
    for given in node.args:
        value = evaluate(frame, given.value)
        if given.keyword:
            call.keywords[given.keyword.value] = value
        elif given.star == "**":
            call.keywords.update(value if isinstance(value, dict) else {OPEN: Unknown()})
        elif given.star:
            call.args.extend(operators.members(run, node, value))
            call.keywords.update({OPEN: Unknown()} if isinstance(value, Unknown) else {})
        else:
            call.args.append(value)
    return calls.call(run, callee, call)


def _binary(frame: Frame, node: cst.BinaryOperation) -> Value:
    left, right = evaluate(frame, node.left), evaluate(frame, node.right)
    return operators.binary(frame.run, node, node.operator, left, right)


def _unary(frame: Frame, node: cst.UnaryOperation) -> Value:
    if isinstance(node.operator, cst.Not):
        return not test(frame, node.expression)
    value = evaluate(frame, node.expression)
    if isinstance(node.operator, cst.Minus):
        return operators.binary(frame.run, node, cst.Multiply(), value, -1)
    return value if isinstance(value, Array) else Unknown()


def _boolean(frame: Frame, node: cst.BooleanOperation) -> Value:
    left = evaluate(frame, node.left)
    stops = operators.truth(frame.run, node.left, left) == isinstance(node.operator, cst.Or)
    return left if stops else evaluate(frame, node.right)


def _comparison(frame: Frame, node: cst.Comparison) -> Value:
    left, result = evaluate(frame, node.left), True
    for step in node.comparisons:
        if not operators.truth(frame.run, node, result):
            break
        right = evaluate(frame, step.comparator)
        result = operators.compare(frame.run, node, type(step.operator).__name__, left, right)
        left = right
    return result


def _elements(frame: Frame, elements: Sequence[cst.BaseElement]) -> list[Value]:
    values = []
    for element in elements[:MAX_ITEMS]:
        value = evaluate(frame, element.value)
        is_starred = isinstance(element, cst.StarredElement)
        values += operators.members(frame.run, element, value) if is_starred else [value]
    return values[:MAX_ITEMS]


def _dict(frame: Frame, node: cst.Dict) -> Value:
    return dict(
        _entry(frame, element) if isinstance(element, cst.DictElement) else (OPEN, Unknown())
        for element in node.elements[:MAX_ITEMS]
    )


def _entry(frame: Frame, node: cst.DictElement | cst.DictComp) -> tuple[Value, Value]:
    return key_of(evaluate(frame, node.key)), evaluate(frame, node.value)


def _comprehension(frame: Frame, node: Any) -> Value:
    inner = Frame(frame.run, frame, frame.owner)
    results: list[Value] = []

    def iterate(clause: cst.CompFor | None) -> None:
        if not clause:
            is_dict = isinstance(node, cst.DictComp)
            results.append(_entry(inner, node) if is_dict else evaluate(inner, node.elt))
            return
        members = operators.members(frame.run, clause, evaluate(inner, clause.iter))
        with frame.run.looping(clause, len(members)):
            frame.run.enter()
            for member in members:
                statements.assign(inner, clause.target, member)
                if all(test(inner, condition.test) for condition in clause.ifs):
                    iterate(clause.inner_for_in)

    iterate(node.for_in)
    return dict(results) if isinstance(node, cst.DictComp) else results[:MAX_ITEMS]


def _named(frame: Frame, node: cst.NamedExpr) -> Value:
    value = evaluate(frame, node.value)
    statements.assign(frame, node.target, value)
    return value


_HANDLERS: dict[str, Callable[[Frame, Any], Value]] = {
    "Attribute": _attribute,
    "BinaryOperation": _binary,
    "BooleanOperation": _boolean,
    "Call": _call,
    "Comparison": _comparison,
    "Dict": _dict,
    "Ellipsis": lambda frame, node: ...,
    "FormattedString": _formatted,
    "IfExp": lambda frame, e: evaluate(frame, e.body if test(frame, e.test) else e.orelse),
    "Index": lambda frame, node: evaluate(frame, node.value),
    "Lambda": lambda frame, node: Closure(node, frame, frame.owner),
    "Name": _name,
    "NamedExpr": _named,
    "Slice": _slice,
    "Subscript": _subscript,
    "Tuple": lambda frame, node: tuple(_elements(frame, node.elements)),
    "UnaryOperation": _unary,
    **dict.fromkeys(("List", "Set"), lambda frame, node: _elements(frame, node.elements)),
    **dict.fromkeys(("ListComp", "SetComp", "DictComp", "GeneratorExp"), _comprehension),
    **dict.fromkeys(("Integer", "Float", "SimpleString"), _literal),
}
