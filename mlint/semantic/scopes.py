"""A function, or the top level of a file, parsed with libcst and ready for questions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeVar

from mlint.base.errors import Unanalysable
from mlint.base.findings import Span
from mlint.base.lazy import lazy
from mlint.semantic import flow_builder
from mlint.semantic.flow import Binding, Flow, Step, ancestors, step_of
from mlint.semantic.memo import Links, memo, remembered
from mlint.syntax import cst
from mlint.syntax.digests import Digest
from mlint.syntax.drafts import draft_of
from mlint.syntax.outline import Function, Outline
from mlint.syntax.parsing import check_nesting
from mlint.syntax.targets import Path, unpacked
from mlint.syntax.trees import Tree, last_word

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
        links: Links | None = None,
    ) -> None:
        self.node = node
        self.tree = tree
        self.outline = outline
        self.outlined = function  # None for a function inside another
        self.parent = parent
        self.is_function = isinstance(node, cst.FunctionDef)
        self.name = node.name.value if isinstance(node, cst.FunctionDef) else ""
        self.nodes: dict[type, list[Any]] = defaultdict(list)
        self.links: Links = parent.links if parent else links or memo().links
        self.flow = Flow()
        flow_builder.build(self)
        inner = self.all(cst.FunctionDef) if self.is_function else ()
        self.inner = {child: Scope(child, tree, outline, parent=self) for child in inner}

    def all(self, kind: type[_Node]) -> list[_Node]:
        """Its nodes of exactly this type as they are evaluated, less those of inner functions."""
        return self.nodes.get(kind, [])

    @property
    def calls(self) -> list[cst.Call]:
        return self.all(cst.Call)

    @lazy
    def parameters(self) -> list[Binding]:
        firsts = (bindings[0] for bindings in self.flow.bindings.values())
        return [binding for binding in firsts if binding.kind == "parameter"]

    @lazy
    def returned(self) -> list[cst.BaseExpression]:
        return [statement.value for statement in self.all(cst.Return) if statement.value]

    @lazy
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

    @lazy
    def stores_by_attribute(self) -> dict[str, list[Store]]:
        found: dict[str, list[Store]] = {}
        for store in self.stores:
            found.setdefault(last_word(store.target), []).append(store)
        return found

    @lazy
    def attributes(self) -> dict[str, list[cst.Attribute]]:
        """Each `x.name`, read or assigned, by that name."""
        found: dict[str, list[cst.Attribute]] = {}
        for node in self.all(cst.Attribute):
            found.setdefault(node.attr.value, []).append(node)
        return found

    @lazy
    def exits(self) -> list[Step]:
        """Where it returns, or runs off its last line."""
        steps = [*map(step_of, self.all(cst.Return)), self.flow.end]
        return [step for step in steps if step and step.is_live]

    @lazy
    def has_loops(self) -> bool:
        return bool(self.all(cst.For) or self.all(cst.While))

    @lazy
    def bound(self) -> dict[cst.CSTNode, Binding]:
        """Its bindings, by their targets."""
        return {each.target: each for named in self.flow.bindings.values() for each in named}

    @property
    def outermost(self) -> Scope:
        return self.parent.outermost if self.parent else self

    @property
    def digest(self) -> Digest:
        """That of the outermost definition, so it may list more than this scope holds."""
        function = self.outermost.outlined
        return function.digest if function else self.outline.digest

    def take_apart(self) -> None:
        """Cut its cycles, so that it is freed at once. Collecting it would take far longer."""
        for scope in list(self.with_inner()):
            for step in scope.flow.steps:
                del step.before, step.after, step.binding, step.last_test
            vars(scope).clear()

    def with_inner(self) -> Iterator[Scope]:
        """This scope and every function inside it."""
        pending = [self]
        while pending:
            scope = pending.pop()
            yield scope
            pending += reversed(scope.inner.values())


def scope_of(node: cst.CSTNode) -> Scope:
    return step_of(node).scope


def holder_of(node: cst.CSTNode) -> Scope:
    """A scope with the tree that holds `node`, which may be any node, even a comma."""
    step = memo().steps.get(node)
    return step.scope if step else next(each for each in memo().scopes if each.tree.holds(node))


def span_of(node: cst.CSTNode) -> Span:
    return holder_of(node).tree.span(node)


def laid_out(node: _Node) -> _Node:
    """`node` with its parentheses, commas and whitespace. Ask it for nothing else."""
    return holder_of(node).tree.laid_out(node)


def line_of(node: cst.CSTNode) -> int:
    """A line of its statement. Unlike a span, this needs no parse."""
    return scope_of(node).tree.line_of(chain([node], ancestors(node)))


def body_of(function: Function) -> Scope | None:
    """None when libcst cannot parse it; checking its own file says so."""
    body = parse_function(function)
    return body if isinstance(body, Scope) else None


def top_level_of(outline: Outline) -> Scope | None:
    body = parse_top_level(outline)
    return body if isinstance(body, Scope) else None


def scopes_with(outline: Outline, name: str, is_called: bool = False) -> Iterator[Scope]:
    """The scopes of a file that may have a variable, an attribute or a keyword of this name."""

    def has_it(digest: Digest) -> bool:
        return name in (digest.called if is_called else digest.names)

    bodies = [body_of(each) for each in outline.mentioning.get(name, ()) if has_it(each.digest)]
    if has_it(outline.digest):
        bodies.append(top_level_of(outline))
    for body in filter(None, bodies):
        yield from body.with_inner()


@remembered
def parse_function(function: Function) -> Scope | Unanalysable:
    if function.node:
        return scope_of(function.node).inner[function.node]
    return _whole_file(function.outline).get(function) or _scope(function.outline, function)


@remembered
def parse_top_level(outline: Outline) -> Scope | Unanalysable:
    return _whole_file(outline).get(None) or _scope(outline, None)


def _scope(outline: Outline, function: Function | None) -> Scope | Unanalysable:
    """The draft of another file's helper is kept, since the next file is likely to need it."""
    known, key = memo(), function or outline
    is_draft = known.trees == "drafted"
    if is_draft and (kept := known.index.drafts.take(key)):
        return known.adopt(kept)
    text, is_indented = outline.source_of(function) if function else (outline.top_level_text(), 0)
    first_line = function.first - is_indented if function else 1
    try:
        check_nesting(text)
        tree = (is_draft and draft_of(text, first_line, function)) or Tree(text, first_line)
    except Unanalysable as error:
        return error
    node: Any = tree.module.body[0] if function else tree.module
    links = Links({}, {}, {}) if is_draft and outline is not known.outline else None
    scope = Scope(node.body.body[0] if is_indented else node, tree, outline, function, links=links)
    if links:
        known.index.drafts.keep(key, scope)
    return known.adopt(scope)


@remembered
def _whole_file(outline: Outline) -> dict[Function | None, Scope]:
    """All its scopes in one tree, if that is wanted and libcst takes the file."""
    if memo().trees != "whole":
        return {}
    try:
        check_nesting(outline.text)
        tree = Tree(outline.text)
    except Unanalysable:
        return {}
    top = Scope(tree.module, tree, outline)
    nodes = sorted(top.all(cst.FunctionDef), key=lambda node: node.name.value)
    pairs = zip(sorted(outline.functions, key=lambda each: each.name), nodes, strict=True)
    scopes = (Scope(node, tree, outline, each) for each, node in pairs)
    return {scope.outlined: memo().adopt(scope) for scope in (top, *scopes)}
