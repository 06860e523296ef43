"""What a file defines at its top level and in its classes.

An outline knows no rule. It keeps names and line ranges, and parses a function only when asked.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from mlint.base.lazy import lazy
from mlint.syntax import parsing
from mlint.syntax.tidying import (
    tightened,
    without_comment_lines,
    without_docstring,
    without_prose,
)

if TYPE_CHECKING:
    from mlint.syntax import cst

Dotted: TypeAlias = tuple[str, ...]
# What a name can stand for. A str is the qualified name of something outside the project.
Symbol: TypeAlias = "str | Outline | Class | Function | Assignment"
Member: TypeAlias = "Import | Class | Function | Assignment"

_Answer = TypeVar("_Answer")

UNKNOWN_PATH: Dotted = ("?",)

_LONG_TABLE = 200  # lines
_BROKEN = ast.parse("def broken(): pass").body
_CALL = re.compile(r"[\w)\]]\(")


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
    receiver: str = ""  # its first parameter
    text: str = ""  # tightened, and without its docstring and its lines of comment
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
    """A name bound outside any function. Only a plain `name = value` has a source."""

    outline: Outline
    owner: Class | None
    source: str = ""  # of the value
    line: int = 0  # where that starts
    column: int = 0  # from 0
    alias: Dotted | None = None  # when the value is just another name
    node: cst.BaseExpression | None = None  # for a class inside a function

    @property
    def is_long_table(self) -> bool:
        """Plain data, which is not worth its parsing."""
        is_long = self.source.count("\n") >= _LONG_TABLE
        return is_long and not _CALL.search(without_prose(self.source))


class Outline:
    """It starts empty, and `outlining` fills it."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.members: dict[str, list[Member]] = {}
        self.star_imports: list[Import] = []
        self.functions: list[Function] = []  # the outermost ones, methods included
        self.classes: list[Class] = []
        self.inert_lines: list[tuple[int, int]] = []  # of docstrings and long tables
        self.top_level_code = ""  # the statements outside functions, for a look at their words
        self.known: dict[object, Any] = {}  # for `per_file` and `candidate`
        self._loose_classes: set[Class] = set()
        self._syntax: dict[Function | None, list[ast.stmt]] = {}

    def bind(self, name: str, member: Member, owner: Class | None) -> None:
        (owner.members if owner else self.members).setdefault(name, []).append(member)

    def add_import(self, name: str, imported: Import, owner: Class | None) -> None:
        if name == "*":
            self.star_imports.append(imported)
        else:
            self.bind(name, imported, owner)

    def add_class(self, cls: Class) -> None:
        self.classes.append(cls)
        self.bind(cls.name, cls, cls.owner)

    def add_function(self, function: Function, source: str) -> None:
        code = without_comment_lines(without_docstring(source))
        function.text = tightened(code)
        if function.owner and len(function.text) < len(code):
            self._loose_classes.add(function.owner)
        self.functions.append(function)
        self.bind(function.name, function, function.owner)

    def finish(self, top_level_code: str) -> Outline:
        self.top_level_code = tightened(top_level_code)
        for cls in self._loose_classes:
            cls.text = tightened(cls.text)
        return self

    @lazy
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def syntax_of(self, function: Function | None) -> list[ast.stmt]:
        """CPython's tree of a function, or of the top level."""
        if function not in self._syntax:
            self._syntax[function] = self._parse(function)
        return self._syntax[function]

    def _parse(self, function: Function | None) -> list[ast.stmt]:
        text, is_wrapped = self.source_of(function) if function else (self.top_level_text(), False)
        try:
            body: Any = parsing.parse(text).body
        except SyntaxError:
            return _BROKEN
        return list(body[0].body if is_wrapped else body)

    def is_broken(self, function: Function | None) -> bool:
        return self.syntax_of(function) is _BROKEN

    def raise_syntax_error(self) -> None:
        """The file's, if CPython has refused a part that the quicker check let through."""
        if any(body is _BROKEN for body in self._syntax.values()):
            parsing.parse(self.text)

    def forget_syntax(self) -> None:
        """The trees, the answers and the lines take many times the memory of all the rest."""
        self._syntax, self.known = {}, {}
        vars(self).pop("lines", None)

    def source_of(self, function: Function) -> tuple[str, bool]:
        """A function as a program of its own, and whether that puts it under a one-line header.

        Dedenting a method instead would change its multi-line strings.
        """
        text = "\n".join(self.lines[function.first - 1 : function.last]) + "\n"
        is_indented = text.lstrip("\f")[0] in " \t"
        return "if 1:\n" * is_indented + text, is_indented

    def top_level_text(self) -> str:
        """The file with `pass` for each function, docstring and long table of data."""
        lines = self.lines.copy()
        for first, last in [(each.first, each.last) for each in self.functions] + self.inert_lines:
            line = lines[first - 1]
            indent = line[: len(line) - len(line.lstrip())]
            lines[first - 1 : last] = [f"{indent}pass"] + [""] * (last - first)
        return "\n".join(lines)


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


@per_file
def definitions_in(outline: Outline) -> dict[str, list[Function | Assignment]]:
    """The functions, methods and globals of a file, by name."""
    found: dict[str, list[Function | Assignment]] = {}
    for function in outline.functions:
        found.setdefault(function.name, []).append(function)
    for name, members in outline.members.items():
        found.setdefault(name, []).extend(each for each in members if isinstance(each, Assignment))
    return found
