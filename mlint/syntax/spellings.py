"""Names and statements, as CPython's tree has them."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

Dotted: TypeAlias = tuple[str, ...]

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)


@dataclass(unsafe_hash=True, slots=True)  # Never changed, but a frozen one is slow to make.
class Import:
    parts: Dotted
    level: int = 0  # leading dots


def statements_in(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements of one scope in source order, through `if`, `try`, loops and the like."""
    pending = body[::-1]
    while pending:
        node = pending.pop()
        yield node
        if type(node) not in DEFINITIONS and (hasattr(node, "body") or type(node) is ast.Match):
            clauses = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
            inner = [statement for clause in clauses for statement in getattr(clause, "body", ())]
            pending += (inner + getattr(node, "orelse", []) + getattr(node, "finalbody", []))[::-1]


def word_of(node: ast.AST) -> str:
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
