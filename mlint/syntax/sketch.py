"""A definition as CPython parses it, for deciding whether it deserves a libcst tree.

It is flat and generous: a variable stands for everything that is ever assigned to it, inner
functions included. It resolves no names.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from typing import Any

from mlint.base.lazy import lazy
from mlint.semantic.memo import query
from mlint.syntax.outline import Dotted, Function, Import, Outline

DISPLAYS = (ast.List, ast.Tuple, ast.Dict, ast.ListComp, ast.DictComp)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)

_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_MAX_TOLD_APART = 50  # Keeps a very long function linear.
_SUITES = ("body", "orelse")
_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_LEAVES = (ast.Name, ast.Constant)


class Sketch:
    def __init__(self, body: list[ast.stmt], with_functions: bool = True) -> None:
        self.statements: list[Any] = []
        # Each single target with its value. One that is unpacked gets the whole value.
        self.assignments: list[tuple[ast.expr, ast.expr]] = []
        self.unpacked: set[str] = set()
        self.given_a_part: set[ast.expr] = set()  # the targets that do not get all of their value
        self.bare_calls: list[ast.Call] = []
        self.compound: list[Any] = []
        # One pass and exact types, as a fifth of all code comes here.
        pending: list[Any] = list(body)
        for node in pending:
            kind = type(node)
            if kind is ast.Assign:
                for target in node.targets:
                    self._assign(target, node.value)
            elif kind is ast.Expr:
                if type(node.value) is ast.Call:
                    self.bare_calls.append(node.value)
            elif kind is ast.AnnAssign or kind is ast.AugAssign:
                if node.value:
                    self.assignments.append((node.target, node.value))
            elif kind is ast.If:
                pending += node.body + node.orelse
            elif kind in FUNCTIONS and not with_functions:
                continue
            elif hasattr(node, "body") or kind is ast.Match:
                self.compound.append(node)
                pending += [inner for block in _BLOCKS for inner in getattr(node, block, ())]
            self.statements.append(node)

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        if not isinstance(target, (ast.Tuple, ast.List)):
            self.assignments.append((target, value))
            return
        self.unpacked.update(map(last_word, target.elts))
        parts = value.elts if isinstance(value, ast.Tuple) else []
        is_paired = len(parts) == len(target.elts)
        for place, each in enumerate(target.elts):
            inner = each.value if isinstance(each, ast.Starred) else each
            self.given_a_part.update(() if is_paired else [inner])
            self._assign(inner, parts[place] if is_paired else value)

    @lazy
    def nodes(self) -> list[ast.AST]:
        """All its expressions. This costs as much as parsing did, so ask it late."""
        own = (part for node in self.statements for part in ast.iter_child_nodes(node))
        skipped = (ast.stmt, ast.excepthandler, ast.match_case)
        return nodes_in(part for part in own if not isinstance(part, skipped))

    @lazy
    def values(self) -> dict[str, list[ast.expr]]:
        """What is assigned to each variable."""
        found: dict[str, list[ast.expr]] = {}
        for target, value in self.assignments:
            if isinstance(target, ast.Name):
                found.setdefault(target.id, []).append(value)
        return found

    @lazy
    def fillings(self) -> dict[str, list[ast.expr]]:
        """What is appended to each variable or attribute, or assigned to its items."""
        pairs = [pair for pair in self.assignments if not isinstance(pair[0], ast.Name)]
        for call in self.bare_calls:
            if isinstance(call.func, ast.Attribute):
                pairs += [(call.func.value, each) for each in arguments_of(call)]
        found: dict[str, list[ast.expr]] = {}
        for target, value in pairs:
            while isinstance(target, ast.Subscript):
                target = target.value
            found.setdefault(last_word(target), []).append(value)
        return found

    @lazy
    def loops(self) -> dict[str, list[ast.expr]]:
        """What each variable of a `for` or a `with` statement comes from."""
        items = (item for node in self.compound for item in getattr(node, "items", ()))
        pairs = [(item.optional_vars, item.context_expr) for item in items if item.optional_vars]
        loops = (node for node in self.compound if isinstance(node, ast.For | ast.AsyncFor))
        return by_variable([*pairs, *((loop.target, loop.iter) for loop in loops)])

    @lazy
    def parameters(self) -> set[str]:
        """Those of inner functions too."""
        signatures = (node.args for node in self.compound if isinstance(node, FUNCTIONS))
        parts = (part for each in signatures for part in ast.iter_child_nodes(each))
        return {part.arg for part in parts if isinstance(part, ast.arg)}

    @lazy
    def imports(self) -> dict[str, Import]:
        found = (node for node in self.statements if type(node) in (ast.Import, ast.ImportFrom))
        return {name: imported for node in found for name, imported in bound_imports(node)}

    @lazy
    def definitions(self) -> list[ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef]:
        """The functions and classes inside it."""
        return [node for node in self.compound[1:] if isinstance(node, (*FUNCTIONS, ast.ClassDef))]

    @property
    def returned(self) -> list[ast.expr]:
        return [node.value for node in self.statements if type(node) is ast.Return and node.value]

    def is_blurred(self, name: ast.Name) -> bool:
        """Whether all the uses of a variable are taken to be alike."""
        is_busy = max(len(self.values.get(name.id, ())), len(self.compound)) > _MAX_TOLD_APART
        return is_busy or bool(self.definitions) or name.id not in self.values

    def reaching(self, name: ast.Name) -> list[ast.expr]:
        """As `values`, less those that come too late for this use, or are replaced by then."""
        values = self.values.get(name.id, [])
        if self.is_blurred(name):
            return values
        line, sure = name.lineno, self._sure_assignments.get(name.id, ())
        first = max((start for start, end, last in sure if end < line <= last), default=0)
        loops = (node for node in self.compound if isinstance(node, _LOOPS))
        ends = [loop.end_lineno for loop in loops if first < loop.lineno <= line]
        last = max([line, *(end or 0 for end in ends)])
        return [value for value in values if first <= value.lineno <= last]

    @lazy
    def _sure_assignments(self) -> dict[str, list[tuple[int, int, int]]]:
        """The first and last line of each `name = ...`, and the last line of its block."""
        found: dict[str, list[tuple[int, int, int]]] = {}
        for block in (getattr(node, field, []) for node in self.statements for field in _SUITES):
            for node in block:
                if type(node) is ast.Assign and type(target := node.targets[0]) is ast.Name:
                    lines = node.lineno, node.end_lineno or 0, block[-1].end_lineno
                    found.setdefault(target.id, []).append(lines)
        return found

    def options(self, node: ast.expr) -> list[ast.expr]:
        """`node`, and what it can stand for through variables and conditional expressions."""
        found, seen = [node], set()
        for each in found:
            if isinstance(each, ast.Name) and each.id not in seen:
                seen.add(each.id)
                found += self.values.get(each.id, ())
            elif isinstance(each, ast.IfExp):
                found += [each.body, each.orelse]
            elif isinstance(each, ast.BoolOp | ast.NamedExpr):
                found += parts_of(each)
        return found

    def calls(self) -> Iterator[ast.Call]:
        return (node for node in self.nodes if isinstance(node, ast.Call))


@query()
def sketch_of(outline: Outline, function: Function | None) -> Sketch:
    return Sketch(outline.syntax_of(function), with_functions=function is not None)


def nodes_in(roots: Iterable[ast.AST]) -> list[ast.AST]:
    """As `ast.walk`, at twice its speed."""
    found = list(roots)
    for node in found:
        if type(node) in _LEAVES:
            continue
        for field in node._fields:
            value = getattr(node, field)
            if type(value) is list:
                found += [each for each in value if isinstance(each, ast.AST)]
            elif isinstance(value, ast.AST) and value._fields:
                found.append(value)
    return found


def by_variable(pairs: Iterable[tuple[ast.expr, ast.expr]]) -> dict[str, list[ast.expr]]:
    """The value of each pair, under each name in its target."""
    found: dict[str, list[ast.expr]] = {}
    for target, value in pairs:
        for name in nodes_in([target]):
            found.setdefault(last_word(name), []).append(value)
    return found


def parts_of(node: ast.expr) -> list[ast.expr]:
    """What a display, a choice or an index can hold or hand on."""
    if isinstance(node, (ast.Subscript, ast.Starred, ast.NamedExpr)):
        return [node.value]
    if isinstance(node, (ast.Tuple, ast.List)):
        return node.elts
    if isinstance(node, (ast.Dict, ast.BoolOp)):
        return node.values
    if isinstance(node, ast.IfExp):
        return [node.body, node.orelse]
    if isinstance(node, (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)):
        made = node.value if isinstance(node, ast.DictComp) else node.elt
        return [made, *(clause.iter for clause in node.generators)]
    return []


def arguments_of(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(given.value for given in call.keywords)]


def last_word(node: ast.AST) -> str:
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def path_of(node: ast.AST) -> Dotted:
    """`a.b.c` as its parts; nothing for any other expression."""
    if type(node) is ast.Name:
        return (node.id,)
    parts = []
    while type(node) is ast.Attribute:
        parts.append(node.attr)
        node = node.value
    return (node.id, *reversed(parts)) if type(node) is ast.Name else ()


def bound_imports(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, Import]]:
    """Each name that the statement binds. That of a star import is `*`."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            parts = tuple(alias.name.split("."))
            yield alias.asname or parts[0], Import(parts if alias.asname else parts[:1])
        return
    module = tuple(node.module.split(".")) if node.module else ()
    for alias in node.names:
        parts = module if alias.name == "*" else (*module, alias.name)
        yield alias.asname or alias.name, Import(parts, node.level)
