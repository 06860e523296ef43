"""What a rule may ask about a definition before anything is parsed with libcst.

Only about one definition in fifty can hold a finding. A trigger may say yes too often, which costs
time, but must never say no to one that does.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from mlint.analysis import symbols
from mlint.analysis.cycles import possible_cycles
from mlint.analysis.imports import is_outside
from mlint.analysis.outline import Assignment, Class, Function, Import, Outline
from mlint.analysis.project import query
from mlint.analysis.words import logical_lines, words_in, words_of

_PATH = re.compile(r"\.([\w.]+)\(")
_RENAMING_IMPORT = re.compile(r"(\w+)\s+as\s+(\w+)")


class Candidate:
    """An outermost function or method with all that is inside it, or the top level of a file."""

    def __init__(self, outline: Outline, function: Function | None) -> None:
        self.outline = outline
        self.function = function
        self.name = function.name if function else ""
        self.owner = function.owner if function else None
        self._written = function.text if function else outline.top_level_text(with_imports=False)
        self._own_words = words_of(function) if function else words_in(self._written)
        self.words = self._own_words
        self._aliases = _aliases(outline)
        if function and "import" in self.words and "as" in self.words:
            renamed = {new: old for old, new in _RENAMING_IMPORT.findall(function.text)}
            self._aliases = self._aliases | renamed
        self._used_aliases = self.words.intersection(self._aliases) if self._aliases else set()
        if self._used_aliases:
            self.words = self.words | {self._aliases[alias] for alias in self._used_aliases}

    @cached_property
    def text(self) -> str:
        """Its source, with what the file imported under another name given its real one."""
        if not self._used_aliases:
            return self._written
        pattern = rf"(?<![\w.])({'|'.join(self._used_aliases)})\b"
        return re.sub(pattern, lambda match: self._aliases[match[1]], self._written)

    def mentions(self, *words: str) -> bool:
        return not self.words.isdisjoint(words)

    def matches(self, pattern: str) -> bool:
        """Fastest when the pattern starts with literal text. `^` and `$` work by line."""
        return bool(re.search(pattern, self.text, re.MULTILINE))

    @property
    def is_recursive(self) -> bool:
        return self.function in possible_cycles(self.outline)

    @cached_property
    def statements(self) -> list[str]:
        """`text` with a statement to a line, and no comments, string contents or optional spaces."""
        return logical_lines(self.text)

    def helpers(self) -> Iterator[Function]:
        return (helper for _, helper in self.named_helpers())

    def named_helpers(self, with_classes: bool = False) -> Iterator[tuple[str, Function]]:
        """The project's functions that it seems to call, by the last word of the call.

        This reads imported files. With `with_classes`, a class counts as its `__init__`.
        """
        for name, found in _called_symbols(self, with_classes):
            for symbol in found:
                is_class = with_classes and isinstance(symbol, Class)
                for each in symbols.attribute_of(symbol, "__init__") if is_class else (symbol,):
                    if isinstance(each, Function):
                        yield self._aliases.get(name, name), each

    def called_symbols(self, with_classes: bool) -> Iterator[tuple[str, symbols.Symbols]]:
        text, outline = self._written, self.outline
        for name in sorted(self._own_words & _project_names(outline)):
            if f"{name}(" in text and (with_classes or not name[0].isupper()):
                yield name, symbols.global_symbols(outline, name)
            for path in _calls_on(name, text):
                yield path[-1], symbols.dotted_symbols(outline, None, (name, *path))
        for statement, name in self._local_imports():
            if f"{name}(" in text:
                yield name, symbols.imported(outline, statement)
        if self.function and self.owner and self.function.receiver:
            for path in _calls_on(self.function.receiver, text):
                yield (
                    path[0],
                    symbols.class_attribute(self.owner, path[0]) if len(path) == 1 else (),
                )

    def _local_imports(self) -> Iterator[tuple[Import, str]]:
        if not self.function or "import" not in self._own_words:
            return
        pattern = r"from\s+(\.*)([\w.]*)\s+import\s+(\([^)]*\)|.*)"
        for dots, module, names in re.findall(pattern, self._written):
            for name, alias in re.findall(r"(\w+)(?:\s+as\s+(\w+))?", names):
                yield Import((*filter(None, module.split(".")), name), len(dots)), alias or name


@query(on_cycle=())
def _called_symbols(code: Candidate, with_classes: bool) -> tuple[tuple[str, symbols.Symbols], ...]:
    return tuple(code.called_symbols(with_classes))


def _calls_on(name: str, text: str) -> list[list[str]]:
    """["b", "c"] for each `name.b.c(`."""
    paths = (
        {match[1] for match in _PATH.finditer(text) if text.endswith(name, 0, match.start())}
        if f"{name}." in text
        else ()
    )
    return [path.split(".") for path in sorted(paths)]


@query()
def candidate(function: Function) -> Candidate:
    return Candidate(function.outline, function)


@query()
def _aliases(outline: Outline) -> dict[str, str]:
    aliases = {}
    for name, members in outline.members.items():
        for member in members:
            if isinstance(member, Import) and len(member.parts) + member.level > 1:
                aliases[name] = member.parts[-1]
            elif isinstance(member, Assignment) and member.alias:
                aliases[name] = aliases.get(member.alias[-1], member.alias[-1])
    return {name: real for name, real in aliases.items() if name != real}


@query()
def _project_names(outline: Outline) -> frozenset[str]:
    """The global names that may be a function, a class or a module of the project."""
    return frozenset(
        name
        for name, members in outline.members.items()
        if any(
            isinstance(member, Class | Function)
            or (isinstance(member, Import) and (member.level or not is_outside(member.parts[0])))
            for member in members
        )
    )
