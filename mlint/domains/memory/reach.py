"""Decides from its text alone whether a definition can come by memory that is shared.

Few definitions convert between NumPy and torch, or call a helper that does.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from mlint.facts import sharing as facts
from mlint.facts.names import last_words
from mlint.semantic import symbols
from mlint.semantic.imports import project_names
from mlint.semantic.memo import memo, query
from mlint.semantic.triggers import Candidate, candidate
from mlint.semantic.words import is_capitalized, words_in
from mlint.syntax.outline import (
    Assignment,
    Function,
    Outline,
    Symbol,
    aliases_in,
    definitions_in,
    per_file,
)
from mlint.syntax.shapes import bare_calls
from mlint.syntax.tidying import without_prose

# Which calls count as crossing between NumPy and torch, by their last words.
Crossings = frozenset[str]
BRIDGES: Crossings = last_words(facts.BRIDGES)
CONVERTERS: Crossings = last_words(facts.CONVERTERS)
EVERY_CROSSING: Crossings = BRIDGES | CONVERTERS | {"numpy"}

# Most of these words mean something else more often: an annotation, a comment, NumPy's namesake.
_CONVERSIONS = {
    **{word: re.compile(word) for word in EVERY_CROSSING if word.islower()},
    **{word: re.compile(rf"{word}(?<!np\.{word})") for word in ("asarray", "frombuffer")},
    "numpy": re.compile(r"numpy\s*\("),
    "Tensor": re.compile(r"Tensor(?: *\((?!\s*\[)|(?<=[a-z]Tensor)[ \t]*(?:\n\s*\w|if\b|else\b))"),
}
_THIN_WRAPPER = 400  # characters


@query(on_cycle=True)
def may_reach_crossing(code: Candidate) -> bool:
    """By itself, through the rest of its file, or through another file."""
    if converts_in_file(code) or code.has_own_imports:
        return True
    return any(map(_may_hold_crossing, _used_from_project(code)))


def converts_in_file(code: Candidate) -> bool:
    return not code.words.isdisjoint(_converting_words(code.outline)) or bool(own_conversions(code))


def own_conversions(code: Candidate) -> list[str]:
    has_aliases = "import" in code.words or bool(_converting_aliases(code.outline))
    words = _CONVERSIONS if has_aliases else _conversions_of(code.outline)
    if not words or code.words.isdisjoint(EVERY_CROSSING):
        return []
    return _conversions_in(code.body, words)


def suppliers(code: Candidate) -> Iterator[Function | Assignment]:
    """The helpers and globals that may give it memory that has crossed."""
    outline = code.outline
    if near := code.words & _converting_words(outline):
        found = (each for name in sorted(near) for each in definitions_in(outline).get(name, ()))
        yield from (each for each in found if each is not code.function)
    for symbol in filter(_may_hold_crossing, _used_from_project(code)):
        assert isinstance(symbol, Function | Assignment)
        yield symbol


def _conversions_in(text: str, words: Iterable[str] = _CONVERSIONS) -> list[str]:
    return [word for word in words if word in text and _CONVERSIONS[word].search(text)]


def may_hand_on_crossing(function: Function) -> bool:
    """One in another file has to convert there, or be a thin wrapper."""
    if "return" not in function.text:
        return False
    if function.outline is memo().outline or len(function.text) < _THIN_WRAPPER:
        return may_reach_crossing(candidate(function))
    return function.name in _converting_words(function.outline)


@query()
def made_with(assignment: Assignment) -> Crossings:
    """The conversions that the value of a global may come from."""
    outline, words = assignment.outline, words_in(_computation(assignment))
    if words and not words.isdisjoint(_converting_words(outline)):
        return EVERY_CROSSING
    return EVERY_CROSSING.intersection(aliases_in(outline).get(word, word) for word in words)


def _computation(definition: Function | Assignment) -> str:
    """The code that gives it a value. A string has none, nor a function with no `return`."""
    if isinstance(definition, Function):
        return definition.text if "return" in definition.text else ""
    return "" if definition.source[:1] in "\"'" else without_prose(definition.source)


def _may_hold_crossing(symbol: Symbol) -> bool:
    if isinstance(symbol, Assignment):
        return bool(made_with(symbol))
    return isinstance(symbol, Function) and may_hand_on_crossing(symbol)


def _used_from_project(code: Candidate) -> Iterator[Symbol]:
    """The functions whose results it uses, and the imported constants that it reads."""
    outline, paths = code.outline, code.called
    if not outline.star_imports:
        heads = project_names(outline)
        own = (code.receiver, "") if "super" in code.words else (code.receiver,)
        paths = {path for path in paths if (head := path.partition(".")[0]) in heads or head in own}
    # Spares reading the bases of nearly every class for a call such as `self.reset()`.
    bare = Counter(bare_calls(code.shapes)) if code.may_assign_to_self else {}
    for path in sorted(paths):
        is_bare = path in bare and bare[path] == code.text.count(path)
        if not is_bare and not is_capitalized(path):
            yield from (each for each in code.called_as(path) if each is not code.function)
    for name in code.words & _constants(outline):
        yield from symbols.global_symbols(outline, name)


@per_file
def _constants(outline: Outline) -> frozenset[str]:
    return frozenset(filter(str.isupper, project_names(outline)))


@per_file
def _conversions_of(outline: Outline) -> list[str]:
    return _conversions_in(outline.text)


@per_file
def _converting_aliases(outline: Outline) -> frozenset[str]:
    return frozenset(new for new, old in aliases_in(outline).items() if old in EVERY_CROSSING)


@per_file
def _converting_words(outline: Outline) -> frozenset[str]:
    """The globals that are made by a conversion, and the functions that may return one."""
    fresh, present = set(_converting_aliases(outline)), _conversions_of(outline)
    if not present and not fresh:
        return frozenset()
    named = ((name, each) for name, found in definitions_in(outline).items() for each in found)
    texts = [(name, _computation(each)) for name, each in named]
    found = {name for name, text in texts if _conversions_in(text, present)}
    fresh |= found
    while fresh:
        likely = ((name, text) for name, text in texts if any(word in text for word in fresh))
        fresh = {name for name, text in likely if not fresh.isdisjoint(words_in(text))} - found
        found |= fresh
    return frozenset(name for name in found if not name.endswith("__") and name != "forward")
