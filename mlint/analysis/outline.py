"""What a file defines at its top level and in its classes, found with CPython's fast parser.

An outline knows no rule. It keeps names and line ranges, and parses a function only when asked.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from mlint.analysis import syntax
from mlint.analysis.skeleton import parse_skeleton, without_comment_lines, without_docstring

if TYPE_CHECKING:
    from mlint.analysis import cst

Dotted: TypeAlias = tuple[str, ...]
# What a name can stand for. A str is the qualified name of something outside the project.
Symbol: TypeAlias = "str | Outline | Class | Function | Assignment"
Member: TypeAlias = "Import | Class | Function | Assignment"

_Answer = TypeVar("_Answer")

_LONG_TABLE = 200  # lines
_BROKEN = ast.parse("def broken(): pass").body
_UNKNOWN: Dotted = ("?",)
_DEFINITIONS = {ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef}


@dataclass(unsafe_hash=True, slots=True)  # Never changed, but a frozen one is slow to make.
class Import:
    parts: Dotted
    level: int = 0  # leading dots


@dataclass(eq=False, slots=True)
class Function:
    name: str
    outline: Outline
    owner: Class | None
    decorators: tuple[Dotted, ...]
    first: int = 0
    last: int = 0
    text: str = ""  # without its docstring and its lines of comment
    receiver: str = ""  # its first parameter
    node: cst.FunctionDef | None = None  # for a function inside another, which has no lines

    def is_decorated(self, *names: str) -> bool:
        words = (decorator[-1] for decorator in self.decorators)
        return any(aliases_in(self.outline).get(word, word) in names for word in words)

    @property
    def is_property(self) -> bool:
        return self.is_decorated("property", "cached_property")


@dataclass(eq=False, slots=True)
class Class:
    name: str
    outline: Outline
    owner: Class | None
    bases: tuple[Dotted | Symbol, ...]
    members: dict[str, list[Member]] = field(default_factory=dict)
    text: str = ""
    declared: set[str] = field(default_factory=set)  # annotated, with no value

    @property
    def methods(self) -> list[Function]:
        members = (member for named in self.members.values() for member in named)
        return [member for member in members if isinstance(member, Function)]


@dataclass(eq=False, slots=True)
class Assignment:
    """A name bound outside any function. Only a plain `name = value` has a place."""

    outline: Outline
    owner: Class | None
    place: tuple[int, int, int, int] | None = None  # of its value, as CPython counts
    alias: Dotted | None = None  # when the value is just another name
    node: cst.BaseExpression | None = None  # for a class inside a function

    @property
    def source(self) -> str:
        """The lines that its value is on."""
        place = self.place
        return "\n".join(self.outline.lines[place[0] - 1 : place[2]]) if place else ""


class Outline:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.members: dict[str, list[Member]] = {}
        self.star_imports: list[Import] = []
        self.functions: list[Function] = []  # the outermost ones, methods included
        self.classes: list[Class] = []
        self.first_code_line = 1  # after the docstring and any `__future__` import
        self.known: dict[object, Any] = {}  # for `per_file`
        self._inert: list[tuple[int, int]] = []
        self._imports: list[tuple[int, int]] = []
        body = parse_skeleton(text).body
        self._syntax: dict[Function | None, list[ast.stmt]] = {None: body}
        self._read(body, None)
        self._find_header(body)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def syntax_of(self, function: Function | None) -> list[ast.stmt]:
        """CPython's tree of a function, or of the file without its functions' bodies."""
        if function not in self._syntax:
            body = self._parse(function) if function else parse_skeleton(self.text).body
            self._syntax[function] = body
        return self._syntax[function]

    def _parse(self, function: Function) -> list[ast.stmt]:
        text, is_wrapped = self.source_of(function)
        try:
            body: Any = syntax.parse(text).body
        except SyntaxError:
            return _BROKEN
        return list(body[0].body if is_wrapped else body)

    def is_broken(self, function: Function) -> bool:
        return self.syntax_of(function) is _BROKEN

    def check_syntax(self) -> None:
        """Raise the file's syntax error, if it is in a function. Parses none of them twice."""
        unread = [each for each in self.functions if self._syntax.get(each, _BROKEN) is _BROKEN]
        if not syntax.are_valid([self.source_of(each)[0] for each in unread]):
            syntax.parse(self.text)

    def forget_syntax(self) -> None:
        """The tree and the lines take many times the memory of all the rest."""
        self._syntax = {}
        vars(self).pop("lines", None)

    def source_of(self, function: Function) -> tuple[str, bool]:
        """A function as a program of its own, and whether that puts it under a one-line header.

        Dedenting a method instead would change its multi-line strings.
        """
        text = "\n".join(self.lines[function.first - 1 : function.last]) + "\n"
        is_indented = text.lstrip("\f")[0] in " \t"
        return "if 1:\n" * is_indented + text, is_indented

    def top_level_text(self, with_imports: bool = True) -> str:
        """The file with `pass` for each function, docstring and long table of data."""
        lines = self.lines.copy()
        ranges = [(function.first, function.last) for function in self.functions] + self._inert
        for first, last in ranges if with_imports else ranges + self._imports:
            line = lines[first - 1]
            indent = line[: len(line) - len(line.lstrip())]
            lines[first - 1 : last] = [f"{indent}pass"] + [""] * (last - first)
        return "\n".join(lines)

    def _read(self, body: list[ast.stmt], owner: Class | None) -> None:
        for node in _statements(body):
            if type(node) is ast.FunctionDef or type(node) is ast.AsyncFunctionDef:
                self._bind(node.name, self._function(node, owner), owner)
            elif type(node) is ast.ImportFrom or type(node) is ast.Import:
                self._import(node, owner)
            elif type(node) is ast.ClassDef:
                cls = Class(node.name, self, owner, _paths(node.bases), text=self._text(node))
                self.classes.append(cls)
                self._bind(node.name, cls, owner)
                self._read(node.body, cls)
            elif type(node) is not ast.Expr:
                self._assignment(node, owner)
            elif type(node.value) is ast.Constant:
                self._leave_out(node)

    def _bind(self, name: str, member: Member, owner: Class | None) -> None:
        (owner.members if owner else self.members).setdefault(name, []).append(member)

    def _text(self, node: ast.stmt) -> str:
        return "\n".join(self.lines[node.lineno - 1 : node.end_lineno])

    def _function(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef, owner: Class | None
    ) -> Function:
        first, last = node.lineno, node.end_lineno or node.lineno
        if node.decorator_list:
            first = node.decorator_list[0].lineno
            while "@" not in self.lines[first - 1]:
                first -= 1
        text = without_comment_lines(without_docstring("\n".join(self.lines[first - 1 : last])))
        decorators = _paths(node.decorator_list) if node.decorator_list else ()
        parameters = node.args.posonlyargs or node.args.args
        receiver = parameters[0].arg if parameters else ""
        function = Function(node.name, self, owner, decorators, first, last, text, receiver)
        self.functions.append(function)
        return function

    def _import(self, node: ast.Import | ast.ImportFrom, owner: Class | None) -> None:
        if self._has_lines_to_itself(node):
            self._imports.append((node.lineno, node.end_lineno or node.lineno))
        for name, imported in bound_imports(node):
            if name == "*":
                self.star_imports.append(imported)
            else:
                self._bind(name, imported, owner)

    def _assignment(self, node: ast.stmt, owner: Class | None) -> None:
        if type(node) is ast.AnnAssign and not node.value:
            if owner and type(node.target) is ast.Name:
                owner.declared.add(node.target.id)
            return
        value = node.value if isinstance(node, (ast.Assign, ast.AnnAssign)) else None
        if value and _is_long_table(value):
            self._leave_out(node)
            value = None
        for target in _targets(node):
            if value and type(target) is ast.Name:
                assignment = Assignment(self, owner, _place(value), path_of(value) or None)
                self._bind(target.id, assignment, owner)
                continue
            for name in ast.walk(target):
                if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                    self._bind(name.id, Assignment(self, owner), owner)

    def _leave_out(self, node: ast.stmt) -> None:
        if self._has_lines_to_itself(node):
            self._inert.append((node.lineno, node.end_lineno or node.lineno))

    def _has_lines_to_itself(self, node: ast.stmt) -> bool:
        line, start, end_line, end = _place(node)
        if start and not self.lines[line - 1][:start].isspace():
            return False
        return self.lines[end_line - 1].encode()[end:].lstrip()[:1] in (b"", b"#")

    def _find_header(self, body: list[ast.stmt]) -> None:
        for node in body:
            is_doc = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if not (is_doc and node is body[0]) and not (
                isinstance(node, ast.ImportFrom) and node.module == "__future__"
            ):
                decorators = getattr(node, "decorator_list", None)
                self.first_code_line = decorators[0].lineno if decorators else node.lineno
                return


