"""What makes the values that a definition keeps, returns and calls, as far as it shows itself."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from itertools import chain
from typing import Any

DISPLAY = "list"  # stands for any container that is written out
NOTED = {ast.Assign, ast.AnnAssign, ast.NamedExpr, ast.For, ast.comprehension, ast.Return, ast.Expr}

_DISPLAYS = (ast.List, ast.Dict, ast.ListComp, ast.DictComp)
_PARTS = {
    ast.IfExp: ("body", "orelse"),
    ast.BinOp: ("left", "right"),
    ast.NamedExpr: ("value",),
    ast.Subscript: ("value",),
}


class Makers:
    """Of one definition. It pays no heed to the order of the statements."""

    __slots__ = ("assigned", "callees", "discarded", "kept", "returned")

    def __init__(self, nodes: list[Any]) -> None:
        """`nodes` has those of the kinds in NOTED, and the calls of what has no name."""
        self.assigned: dict[str, list[ast.expr]] = {}  # to each variable
        self.kept: list[ast.expr] = []  # in attributes
        self.returned: list[ast.expr] = []
        self.callees: list[ast.expr] = []
        self.discarded: list[ast.Call] = []
        for node in nodes:
            kind = type(node)
            if kind is ast.Assign:
                for target in node.targets:
                    self._assign(target, node.value)
            elif kind is ast.For or kind is ast.comprehension:
                self._assign(node.target, node.iter)
            elif kind is ast.Call:
                self.callees.append(node.func)
            elif kind is ast.Return:
                self.returned.append(node.value)
            elif kind is not ast.Expr:
                self._assign(node.target, node.value)
            elif type(node.value) is ast.Call and node.value.args:
                self.discarded.append(node.value)

    def calls_a_result(self, called: Iterable[str]) -> bool:
        variables = (self.assigned[name] for name in self.assigned.keys() & called)
        return bool(self.of(chain(self.callees, *variables)))

    def discards_an_application(self) -> bool:
        functions: Iterable[Any] = (call.func for call in self.discarded)
        return any(
            each.id in self.assigned
            if type(each) is ast.Name
            else type(each) is not ast.Attribute or getattr(each.value, "id", "") == "self"
            for each in functions
        )

    def of(self, values: Iterable[ast.expr]) -> set[str]:
        """The last words of the calls that they come from, through variables."""
        found: set[str] = set()
        pending: list[Any] = list(values)
        seen: set[str] = set()
        for node in pending:
            kind = type(node)
            if kind is ast.Call:
                found.add(getattr(node.func, "attr", None) or getattr(node.func, "id", ""))
            elif kind is ast.Name and node.id not in seen:
                seen.add(node.id)
                pending += self.assigned.get(node.id, ())
            elif kind in _DISPLAYS or (kind is ast.Tuple and self._holds_result(node)):
                found.add(DISPLAY)
            elif kind is ast.BoolOp:
                pending += node.values
            elif kind in _PARTS:
                pending += (getattr(node, part) for part in _PARTS[kind])
        return found

    def _holds_result(self, node: ast.Tuple) -> bool:
        return any(
            each.id in self.assigned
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
