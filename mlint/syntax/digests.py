"""What a definition names and does, as sets of words. Comments and strings leave no trace here.

Sites are matched against digests, and the analysis uses them as an index of what to parse.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from typing import Any, TypeAlias

from mlint.syntax import makers, sizes

Dotted: TypeAlias = tuple[str, ...]

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Construct(Enum):
    LOOP = auto()  # or a comprehension
    REPETITION = auto()  # [f()] * n
    JOINED_CONTEXTS = auto()  # with a and b:
    IN_PLACE_WRITE = auto()  # a += b, a[i] = b, or f(out=a)
    INNER_FUNCTION = auto()  # or a lambda
    INNER_RECURSION = auto()  # An inner function names itself, or another one.
    CLASS = auto()
    LITERAL_FOR_VARIABLE = auto()  # `f(x, 0.5)` or `self.f(True)`, with f no global
    CALLED_RESULT = auto()  # f(a)(b), also by way of a variable
    DISCARDED_APPLICATION = auto()  # `self.f(x)` or `f(x)` as a statement, with f no global
    RESULT = auto()  # return or yield
    DISPLACED_SIZE = auto()  # x.view(b, c, n), after `b, n, c = x.shape` or a transposition
    SINGLE_OUTPUT = auto()  # a literal 1 that may become a layer's number of outputs


@dataclass(unsafe_hash=True, slots=True)  # Never changed, but a frozen one is slow to make.
class Import:
    parts: Dotted
    level: int = 0  # leading dots


@dataclass(eq=False, slots=True)
class Digest:
    names: set[str] = field(default_factory=set)  # variables, attributes and keywords
    paths: set[Dotted] = field(default_factory=set)  # each whole `a.b.c`; `a().b` counts as `a.b`
    called: dict[str, int] = field(default_factory=dict)  # last word: most positional arguments
    discarded: set[str] = field(default_factory=set)  # called as a statement
    stored: set[str] = field(default_factory=set)  # attributes that are assigned
    kept: set[str] = field(default_factory=set)  # what makes their values: see `Makers.of`
    returned: set[str] = field(default_factory=set)  # and the values that it returns
    defined: set[str] = field(default_factory=set)  # functions: itself, and those inside it
    shared: set[str] = field(default_factory=set)  # declared `global`
    constructs: set[Construct] = field(default_factory=set)
    imports: list[tuple[str, Import]] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)  # `new = a.old` and `import old as new`

    def absorb(self, other: Digest) -> None:
        self.names |= other.names
        self.paths |= other.paths
        self.discarded |= other.discarded
        self.stored |= other.stored
        self.constructs |= other.constructs
        self.aliases |= other.aliases
        for word, count in other.called.items():
            self.called[word] = max(count, self.called.get(word, 0))

    def undo_aliases(self, of_file: dict[str, str]) -> None:
        """Whatever is done under an alias is done under the real name too."""
        aliases = of_file | self.aliases if self.aliases else of_file
        for alias in aliases.keys() & self.names:
            word, seen = alias, {alias}
            while (word := aliases.get(word, word)) not in seen:
                seen.add(word)
                self.names.add(word)
                if alias in self.called:
                    self.called[word] = max(self.called[alias], self.called.get(word, 0))
                for words in (self.discarded, self.kept, self.returned):
                    words.update([m + word for m in ("", makers.ALTERED) if m + alias in words])


def digest_of(roots: Iterable[ast.AST]) -> Digest:
    """Every node of every checked file comes here, so the common kinds are handled in line."""
    digest = Digest()
    names, paths, called = digest.names, digest.paths, digest.called
    pending: list[Any] = list(roots)
    flows: list[ast.AST] = []
    for node in pending:
        kind: Any = type(node)
        if kind is ast.Name:
            names.add(node.id)
            paths.add((node.id,))
        elif kind is ast.Attribute:
            if type(node.ctx) is ast.Store:
                digest.stored.add(node.attr)
            parts: Dotted = ()
            while type(node) is ast.Attribute:
                parts, node = (node.attr, *parts), node.value
            if type(node) is ast.Name:
                parts = (node.id, *parts)
                paths.add(parts)
            else:
                pending.append(node)
                if type(node) is ast.Call and type(node.func) is ast.Name:
                    paths.add((node.func.id, *parts))
            names.update(parts)
        elif kind is ast.Call:
            word = last_word(node.func)
            if called.get(word, -1) < len(node.args):
                called[word] = len(node.args)
            if type(node.func) is not ast.Attribute or (
                node.args and type(node.args[-1]) is ast.Constant
            ):
                flows.append(node)
            if (node.keywords or word < "_") and sizes.gives_one_output(node):
                digest.constructs.add(Construct.SINGLE_OUTPUT)
            pending += node.args
            pending.append(node.func)
            for keyword in node.keywords:
                names.add(keyword.arg or "")
                if keyword.arg == "out":
                    digest.constructs.add(Construct.IN_PLACE_WRITE)
                pending.append(keyword.value)
        elif kind is not ast.Constant:
            if kind in _NOTED:
                _note(digest, node)
            if kind in makers.NOTED:
                flows.append(node)
            for name in _fields(kind):
                value = getattr(node, name)
                if type(value) is list:
                    pending += value
                elif value is not None:
                    pending.append(value)
    if digest.defined:
        _note_makers(digest, makers.Makers(flows))
    if ("view" in called or "reshape" in called) and sizes.displaces_a_size(pending):
        digest.constructs.add(Construct.DISPLACED_SIZE)
    return digest


_CONSTRUCTS: dict[type, Construct] = {
    **dict.fromkeys((ast.For, ast.AsyncFor, ast.While, ast.comprehension), Construct.LOOP),
    **dict.fromkeys((ast.Return, ast.Yield, ast.YieldFrom), Construct.RESULT),
    ast.AugAssign: Construct.IN_PLACE_WRITE,
    ast.Lambda: Construct.INNER_FUNCTION,
    ast.ClassDef: Construct.CLASS,
}
_NOTED = {*_CONSTRUCTS, *FUNCTIONS, ast.Expr, ast.BinOp, ast.Subscript, ast.withitem, ast.Global}
_NOTED |= {ast.Assign, ast.Import, ast.ImportFrom}
# Fields that hold no code that runs.
_SKIPPED = {"ctx", "op", "ops", "annotation", "returns", "names", "type_comment", "kwd_attrs"}


def _note(digest: Digest, node: Any) -> None:
    kind = type(node)
    if kind is ast.Assign:
        if type(node.targets[0]) is ast.Name and (word := last_word(node.value)):
            digest.aliases[node.targets[0].id] = word
        elif sizes.names_one_output(last_word(node.targets[0]), node.value):
            digest.constructs.add(Construct.SINGLE_OUTPUT)
    elif kind is ast.BinOp:
        if type(node.op) is ast.Mult and (_lists_a_call(node.left) or _lists_a_call(node.right)):
            digest.constructs.add(Construct.REPETITION)
    elif kind is ast.Subscript:
        if type(node.ctx) is ast.Store:
            digest.constructs.add(Construct.IN_PLACE_WRITE)
    elif kind in _CONSTRUCTS:
        digest.constructs.add(_CONSTRUCTS[kind])
    elif kind is ast.Expr:
        if type(node.value) is ast.Call:
            digest.discarded.add(last_word(node.value.func))
    elif kind is ast.withitem:
        if type(node.context_expr) is ast.BoolOp:
            digest.constructs.add(Construct.JOINED_CONTEXTS)
    elif kind is ast.Global:
        digest.shared.update(node.names)
    elif kind in FUNCTIONS:
        _note_function(digest, node)
    else:
        digest.imports += (imports := list(bound_imports(node)))
        digest.aliases.update((name, each.parts[-1]) for name, each in imports if each.parts)


def _lists_a_call(node: ast.expr) -> bool:
    is_display = type(node) is ast.List or type(node) is ast.Tuple
    return is_display and any(type(each) is ast.Call for each in ast.walk(node))


def _note_makers(digest: Digest, made: makers.Makers) -> None:
    digest.kept, digest.returned = made.of(made.kept, True), made.of(made.returned, True)
    if made.of(made.callees) or not digest.stored.isdisjoint(digest.called):
        digest.constructs.add(Construct.CALLED_RESULT)
    if any(map(made.is_variable, made.gives_literal)):
        digest.constructs.add(Construct.LITERAL_FOR_VARIABLE)
    if any(map(made.is_variable, made.discarded)):
        digest.constructs.add(Construct.DISCARDED_APPLICATION)


def _note_function(digest: Digest, node: ast.FunctionDef) -> None:
    if digest.defined:
        digest.constructs.add(Construct.INNER_FUNCTION)
    elif inner := [each for each in statements_in(node.body) if type(each) in _DEFINITIONS]:
        inside = digest_of(inner)
        if not inside.defined.isdisjoint(inside.names):
            digest.constructs.add(Construct.INNER_RECURSION)
    if node.args.defaults and sizes.has_default_of_one(node.args):
        digest.constructs.add(Construct.SINGLE_OUTPUT)
    digest.defined.add(node.name)


_DEFINITIONS = (*FUNCTIONS, ast.ClassDef)


@cache
def _fields(kind: type) -> tuple[str, ...]:
    """Nothing for the strings, numbers and gaps that some fields hold."""
    return tuple(name for name in getattr(kind, "_fields", ()) if name not in _SKIPPED)


def statements_in(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements of one scope in source order, through `if`, `try`, loops and the like."""
    pending = body[::-1]
    while pending:
        node = pending.pop()
        yield node
        if type(node) not in _DEFINITIONS and (hasattr(node, "body") or type(node) is ast.Match):
            clauses = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
            inner = [statement for clause in clauses for statement in getattr(clause, "body", ())]
            pending += (inner + getattr(node, "orelse", []) + getattr(node, "finalbody", []))[::-1]


def last_word(node: ast.AST) -> str:
    """The `c` of `a.b.c` or of `c`."""
    if type(node) is ast.Attribute:
        return node.attr
    return node.id if type(node) is ast.Name else ""


def path_of(node: ast.AST) -> Dotted:
    """`a.b.c` as its parts; nothing for any other expression."""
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