def per_file(function: Callable[[Outline], _Answer]) -> Callable[[Outline], _Answer]:
    """Answer once for as long as the outline is kept. The function must read no other file."""

    @wraps(function)
    def ask(outline: Outline) -> _Answer:
        if function not in outline.known:
            outline.known[function] = function(outline)
        answer: _Answer = outline.known[function]
        return answer

    return ask


@per_file
def aliases_in(outline: Outline) -> dict[str, str]:
    """The real last word of what the file imports, or assigns, under another name."""
    aliases = {}
    for name, members in outline.members.items():
        for member in members:
            if isinstance(member, Import) and len(member.parts) + member.level > 1:
                aliases[name] = member.parts[-1]
            elif isinstance(member, Assignment) and member.alias:
                aliases[name] = aliases.get(member.alias[-1], member.alias[-1])
    return {name: real for name, real in aliases.items() if name != real}


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements of one scope in source order, through `if`, `try`, loops and the like."""
    pending = body[::-1]
    while pending:
        node = pending.pop()
        yield node
        if type(node) not in _DEFINITIONS and (hasattr(node, "body") or type(node) is ast.Match):
            clauses = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
            inner = [statement for clause in clauses for statement in getattr(clause, "body", ())]
            pending += (inner + getattr(node, "orelse", []) + getattr(node, "finalbody", []))[::-1]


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


def _targets(node: ast.stmt) -> list[ast.expr]:
    if isinstance(node, ast.Assign):
        return node.targets
    if isinstance(node, (ast.AnnAssign, ast.AugAssign, ast.For)):
        return [node.target]
    if isinstance(node, ast.With):
        return [item.optional_vars for item in node.items if item.optional_vars]
    return []


def _is_long_table(value: ast.expr) -> bool:
    if (value.end_lineno or 0) - value.lineno < _LONG_TABLE:
        return False
    return not any(isinstance(node, ast.Call) for node in ast.walk(value))


def _place(node: ast.expr | ast.stmt) -> tuple[int, int, int, int]:
    """Its first line and column, and its last. Columns count the bytes of UTF-8."""
    return node.lineno, node.col_offset, node.end_lineno or 0, node.end_col_offset or 0


def _paths(nodes: list[ast.expr]) -> tuple[Dotted, ...]:
    return tuple([path_of(_undecorated(node)) or _UNKNOWN for node in nodes])


def _undecorated(node: ast.expr) -> ast.expr:
    """`Base[T]` as `Base`, and `decorator(option)` as `decorator`."""
    if isinstance(node, ast.Subscript):
        return node.value
    return node.func if isinstance(node, ast.Call) else node


def path_of(node: ast.AST) -> Dotted:
    """`a.b.c` as its parts; nothing for any other expression."""
    if type(node) is ast.Name:
        return (node.id,)
    parts = []
    while type(node) is ast.Attribute:
        parts.append(node.attr)
        node = node.value
    return (node.id, *reversed(parts)) if type(node) is ast.Name else ()
