"""What a rule may ask about a definition before anything is parsed with libcst.

Only about one definition in fifty can hold a finding. A trigger may say yes too often, which costs
time, but must never say no to one that does. It narrows down in stages: words, the text, the
shapes of its statements, and last the sketch.
"""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator
from functools import lru_cache
from keyword import iskeyword

from mlint.base.lazy import lazy
from mlint.facts.names import CONVENTIONS, FRAMEWORKS, canonical
from mlint.semantic import symbols
from mlint.semantic.cycles import possible_cycles
from mlint.semantic.imports import project_names, top_level_module
from mlint.semantic.memo import query
from mlint.semantic.words import calls_in, is_capitalized, words_in, words_of
from mlint.syntax.outline import Class, Function, Import, Outline, Symbol, aliases_in
from mlint.syntax.shapes import shapes_in
from mlint.syntax.sketch import Sketch, last_word, path_of, sketch_of

_IMPORT = re.compile(r"[\n:;][ \t]*(?:from|import) +(\.|\w+)")
_CLASS = re.compile(r"\n[ \t\f]*class[\s\\]+\w+[\s\\]*[(:\[]")
_END_OF_HEADER = re.compile(r":[ \t]*(?:#.*)?(?=\n)")
_RENAMING_IMPORT = re.compile(r"\b(\w+)\s+as\s+(\w+)")


class Candidate:
    """An outermost function or method with all that is inside it, or the top level of a file.

    It may outlive a check, so what it remembers must not depend on any other file.
    """

    def __init__(self, outline: Outline, function: Function | None) -> None:
        self.outline = outline
        self.function = function
        self.name = function.name if function else ""
        self.owner = function.owner if function else None
        is_method = function and function.owner and ("staticmethod",) not in function.decorators
        self.receiver = function.receiver if function and is_method else ""
        if function:
            self.spelled, self.words = function.text, words_of(function)
        else:
            self.spelled = outline.top_level_code
            self.words = words_in(self.spelled)
        self._aliases = aliases_in(outline)
        if function and "import" in self.words and "as" in self.words:
            renamed = {new: old for old, new in _RENAMING_IMPORT.findall(function.text)}
            self._aliases = self._aliases | renamed
        self._used_aliases = self._aliases.keys() & self.words
        if self._used_aliases:
            self.words = self.words | {self._aliases[alias] for alias in self._used_aliases}
        self.has_local_class = bool(
            function and "class" in self.words and _CLASS.search(function.text)
        )

    @lazy
    def text(self) -> str:
        """Its source, with what the file imported under another name given its real one."""
        if not self._used_aliases:
            return self.spelled
        names = (rf"{alias}(?<![\w.]{alias})\b" for alias in sorted(self._used_aliases))
        return re.sub("|".join(names), lambda match: self._aliases[match[0]], self.spelled)

    @lazy
    def body(self) -> str:
        """As `text`, from the end of the signature."""
        header = _END_OF_HEADER.search(self.text) if self.function else None
        return self.text[header.end() :] if header else self.text

    @lazy
    def shapes(self) -> str:
        """Those of its statements, as they are spelled."""
        return shapes_in(self.spelled)

    @lazy
    def called(self) -> set[str]:
        """What it calls, as it is spelled."""
        return calls_in(self.spelled)

    @lazy
    def sketch(self) -> Sketch:
        return sketch_of(self.outline, self.function)

    @lazy
    def is_recursive(self) -> bool:
        return self.function in possible_cycles(self.outline)

    @lazy
    def may_assign_to_self(self) -> bool:
        search = _assignment_to(self.receiver).search
        if not self.receiver or not search(self.spelled):
            return False
        # Only a shape tells a target from a keyword, but it hides the targets in brackets.
        return bool(search(self.shapes)) or "\n(" in self.shapes or "\n[" in self.shapes

    @property
    def has_own_imports(self) -> bool:
        """Whether it imports from the project by itself."""
        return "import" in self.words and bool(self.function) and _has_own_imports(self)

    def may_be_own(self, name: str) -> bool:
        """Whether a name that it reads may come from the project."""
        if name in self.outline.members:
            return name in project_names(self.outline)
        return (
            name in self._aliases.values()
            or bool(self.outline.star_imports)
            or self.has_own_imports
        )

    def mentions(self, *words: str) -> bool:
        return not self.words.isdisjoint(words)

    def matches(self, pattern: str) -> bool:
        """Fastest when the pattern starts with literal text. `^` and `$` work by line."""
        return bool(re.search(pattern, self.text, re.MULTILINE))

    def word(self, node: ast.AST) -> str:
        """The `c` of `a.b.c`, or a name with its import's alias undone."""
        return self.real_name(node.id) if type(node) is ast.Name else last_word(node)

    def real_name(self, name: str) -> str:
        return self._aliases.get(name, name)

    def called_as(self, path: str) -> tuple[Symbol, ...]:
        """What the project defines for one of `called`, unless that is local. Needs no sketch."""
        first, _, name = path.partition(".")
        if self.owner and first in (self.receiver, "") and name.isidentifier():
            # Spares reading the bases for `self.layer(x)` and `super().__init__()`.
            is_method = (first or "super" in self.words) and not name.endswith("__")
            if is_method and (name in self.owner.members or f".{name} =" not in self.owner.text):
                return symbols.class_attribute(self.owner, name, inherited_only=not first)
        elif first in project_names(self.outline) or (
            self.outline.star_imports and first not in self.outline.members and first
        ):
            return _global_path(self.outline, path)
        return ()

    def callees(self, call: ast.Call) -> list[str]:
        """The last word of what is called, and of what a variable there stands for."""
        if type(call.func) is ast.Attribute:
            return [call.func.attr]
        options = self.sketch.options(call.func)
        if self.function and options[1:] and last_word(call.func) not in self.outline.members:
            del options[0]  # What a local variable is called says nothing.
        return [self.word(option) for option in options]

    def calls_inner(self, call: ast.Call) -> bool:
        """Whether `call` may be of a function or a class that this function defines."""
        inner = self.sketch.definitions if self.function else ()
        return bool(inner) and not {each.name for each in inner}.isdisjoint(self.callees(call))

    def outside_name(self, node: ast.expr) -> str:
        """The usual full name of `a.b.c`, if `a` is imported from a framework. Reads no file."""
        first, *rest = path_of(node) or ("",)
        local = self.sketch.imports.get(first) if "import" in self.words else None
        members = [local] if local else self.outline.members.get(first, ())
        for member in members:
            if isinstance(member, Import) and not member.level and member.parts[0] in FRAMEWORKS:
                return canonical(".".join((*member.parts, *rest)))
        return ".".join((CONVENTIONS[first], *rest)) if first in CONVENTIONS else ""

    def meanings(self, node: ast.expr) -> tuple[Symbol, ...]:
        """The definitions that `node` may name. An instance counts as its class.

        This reads imported files.
        """
        return _meanings(self, node.id if isinstance(node, ast.Name) else node)

    def functions(self, node: ast.expr) -> list[Function]:
        return [found for found in self.meanings(node) if isinstance(found, Function)]

    def helpers(self) -> Iterator[Function]:
        """The project's functions that it calls."""
        return (helper for call in self.sketch.calls() for helper in self.functions(call.func))


