"""What a statement does in a trace."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal

from mlint.domains.mxnet import expressions, objects, operators, tensors
from mlint.domains.mxnet.run import Frame, Raised
from mlint.domains.mxnet.values import MAX_ITEMS, Closure, Symbol, Unknown, Value
from mlint.syntax import cst
from mlint.syntax.trees import walk
from mlint.values.names import called

Jump = Literal["return", "break", "continue"] | None


def execute(frame: Frame, node: cst.CSTNode | None) -> Jump:
    frame.run.enter()
    handler = _HANDLERS.get(type(node).__name__)
    jump = handler(frame, node) if handler else None
    frame.run.depth -= 1
    return jump


def assign(frame: Frame, target: cst.CSTNode, value: Value) -> None:
    if isinstance(target, cst.Name):
        holder = frame.holder(target.value) if target.value in frame.nonlocals else None
        (holder or frame).variables[target.value] = value
    elif isinstance(target, cst.Attribute):
        objects.set_attribute(expressions.evaluate(frame, target.value), target.attr.value, value)
    elif isinstance(target, cst.Subscript):
        container = expressions.evaluate(frame, target.value)
        operators.set_item(frame.run, target, container, expressions.index_of(frame, target), value)
    elif isinstance(target, cst.Tuple | cst.List):
        index = 0
        for position, element in enumerate(target.elements):
            if isinstance(element, cst.StarredElement):
                index = position + 1 - len(target.elements)
                part = operators.members(frame.run, target, value)[position : index or None]
            else:
                part, index = operators.item(frame.run, target, value, index), index + 1
            assign(frame, element.value, part)


def _block(frame: Frame, node: Any) -> Jump:
    for statement in node.body:
        if jump := execute(frame, statement):
            return jump
    return None


def _expression(frame: Frame, node: cst.Expr) -> None:
    expressions.evaluate(frame, node.value)


def _assignment(frame: Frame, node: cst.Assign | cst.AnnAssign) -> None:
    if node.value:
        value = expressions.evaluate(frame, node.value)
        for each in node.targets if isinstance(node, cst.Assign) else [node]:
            assign(frame, each.target, value)


def _augmented(frame: Frame, node: cst.AugAssign) -> None:
    run, name = frame.run, type(node.operator).__name__.removesuffix("Assign")
    old, operand = expressions.evaluate(frame, node.target), expressions.evaluate(frame, node.value)
    if isinstance(old, Symbol):
        old.is_listed |= isinstance(operand, list | tuple)
        new: Value = tensors.update_in_place(run, node, name, old, operand)
    else:
        new = operators.binary(run, node, node.operator, old, operand)
    if isinstance(old, list) and isinstance(new, list):
        old[:], new = new, old
    # Whatever is wrong with the target has been recorded by reading it.
    with run.within(is_trying=True):
        assign(frame, node.target, new)


def _return(frame: Frame, node: cst.Return) -> Jump:
    frame.result = expressions.evaluate(frame, node.value) if node.value else None
    return "return"


def _raise(frame: Frame, node: cst.Raise) -> None:
    raise Raised


def _assert(frame: Frame, node: cst.Assert) -> None:
    if frame.run.is_building:
        return
    decisions = frame.run.decisions
    if expressions.test(frame, node.test) or decisions != frame.run.decisions:
        return
    # Like a test that cannot be decided, one of a length that may be a guess is taken to hold.
    if not any(called(part) == "len" for part in walk(node.test)):
        raise Raised


def _if(frame: Frame, node: cst.If | cst.Else | None) -> Jump:
    while isinstance(node, cst.If) and not expressions.test(frame, node.test):
        node = node.orelse
    return execute(frame, node and node.body)


def _match(frame: Frame, node: cst.Match) -> Jump:
    subject = expressions.evaluate(frame, node.subject)
    for case in node.cases:
        pattern, question = case.pattern, Unknown(tells_mode=isinstance(subject, Symbol))
        if isinstance(pattern, cst.MatchValue | cst.MatchSingleton):
            value = expressions.evaluate(frame, pattern.value)
            question = operators.compare(frame.run, pattern, "Is", subject, value)
        is_wildcard = isinstance(pattern, cst.MatchAs) and not pattern.pattern
        is_match = is_wildcard or operators.truth(frame.run, pattern, question)
        if is_match and (not case.guard or expressions.test(frame, case.guard)):
            return execute(frame, case.body)
    return None


def _for(frame: Frame, node: cst.For) -> Jump:
    members = operators.members(frame.run, node, expressions.evaluate(frame, node.iter))
    with frame.run.looping(node, len(members)):
        for member in members:
            assign(frame, node.target, member)
            if (jump := execute(frame, node.body)) in ("break", "return"):
                return None if jump == "break" else jump
    return execute(frame, node.orelse and node.orelse.body)


def _while(frame: Frame, node: cst.While) -> Jump:
    run = frame.run
    for done in range(MAX_ITEMS):
        decisions = run.decisions
        goes_on = expressions.test(frame, node.test)
        if not (goes_on if decisions == run.decisions else done < run.options.guess):
            break
        with run.looping(node, done + 1):
            if (jump := execute(frame, node.body)) in ("break", "return"):
                return None if jump == "break" else jump
    return execute(frame, node.orelse and node.orelse.body)


def _try(frame: Frame, node: cst.Try) -> Jump:
    with frame.run.within(is_trying=frame.run.is_trying or bool(node.handlers)):
        jump = execute(frame, node.body)
    jump = jump or execute(frame, node.orelse and node.orelse.body)
    return execute(frame, node.finalbody and node.finalbody.body) or jump


def _with(frame: Frame, node: cst.With) -> Jump:
    is_trying = frame.run.is_trying
    for item in node.items:
        is_trying |= called(item.item) == "contextlib.suppress"
        if item.asname:
            assign(frame, item.asname.name, Unknown())
    with frame.run.within(is_trying=is_trying):
        return execute(frame, node.body)


def _definition(frame: Frame, node: cst.FunctionDef) -> None:
    frame.variables[node.name.value] = Closure(node, frame, frame.owner)


def _nonlocal(frame: Frame, node: cst.Nonlocal) -> None:
    frame.nonlocals.update(item.name.value for item in node.names)


_HANDLERS: dict[str, Callable[[Frame, Any], Jump]] = {
    "Assert": _assert,
    "AugAssign": _augmented,
    "Break": lambda frame, node: "break",
    "Continue": lambda frame, node: "continue",
    "Expr": _expression,
    "For": _for,
    "FunctionDef": _definition,
    "If": _if,
    "Match": _match,
    "Nonlocal": _nonlocal,
    "Raise": _raise,
    "Return": _return,
    "While": _while,
    "With": _with,
    **dict.fromkeys(("Assign", "AnnAssign"), _assignment),
    **dict.fromkeys(("Try", "TryStar"), _try),
    **dict.fromkeys(("IndentedBlock", "SimpleStatementLine", "SimpleStatementSuite"), _block),
}
