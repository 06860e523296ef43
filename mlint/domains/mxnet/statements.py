"""What a statement does in a trace."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal

from mlint.domains.mxnet import expressions, operators, tensors
from mlint.domains.mxnet.run import Locals, Raised
from mlint.domains.mxnet.values import MAX_ITEMS, GraphNode, Traced, TracedFunction, Unseen
from mlint.syntax import cst
from mlint.syntax.trees import walk
from mlint.values.names import called

Jump = Literal["return", "break", "continue"] | None


def execute(frame: Locals, node: cst.CSTNode | None) -> Jump:
    frame.run.enter()
    handler = _HANDLERS.get(type(node).__name__)
    jump = handler(frame, node) if handler else None
    frame.run.depth -= 1
    return jump


def _block(frame: Locals, node: Any) -> Jump:
    for statement in node.body:
        if jump := execute(frame, statement):
            return jump
    return None


def _expression(frame: Locals, node: cst.Expr) -> None:
    expressions.evaluate(frame, node.value)


def _assignment(frame: Locals, node: cst.Assign | cst.AnnAssign) -> None:
    if node.value:
        value = expressions.evaluate(frame, node.value)
        for each in node.targets if isinstance(node, cst.Assign) else [node]:
            expressions.assign(frame, each.target, value)


def _augmented(frame: Locals, node: cst.AugAssign) -> None:
    run, name = frame.run, type(node.operator).__name__.removesuffix("Assign")
    old, operand = expressions.evaluate(frame, node.target), expressions.evaluate(frame, node.value)
    if isinstance(old, GraphNode):
        old.is_listed |= isinstance(operand, list | tuple)
        new: Traced = tensors.update_in_place(run, node, name, old, operand)
    else:
        new = operators.binary(run, node, node.operator, old, operand)
    if isinstance(old, list) and isinstance(new, list):
        old[:], new = new, old
    # Whatever is wrong with the target has been recorded by reading it.
    with run.within(is_trying=True):
        expressions.assign(frame, node.target, new)


def _return(frame: Locals, node: cst.Return) -> Jump:
    frame.result = expressions.evaluate(frame, node.value) if node.value else None
    return "return"


def _raise(frame: Locals, node: cst.Raise) -> None:
    raise Raised


def _assert(frame: Locals, node: cst.Assert) -> None:
    if frame.run.is_building:
        return
    decisions = frame.run.decisions
    if expressions.test(frame, node.test) or decisions != frame.run.decisions:
        return
    # Like a test that cannot be decided, one of a length that may be a guess is taken to hold.
    if not any(called(part) == "len" for part in walk(node.test)):
        raise Raised


def _if(frame: Locals, node: cst.If | cst.Else | None) -> Jump:
    while isinstance(node, cst.If) and not expressions.test(frame, node.test):
        node = node.orelse
    return execute(frame, node and node.body)


def _match(frame: Locals, node: cst.Match) -> Jump:
    subject = expressions.evaluate(frame, node.subject)
    for case in node.cases:
        pattern, question = case.pattern, Unseen(tells_mode=isinstance(subject, GraphNode))
        if isinstance(pattern, cst.MatchValue | cst.MatchSingleton):
            value = expressions.evaluate(frame, pattern.value)
            question = operators.compare(frame.run, pattern, "Is", subject, value)
        is_wildcard = isinstance(pattern, cst.MatchAs) and not pattern.pattern
        is_match = is_wildcard or operators.truth(frame.run, pattern, question)
        if is_match and (not case.guard or expressions.test(frame, case.guard)):
            return execute(frame, case.body)
    return None


def _for(frame: Locals, node: cst.For) -> Jump:
    members = operators.members(frame.run, node, expressions.evaluate(frame, node.iter))
    with frame.run.looping(node, len(members)):
        for member in members:
            expressions.assign(frame, node.target, member)
            if (jump := execute(frame, node.body)) in ("break", "return"):
                return None if jump == "break" else jump
    return execute(frame, node.orelse and node.orelse.body)


def _while(frame: Locals, node: cst.While) -> Jump:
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


def _try(frame: Locals, node: cst.Try) -> Jump:
    with frame.run.within(is_trying=frame.run.is_trying or bool(node.handlers)):
        jump = execute(frame, node.body)
    jump = jump or execute(frame, node.orelse and node.orelse.body)
    return execute(frame, node.finalbody and node.finalbody.body) or jump


def _with(frame: Locals, node: cst.With) -> Jump:
    is_trying = frame.run.is_trying
    for item in node.items:
        is_trying |= called(item.item) == "contextlib.suppress"
        if item.asname:
            expressions.assign(frame, item.asname.name, Unseen())
    with frame.run.within(is_trying=is_trying):
        return execute(frame, node.body)


def _definition(frame: Locals, node: cst.FunctionDef) -> None:
    frame.variables[node.name.value] = TracedFunction(node, frame, frame.owner)


def _nonlocal(frame: Locals, node: cst.Nonlocal) -> None:
    frame.nonlocals.update(item.name.value for item in node.names)


_HANDLERS: dict[str, Callable[[Locals, Any], Jump]] = {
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