def candidate(function: Function) -> Candidate:
    """It is kept with the outline, for the next file that imports the function."""
    known = function.outline.known
    if function not in known:
        known[function] = Candidate(function.outline, function)
    found: Candidate = known[function]
    return found


@query()
def _has_own_imports(code: Candidate) -> bool:
    folder, packages = os.path.dirname(code.outline.path), _IMPORT.findall(code.spelled)
    return any(name == "." or top_level_module(folder, name) for name in packages)


@lru_cache
def _assignment_to(receiver: str) -> re.Pattern[str]:
    """An attribute of it and then an `=`, perhaps after other targets or an annotation."""
    between = r"\s*[,)\]][\s\w.,*#)\]]{0,500}|:[^=\n]*(?:\[\n[^=]{0,500})?"
    return re.compile(rf"{receiver} *\.[\w. ]*(?:{between})?=(?!=)")


@query()
def _global_path(outline: Outline, path: str) -> tuple[Symbol, ...]:
    return () if iskeyword(path) else symbols.dotted_symbols(outline, None, tuple(path.split(".")))


@query(on_cycle=())
def _meanings(code: Candidate, node: ast.expr | str) -> tuple[Symbol, ...]:
    """A variable is asked for by name, as all its uses have one answer."""
    found: list[Symbol] = []
    for option in code.sketch.options(
        ast.Name(node, ast.Load()) if isinstance(node, str) else node
    ):
        if isinstance(option, ast.Attribute):
            bases = code.meanings(option.value)
            found += [each for base in bases for each in symbols.attribute_of(base, option.attr)]
        elif isinstance(option, ast.Name):
            found += _named(code, option.id)
        elif isinstance(option, ast.Call):
            made = last_word(option.func)
            if made in ("super", "type") and code.owner:
                found += symbols.ancestry(code.owner)
            elif is_capitalized(made):
                found += [each for each in code.meanings(option.func) if isinstance(each, Class)]
    return tuple(dict.fromkeys(found))[:32]


def _named(code: Candidate, name: str) -> tuple[Symbol, ...]:
    if code.owner and name == code.receiver:
        return (code.owner,)
    if code.function and "import" in code.words and name in code.sketch.imports:
        return symbols.imported(code.outline, code.sketch.imports[name])
    if code.function and name in code.sketch.values:
        return ()
    return symbols.global_symbols(code.outline, name)
