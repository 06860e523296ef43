"""A definition as CPython parses it, for triggers that a regular expression cannot make tight.

This costs a twentieth of a libcst tree, and does not depend on layout. It resolves no names.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cached_property

from mlint.analysis import syntax
from mlint.analysis.classes import is_module
from mlint.analysis.project import query
from mlint.analysis.triggers import Candidate

_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


class Sketch:
    def __init__(self, body: list[ast.stmt]) -> None:
        self._body = body

    @cached_property
    def statements(self) -> list[ast.stmt]:
        found: list[ast.stmt] = list(self._body)
        for node in found:
            if hasattr(node, "body") or isinstance(node, ast.Match):
                for block in _BLOCKS:
                    found += getattr(node, block, ())
        return found

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for statement in self._body for node in ast.walk(statement)]

    @cached_property
    def assignments(self) -> list[tuple[ast.expr, ast.expr]]:
        """Each single target with its value. One that is unpacked gets the whole value."""
        pairs: list[tuple[ast.expr, ast.expr]] = []
        for node in self.statements:
            if isinstance(node, ast.Assign):
                pairs += [(target, node.value) for target in node.targets]
            elif isinstance(node, ast.AnnAssign | ast.AugAssign) and node.value:
                pairs.append((node.target, node.value))
        for target, value in pairs:
            if isinstance(target, ast.Tuple | ast.List):
                is_paired = isinstance(value, ast.Tuple) and len(value.elts) == len(target.elts)
                values = value.elts if is_paired else [value] * len(target.elts)  # type: ignore[attr-defined]
                pairs += zip(target.elts, values, strict=True)
        return pairs

    @cached_property
    def values(self) -> dict[str, list[ast.expr]]:
        """What is assigned to each variable."""
        found: dict[str, list[ast.expr]] = {}
        for target, value in self.assignments:
            if isinstance(target, ast.Name):
                found.setdefault(target.id, []).append(value)
        return found

    @cached_property
    def fillings(self) -> dict[str, list[ast.expr]]:
        """What is appended to each variable or attribute, or assigned to its items."""
        pairs = [pair for pair in self.assignments if not isinstance(pair[0], ast.Name)]
        for node in self.statements:
            call = node.value if isinstance(node, ast.Expr) else None
            if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute):
                given = (*call.args, *(each.value for each in call.keywords))
                pairs += [(call.func.value, each) for each in given]
        found: dict[str, list[ast.expr]] = {}
        for target, value in pairs:
            while isinstance(target, ast.Subscript):
                target = target.value
            found.setdefault(last_word(target), []).append(value)
        return found

    @cached_property
    def definitions(self) -> set[str]:
        """The names that its `def`, `class` and `import` statements bind."""
        names = set()
        for node in self.statements:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                names.add(node.name)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                names |= {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
        return names

    def options(self, node: ast.expr) -> list[ast.expr]:
        """`node`, and what it can stand for through variables and conditional expressions."""
        found, seen = [node], set()
        for each in found:
            if isinstance(each, ast.Name) and each.id not in seen:
                seen.add(each.id)
                found += self.values.get(each.id, ())
            elif isinstance(each, ast.IfExp):
                found += [each.body, each.orelse]
            elif isinstance(each, ast.BoolOp):
                found += each.values
        return found

    def calls(self) -> Iterator[tuple[str, ast.Call]]:
        """Each call under the last word of what it calls, also where a variable stands for that."""
        for node in self.nodes:
            if isinstance(node, ast.Call):
                yield from ((last_word(option), node) for option in self.options(node.func))


@query()
def sketch_of(candidate: Candidate) -> Sketch:
    # The text of a function lacks the middle of its docstring, and has its aliases undone.
    for text in (candidate.text, _as_written(candidate)):
        is_indented = candidate.function and text.lstrip("\f")[:1] in (" ", "\t")
        try:
            return Sketch(syntax.parse("if 1:\n" * bool(is_indented) + text).body)
        except SyntaxError:
            continue
    return Sketch(syntax.parse(candidate.outline.text).body)


def may_be_in_module(candidate: Candidate) -> bool:
    """This can read other files, so ask it last."""
    return is_module(candidate.owner) or candidate.matches(r"class\s+\w+\s*[(\[]")


def last_word(node: ast.AST) -> str:
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def path_of(node: ast.AST) -> tuple[str, ...]:
    """`a.b.c` as its parts; nothing for any other expression."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return (node.id, *reversed(parts)) if isinstance(node, ast.Name) else ()


def _as_written(candidate: Candidate) -> str:
    function, outline = candidate.function, candidate.outline
    return (
        "\n".join(outline.lines[function.first - 1 : function.last]) if function else outline.text
    )
