"""What a file defines at its top level and in its classes: names, line ranges and digests."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

from mlint.base.findings import CellLines
from mlint.base.lazy import lazy
from mlint.syntax.digests import NO_WORDS, Digest
from mlint.syntax.spellings import Dotted, Import

if TYPE_CHECKING:
    import ast

    from mlint.syntax import cst

# What a name can stand for. A str is the qualified name of something outside the project.
Symbol: TypeAlias = "str | Outline | Class | Function | Assignment"
Member: TypeAlias = "Import | Class | Function | Assignment"

UNKNOWN_PATH: Dotted = ("?",)
_CELL_MARK = re.compile(r"# ?(%%|In ?\[|COMMAND -)")


@dataclass(eq=False, slots=True)
class Function:
    name: str
    outline: Outline
    owner: Class | None
    decorators: tuple[Dotted, ...]
    digest: Digest  # for a function inside another, that of the outermost
    first: int = 0
    last: int = 0
    receiver: str = ""  # its first parameter
    node: cst.FunctionDef | None = None  # for a function inside another, which has no lines
    is_unconditional: bool = False  # It stands at the margin.

    @property
    def decorator_words(self) -> list[str]:
        """The last word of each, with an alias undone."""
        return [self.outline.aliases.get(each[-1], each[-1]) for each in self.decorators]

    def is_decorated(self, *names: str) -> bool:
        return bool(self.decorators) and any(word in names for word in self.decorator_words)

    @property
    def is_property(self) -> bool:
        return self.is_decorated("property", "cached_property")


@dataclass(eq=False, slots=True)
class Class:
    name: str
    outline: Outline
    owner: Class | None
    bases: tuple[Dotted | Symbol, ...]
    decorators: tuple[Dotted, ...] = ()
    members: dict[str, list[Member]] = field(default_factory=dict)
    fields: list[str] = field(default_factory=list)  # annotated names, in order
    declared: set[str] = field(default_factory=set)  # those of them that have no value
    node: cst.ClassDef | None = None  # for a class inside a function
    first: int = 0
    is_unconditional: bool = False

    @property
    def methods(self) -> list[Function]:
        return [each for named in self.members.values() for each in named if type(each) is Function]


@dataclass(eq=False, slots=True)
class Assignment:
    """A global or a class attribute, as one statement binds it."""

    name: str
    outline: Outline
    owner: Class | None
    digest: Digest  # of the statement
    alias: Dotted | None = None  # when the value is just another name


class Outline:
    """It starts empty, and `outlining` fills it."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.members: dict[str, list[Member]] = {}
        self.star_imports: list[Import] = []
        self.functions: list[Function] = []  # the outermost ones, methods included
        self.classes: list[Class] = []
        self.digest = Digest(NO_WORDS, (), {})  # of what is outside its functions
        self.aliases: dict[str, str] = {}  # the real last word of what has another name here
        self.inert_lines: list[tuple[int, int]] = []  # of docstrings and long tables
        self.cells: Sequence[CellLines] = ()  # if it is a notebook
        self.syntax: dict[Function, ast.stmt] = {}  # for drafts, until `forget_indexes`

    def bind(self, name: str, member: Member, owner: Class | None) -> None:
        (owner.members if owner else self.members).setdefault(name, []).append(member)

    @lazy
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @lazy
    def encoded_lines(self) -> list[bytes]:
        return self.text.encode().split(b"\n")

    @lazy
    def mentioning(self) -> dict[str, list[Function]]:
        """For each name, the outermost functions that use it."""
        return self.functions_by(lambda digest: digest.names)

    @lazy
    def global_writers(self) -> dict[str, list[Function]]:
        """For each name, the outermost functions that declare it `global`."""
        return self.functions_by(lambda digest: digest.shared)

    def functions_by(self, names_in: Callable[[Digest], Set[str]]) -> dict[str, list[Function]]:
        index: dict[str, list[Function]] = {}
        for function in self.functions:
            for name in names_in(function.digest):
                index.setdefault(name, []).append(function)
        return index

    @lazy
    def cell_starts(self) -> set[int]:
        """The first line of the file, of each cell, and after each mark that makes a cell."""
        marks = (n for n, line in enumerate(self.lines, 2) if _CELL_MARK.match(line))
        return {1, *marks, *(cell.first for cell in self.cells)}

    def ends_cell(self, line: int) -> bool:
        """Whether no more code follows this line in its cell."""
        has_cells = bool(self.cells) or len(self.cell_starts) > 1
        # Cells that another tool has joined are known only by the blank line between them.
        is_joined = not self.cells and self.path.endswith(".ipynb")
        for number in range(line + 1, len(self.lines) + 1):
            text = self.lines[number - 1].strip()
            if number in self.cell_starts or (is_joined and not text):
                return True
            if text and not text.startswith("#"):
                return False
        return has_cells

    def forget_indexes(self) -> None:
        """They take many times the memory of the text."""
        for name in ("lines", "encoded_lines", "mentioning"):
            vars(self).pop(name, None)
        self.syntax.clear()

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
