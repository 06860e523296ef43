"""A function, or the top level of a file, parsed with libcst and ready for questions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from mlint.base.findings import Span
from mlint.semantic import flow_builder
from mlint.semantic.flow import Binding, Flow, step_of
from mlint.semantic.memo import query
from mlint.syntax import cst
from mlint.syntax.outline import Assignment, Class, Function, Outline
from mlint.syntax.parsing import Unanalysable, check_nesting
from mlint.syntax.targets import Path, unpacked
from mlint.syntax.trees import Tree

_Node = TypeVar("_Node", bound="cst.CSTNode")


@dataclass(frozen=True)
class Store:
    """An assignment to an attribute or an item. A non-empty `path` means that it unpacks."""

    target: cst.Attribute | cst.Subscript
    value: cst.BaseExpression
    path: Path


class Scope:
    def __init__(
        self,
        node: cst.FunctionDef | cst.Module,
        tree: Tree,
        outline: Outline,
        function: Function | None = None,
        parent: Scope | None = None,
        class_body: Class | None = None,
    ) -> None:
        self.node = node
        self.tree = tree
        self.outline = outline
        self.outlined = function  # None for a function inside another
        self.parent = parent
        self.class_body = class_body  # for the value of a class attribute
        self.is_function = isinstance(node, cst.FunctionDef)
        self.name = node.name.value if isinstance(node, cst.FunctionDef) else ""
        self.nodes: dict[type, list[Any]] = {}
        self.flow = Flow()
        flow_builder.build(self)
        self.inner = {
            child: Scope(child, tree, outline, parent=self) for child in self.all(cst.FunctionDef)
        }

    def all(self, kind: type[_Node]) -> list[_Node]:
        """Its nodes of exactly this type as they are evaluated, less those of inner functions."""
        return self.nodes.get(kind, [])

    @property
    def calls(self) -> list[cst.Call]:
        return self.all(cst.Call)

    @cached_property
    def parameters(self) -> list[Binding]:
        firsts = (bindings[0] for bindings in self.flow.bindings.values())
        return [binding for binding in firsts if binding.kind == "parameter"]

    @cached_property
    def returned(self) -> list[cst.BaseExpression]:
        return [statement.value for statement in self.all(cst.Return) if statement.value]

    @cached_property
    def stores(self) -> list[Store]:
        pairs: list[tuple[cst.BaseExpression, cst.BaseExpression]]
        pairs = [(t.target, node.value) for node in self.all(cst.Assign) for t in node.targets]
        pairs += [(node.target, node.value) for node in self.all(cst.AnnAssign) if node.value]
        return [
            Store(target, value, path)
            for pair in pairs
            for target, value, path in unpacked(*pair, pair_up=True)
            if isinstance(target, cst.Attribute | cst.Subscript) and value
        ]

    def with_inner(self) -> Iterator[Scope]:
        """This scope and every function inside it."""
        pending = [self]
        while pending:
            scope = pending.pop()
            yield scope
            pending += reversed(scope.inner.values())


def scope_of(node: cst.CSTNode) -> Scope:
    return step_of(node).scope


def span_of(node: cst.CSTNode) -> Span:
    return scope_of(node).tree.span(node)


def body_of(function: Function) -> Scope | None:
    """None when libcst cannot parse it; checking its own file says so."""
    body = parse_function(function)
    return body if isinstance(body, Scope) else None


def scopes_with(outline: Outline, word: str) -> Iterator[Scope]:
    """The scopes of a file that may mention `word`."""
    bodies: list[object] = [body_of(each) for each in outline.functions if word in each.text]
    if word in outline.top_level_code:
        bodies.append(parse_top_level(outline))
    for body in bodies:
        if isinstance(body, Scope):
            yield from body.with_inner()


@query()
def parse_function(function: Function) -> Scope | Unanalysable:
    if function.node:
        return scope_of(function.node).inner[function.node]
    text, is_indented = function.outline.source_of(function)
    try:
        if function.outline.is_broken(function):
            return Unanalysable("it has a syntax error")
        tree = _parse(text, function.first - is_indented)
    except Unanalysable as error:
        return error
    node: Any = tree.module.body[0]
    return Scope(node.body.body[0] if is_indented else node, tree, function.outline, function)


@query()
def parse_top_level(outline: Outline) -> Scope | Unanalysable:
    try:
        if outline.is_broken(None):
            return Unanalysable("it has a syntax error")
        tree = _parse(outline.top_level_text(), 1)
    except Unanalysable as error:
        return error
    return Scope(tree.module, tree, outline)


@query()
def value_of(assignment: Assignment) -> cst.BaseExpression | None:
    """The value of a global or a class attribute, parsed on its own."""
    if not assignment.source:
        return assignment.node
    try:
        tree = _parse(f"(\n{' ' * assignment.column}{assignment.source}\n)", assignment.line - 1)
    except Unanalysable:
        return None
    scope = Scope(tree.module, tree, assignment.outline, class_body=assignment.owner)
    return scope.all(cst.Expr)[0].value


def _parse(text: str, first_line: int) -> Tree:
    check_nesting(text)
    return Tree(text, first_line)
