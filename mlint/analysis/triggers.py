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
from mlint.analysis.words import words_in, words_of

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

    def helpers(self) -> Iterator[Function]:
        """The project's functions and methods that it seems to call. This reads imported files."""
        text, members = self._written, self.outline.members
        found: list[object] = []
        for name in sorted(self._own_words.intersection(members)):
            if f"{name}(" in text and not name[0].isupper():
                found += symbols.global_symbols(self.outline, name)
        for module, name in self._local_imports():
            found += symbols.imported(self.outline, module) if f"{name}(" in text else ()
        prefixes = self._own_words.intersection(_project_prefixes(self.outline))
        for prefix in sorted(prefixes):
            for path in set(re.findall(rf"{prefix}((?:\.\w+)+)\(", text)):
                parts = (prefix, *path[1:].split("."))
                found += symbols.dotted_symbols(self.outline, None, parts)
        if self.function and self.owner:
            for name in set(re.findall(rf"{self.function.receiver}\.(\w+)\(", text)):
                found += symbols.class_attribute(self.owner, name)
        return (symbol for symbol in found if isinstance(symbol, Function))

    def _local_imports(self) -> Iterator[tuple[Import, str]]:
        if not self.function or "import" not in self._own_words:
            return
        pattern = r"from\s+(\.*)([\w.]*)\s+import\s+(\([^)]*\)|.*)"
        for dots, module, names in re.findall(pattern, self._written):
            for name, alias in re.findall(r"(\w+)(?:\s+as\s+(\w+))?", names):
                yield Import((*filter(None, module.split(".")), name), len(dots)), alias or name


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
def _project_prefixes(outline: Outline) -> frozenset[str]:
    """The global names that may be a module or a class of the project."""
    return frozenset(
        name
        for name, members in outline.members.items()
        if any(
            isinstance(member, Class)
            or (isinstance(member, Import) and (member.level or not is_outside(member.parts[0])))
            for member in members
        )
    )
