"""What makes the values that a definition keeps, returns and calls, as far as it shows itself."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import Any

DISPLAY = "list"  # stands for any container that is written out
ALTERED = "~"  # before the maker of something that the value is computed from

_DISPLAYS = (ast.List, ast.Dict, ast.ListComp, ast.DictComp)
_PARTS = {
    ast.IfExp: ("body", "orelse"),
    ast.BinOp: ("left", "right"),
    ast.NamedExpr: ("value",),
    ast.Subscript: ("value",),
}
_OPERANDS = {
    ast.BinOp: ("left", "right"),
    ast.UnaryOp: ("operand",),
    ast.Subscript: ("value",),
    ast.Attribute: ("value",),
}


class Makers:
    """Of one definition. It pays no heed to the order of the statements."""

    __slots__ = ("assigned", "callees", "discarded", "gives_literal", "kept", "own", "returned")

    def __init__(self, nodes: dict[type, list[Any]]) -> None:
        self.assigned: dict[str, list[ast.expr]] = {}  # to each variable
        self.kept: list[ast.expr] = []  # in attributes
        self.returned = [each.value for each in nodes[ast.Return]]
        self.callees: list[ast.expr] = []
        # What is called as a statement, with an argument.
        values = [each.value for each in nodes[ast.Expr]]
        self.discarded = [each.func for each in values if type(each) is ast.Call and each.args]
        self.gives_literal: list[ast.expr] = []  # what is called with a fraction or a bool last
        self.own = {"self"}  # what may be the receiver: a first parameter
        for node in nodes[ast.Assign]:
            for target in node.targets:
                self._assign(target, node.value)
        for node in nodes[ast.AnnAssign] + nodes[ast.NamedExpr]:
            self._assign(node.target, node.value)
        for node in nodes[ast.For] + nodes[ast.comprehension]:
            self._assign(node.target, node.iter)
        for node in nodes[ast.arguments]:
            self._receive(node)
        for call in nodes[ast.Call]:
            if type(call.func) is not ast.Attribute:
                self.callees.append(call.func)
            if call.args and type(getattr(call.args[-1], "value", None)) in (float, bool):
                self.gives_literal.append(call.func)

    def is_variable(self, function: Any) -> bool:
        """Whether what is called is no global, and no attribute of one."""
        if type(function) is ast.Name:
            return function.id in self.assigned
        return type(function) is not ast.Attribute or getattr(function.value, "id", "") in self.own

    def of(self, values: Iterable[ast.expr], with_altered: bool = False) -> set[str]:
        """The last words of the calls that they come from, through variables."""
        found: set[str] = set()
        pending: list[tuple[Any, str]] = [(value, "") for value in values]
        seen: set[str] = set()
        for node, mark in pending:
            kind = type(node)
            if kind is ast.Name:
                if mark + node.id not in seen:
                    seen.add(mark + node.id)
                    pending += [(each, mark) for each in self.assigned.get(node.id, ())]
            elif kind is ast.Call:
                found.add(mark + (getattr(node.func, "attr", "") or getattr(node.func, "id", "")))
                if with_altered and type(node.func) is ast.Attribute:
                    pending.append((node.func.value, ALTERED))
                    if node.args:
                        pending.append((node.args[0], ALTERED))
            elif kind in _DISPLAYS or (kind is ast.Tuple and self._holds_result(node)):
                found.add(mark + DISPLAY)
            elif kind is ast.BoolOp:
                pending += ((each, mark) for each in node.values)
            elif kind is not ast.Constant:
                is_altered = with_altered and kind in _OPERANDS
                if not (mark and is_altered):
                    for part in _PARTS.get(kind, ()):
                        pending.append((getattr(node, part), mark))
                if is_altered:
                    for part in _OPERANDS[kind]:
                        pending.append((getattr(node, part), ALTERED))
        return found

    def _receive(self, signature: ast.arguments) -> None:
        positional = signature.posonlyargs + signature.args
        self.own.update([each.arg for each in positional[:1]])
        for each in positional + signature.kwonlyargs:
            self.assigned.setdefault(each.arg, [])
        if signature.vararg:
            self.assigned.setdefault(signature.vararg.arg, []).append(ast.List([], ast.Load()))

    def _holds_result(self, node: ast.Tuple) -> bool:
        return any(
            self.assigned.get(each.id)
            if type(each) is ast.Name
            else type(each) not in (ast.Constant, ast.BinOp, ast.Attribute)
            for each in node.elts
        )

    def _assign(self, target: Any, value: Any) -> None:
        kind = type(target)
        if kind is ast.Name:
            self.assigned.setdefault(target.id, []).append(value)
        elif kind is ast.Attribute:
            self.kept.append(value)
        elif kind is ast.Tuple:
            parts = value.elts if type(value) is ast.Tuple else [None] * len(target.elts)
            for pair in zip(target.elts, parts, strict=False):
                self._assign(*pair)
