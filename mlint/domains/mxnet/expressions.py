"""The value of an expression in a trace."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from mlint.domains.mxnet import calls, objects, operators, tensors
from mlint.domains.mxnet.run import Locals
from mlint.domains.mxnet.values import (
    MAX_ITEMS,
    OPEN,
    EagerArray,
    GraphNode,
    Opaque,
    Super,
    Traced,
    TracedCall,
    TracedFunction,
    TracedObject,
    Unseen,
    fingerprint,
)
from mlint.syntax import cst
from mlint.values.constants import UNKNOWN, constant
from mlint.values.names import origins

_KEYWORDS = {"True": True, "False": False, "None": None}


def evaluate(frame: Locals, node: cst.CSTNode) -> Traced:
    run = frame.run
    run.enter()
    handler = _HANDLERS.get(type(node).__name__)
    value = handler(frame, node) if handler else Unseen()
    run.depth -= 1
    if isinstance(value, Opaque) and value.equals:
        value = value.equals[0]
    if isinstance(value, GraphNode) and not run.stand_in:
        value.mention = node
        run.mentions.setdefault(value, {}).setdefault(node, -run.steps_left)
    if node is run.options.copied:
        if isinstance(value, GraphNode) and tensors.is_one(value):
            run.copied_with.add(frame.name_of_api())
            if run.options.merges_copies:
                return tensors.operator(run, "identity", TracedCall(node, [value]))
            return tensors.copy(run, value, node)
        run.copied_with.add("")
    return value


def test(frame: Locals, node: cst.CSTNode) -> bool:
    if not isinstance(node, cst.BooleanOperation):
        return operators.truth(frame.run, node, evaluate(frame, node))
    frame.run.enter()
    left = test(frame, node.left)
    outcome = left if left == isinstance(node.operator, cst.Or) else test(frame, node.right)
    frame.run.depth -= 1
    return outcome


def index_of(frame: Locals, node: cst.Subscript) -> Traced:
    indexes = [evaluate(frame, element.slice) for element in node.slice]
    # `x[i,]` is never drafted, and a draft has no commas.
    is_tuple = len(indexes) > 1 or isinstance(getattr(node.slice[0], "comma", None), cst.Comma)
    return tuple(indexes) if is_tuple else indexes[0]


def assign(frame: Locals, target: cst.CSTNode, value: Traced) -> None:
    if isinstance(target, cst.Name):
        holder = frame.holder(target.value) if target.value in frame.nonlocals else None
        (holder or frame).variables[target.value] = value
    elif isinstance(target, cst.Attribute):
        objects.set_attribute(evaluate(frame, target.value), target.attr.value, value)
    elif isinstance(target, cst.Subscript):
        container = evaluate(frame, target.value)
        operators.set_item(frame.run, target, container, index_of(frame, target), value)
    elif isinstance(target, cst.Tuple | cst.List):
        index = 0
        for position, element in enumerate(target.elements):
            if isinstance(element, cst.StarredElement):
                index = position + 1 - len(target.elements)
                part = operators.members(frame.run, target, value)[position : index or None]
            else:
                part, index = operators.item(frame.run, target, value, index), index + 1
            assign(frame, element.value, part)


def _name(frame: Locals, node: cst.Name) -> Traced:
    if holder := frame.holder(node.value):
        return holder.variables[node.value]
    if node.value in _KEYWORDS:
        return _KEYWORDS[node.value]
    return objects.resolved(frame.run, origins(node))


def _literal(frame: Locals, node: cst.BaseExpression) -> Traced:
    value = constant(node)
    return Unseen() if value is UNKNOWN else value


def _formatted(frame: Locals, node: cst.FormattedString) -> Traced:
    for part in node.parts:
        if isinstance(part, cst.FormattedStringExpression):
            evaluate(frame, part.expression)
    return Unseen()


def _attribute(frame: Locals, node: cst.Attribute) -> Traced:
    return objects.attribute(frame.run, node, evaluate(frame, node.value), node.attr.value)


def _subscript(frame: Locals, node: cst.Subscript) -> Traced:
    return operators.item(frame.run, node, evaluate(frame, node.value), index_of(frame, node))


def _slice(frame: Locals, node: cst.Slice) -> Traced:
    return slice(*(part and evaluate(frame, part) for part in (node.lower, node.upper, node.step)))


def _call(frame: Locals, node: cst.Call) -> Traced:
    run, callee = frame.run, evaluate(frame, node.func)
    if callee is run.outside("super"):
        receiver = next(iter(frame.variables.values()), None)
        if isinstance(receiver, TracedObject) and frame.owner:
            return Super(receiver, frame.owner)
    call = TracedCall(node, [])
    for given in node.args:
        value = evaluate(frame, given.value)
        if given.keyword:
            call.keywords[given.keyword.value] = value
        elif given.star == "**":
            call.keywords.update(value if isinstance(value, dict) else {OPEN: Unseen()})
        elif given.star:
            call.args.extend(operators.members(run, node, value))
            call.keywords.update({OPEN: Unseen()} if isinstance(value, Unseen) else {})
        else:
            call.args.append(value)
    return calls.call(run, callee, call)


def _binary(frame: Locals, node: cst.BinaryOperation) -> Traced:
    left, right = evaluate(frame, node.left), evaluate(frame, node.right)
    return operators.binary(frame.run, node, node.operator, left, right)


def _unary(frame: Locals, node: cst.UnaryOperation) -> Traced:
    if isinstance(node.operator, cst.Not):
        return not test(frame, node.expression)
    value = evaluate(frame, node.expression)
    if isinstance(node.operator, cst.Minus):
        return operators.binary(frame.run, node, cst.Multiply(), value, -1)
    return value if isinstance(value, EagerArray) else Unseen()


def _boolean(frame: Locals, node: cst.BooleanOperation) -> Traced:
    left = evaluate(frame, node.left)
    stops = operators.truth(frame.run, node.left, left) == isinstance(node.operator, cst.Or)
    return left if stops else evaluate(frame, node.right)


def _comparison(frame: Locals, node: cst.Comparison) -> Traced:
    left, result = evaluate(frame, node.left), True
    for step in node.comparisons:
        if not operators.truth(frame.run, node, result):
            break
        right = evaluate(frame, step.comparator)
        result = operators.compare(frame.run, node, type(step.operator).__name__, left, right)
        left = right
    return result


def _elements(frame: Locals, elements: Sequence[cst.BaseElement]) -> list[Traced]:
    values = []
    for element in elements[:MAX_ITEMS]:
        value = evaluate(frame, element.value)
        is_starred = isinstance(element, cst.StarredElement)
        values += operators.members(frame.run, element, value) if is_starred else [value]
    return values[:MAX_ITEMS]


def _dict(frame: Locals, node: cst.Dict) -> Traced:
    return dict(
        _entry(frame, element) if isinstance(element, cst.DictElement) else (OPEN, Unseen())
        for element in node.elements[:MAX_ITEMS]
    )


def _entry(frame: Locals, node: cst.DictElement | cst.DictComp) -> tuple[Traced, Traced]:
    return fingerprint(evaluate(frame, node.key)), evaluate(frame, node.value)


def _comprehension(frame: Locals, node: Any) -> Traced:
    inner = Locals(frame.run, frame, frame.owner)
    results: list[Traced] = []

    def iterate(clause: cst.CompFor | None) -> None:
        if not clause:
            is_dict = isinstance(node, cst.DictComp)
            results.append(_entry(inner, node) if is_dict else evaluate(inner, node.elt))
            return
        members = operators.members(frame.run, clause, evaluate(inner, clause.iter))
        with frame.run.looping(clause, len(members)):
            frame.run.enter()
            for member in members:
                assign(inner, clause.target, member)
                if all(test(inner, condition.test) for condition in clause.ifs):
                    iterate(clause.inner_for_in)

    iterate(node.for_in)
    return dict(results) if isinstance(node, cst.DictComp) else results[:MAX_ITEMS]


def _named(frame: Locals, node: cst.NamedExpr) -> Traced:
    value = evaluate(frame, node.value)
    assign(frame, node.target, value)
    return value


_HANDLERS: dict[str, Callable[[Locals, Any], Traced]] = {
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
    "Lambda": lambda frame, node: TracedFunction(node, frame, frame.owner),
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
