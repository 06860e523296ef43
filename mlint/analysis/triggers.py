"""What a rule may ask about a definition before anything is parsed with libcst.

Only about one definition in fifty can hold a finding. A trigger may say yes too often, which costs
time, but must never say no to one that does. It narrows down in stages: words, then the text,
then the sketch.
"""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator

from mlint.analysis import symbols
from mlint.analysis.cycles import possible_cycles
from mlint.analysis.facts.names import CONVENTIONS, FRAMEWORKS, canonical
from mlint.analysis.imports import project_names, top_level_module
from mlint.analysis.outline import Class, Function, Import, Outline, Symbol, aliases_in, path_of
from mlint.analysis.project import query
from mlint.analysis.skeleton import without_comment_lines
from mlint.analysis.sketch import Sketch, last_word, sketch_of
from mlint.analysis.words import calls_in, is_capitalized, words_in, words_of

_IMPORT = re.compile(r"[\n:;][ \t]*(?:from|import) +(\.|\w+)")
_END_OF_HEADER = re.compile(r":[ \t]*(?:#.*)?(?=\n)")
_RENAMING_IMPORT = re.compile(r"(\w+)\s+as\s+(\w+)")


class Candidate:
    """An outermost function or method with all that is inside it, or the top level of a file."""

    def __init__(self, outline: Outline, function: Function | None) -> None:
        self.outline = outline
        self.function = function
        self.name = function.name if function else ""
        self.owner = function.owner if function else None
        self.receiver = function.receiver if function and function.owner else ""
        if function:
            self._spelled, self.words = function.text, words_of(function)
        else:
            self._spelled = without_comment_lines(outline.top_level_text(with_imports=False))
            self.words = words_in(self._spelled)
        self._aliases = aliases_in(outline)
        if function and "import" in self.words and "as" in self.words:
            renamed = {new: old for old, new in _RENAMING_IMPORT.findall(function.text)}
            self._aliases = self._aliases | renamed
        self._used_aliases = self.words.intersection(self._aliases) if self._aliases else set()
        if self._used_aliases:
            self.words = self.words | {self._aliases[alias] for alias in self._used_aliases}
        self._text = self._spelled
        self._body: str | None = None
        self._called: set[str] | None = None
        self._sketch: Sketch | None = None

    @property
    def text(self) -> str:
        """Its source, with what the file imported under another name given its real one."""
        if self._used_aliases:
            pattern = rf"(?<![\w.])({'|'.join(sorted(self._used_aliases))})\b"
            self._text = re.sub(pattern, lambda match: self._aliases[match[1]], self._text)
            self._used_aliases = set()
        return self._text

    @property
    def body(self) -> str:
        """As `text`, from the end of the signature."""
        if self._body is None:
            text = self.text
            header = _END_OF_HEADER.search(text) if self.function else None
            self._body = text[header.end() :] if header else text
        return self._body

    @property
    def called(self) -> set[str]:
        """What it calls, as it is spelled."""
        if self._called is None:
            self._called = calls_in(self._spelled)
        return self._called

    @property
    def sketch(self) -> Sketch:
        self._sketch = self._sketch or sketch_of(self.outline, self.function)
        return self._sketch

    @property
    def is_recursive(self) -> bool:
        return self.function in possible_cycles(self.outline)

    @property
    def has_local_class(self) -> bool:
        if not self.function or "class" not in self.words:
            return False
        return any(isinstance(node, ast.ClassDef) for node in self.sketch.definitions)

    @property
    def has_own_imports(self) -> bool:
        """Whether it imports from the project by itself."""
        packages = (
            _IMPORT.findall(self._spelled) if "import" in self.words and self.function else ()
        )
        folder = os.path.dirname(self.outline.path) if packages else ""
        return any(name == "." or top_level_module(folder, name) for name in packages)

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
        return self._aliases.get(node.id, node.id) if type(node) is ast.Name else last_word(node)

    def callees(self, call: ast.Call) -> list[str]:
        """The last word of what is called, and of what a variable there stands for."""
        if type(call.func) is ast.Attribute:
            return [call.func.attr]
        options = self.sketch.options(call.func)
        if self.function and options[1:] and last_word(call.func) not in self.outline.members:
            del options[0]  # What a local variable is called says nothing.
        return [self.word(option) for option in options]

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
        return _meanings(self, node)

    def functions(self, node: ast.expr) -> list[Function]:
        return [found for found in self.meanings(node) if isinstance(found, Function)]

    def helpers(self) -> Iterator[Function]:
        """The project's functions that it calls."""
        return (helper for call in self.sketch.calls() for helper in self.functions(call.func))


@query()
def candidate(function: Function) -> Candidate:
    return Candidate(function.outline, function)


@query(on_cycle=())
def _meanings(code: Candidate, node: ast.expr) -> tuple[Symbol, ...]:
    found: list[Symbol] = []
    for option in code.sketch.options(node):
        if isinstance(option, ast.Attribute):
            bases = _meanings(code, option.value)
            found += [each for base in bases for each in symbols.attribute_of(base, option.attr)]
        elif isinstance(option, ast.Name):
            found += _named(code, option.id)
        elif isinstance(option, ast.Call):
            made = last_word(option.func)
            if made in ("super", "type") and code.owner:
                found += symbols.ancestry(code.owner)
            elif is_capitalized(made):
                found += [each for each in _meanings(code, option.func) if isinstance(each, Class)]
    return tuple(dict.fromkeys(found))[:32]


def _named(code: Candidate, name: str) -> tuple[Symbol, ...]:
    if code.owner and name == code.receiver:
        return (code.owner,)
    if code.function and "import" in code.words and name in code.sketch.imports:
        return symbols.imported(code.outline, code.sketch.imports[name])
    if code.function and name in code.sketch.values:
        return ()
    return symbols.global_symbols(code.outline, name)
