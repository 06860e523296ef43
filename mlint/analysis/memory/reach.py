"""Decides from its text alone whether a definition can come by memory that is shared.

Few definitions convert between NumPy and torch, or call a helper that does.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from keyword import iskeyword

from mlint.analysis import symbols
from mlint.analysis.facts import sharing as facts
from mlint.analysis.facts.names import last_words
from mlint.analysis.imports import project_names
from mlint.analysis.outline import (
    Assignment,
    Class,
    Function,
    Outline,
    Symbol,
    aliases_in,
    per_file,
)
from mlint.analysis.project import project, query
from mlint.analysis.triggers import Candidate, candidate
from mlint.analysis.words import is_capitalized, words_in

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
    "Tensor": re.compile(r"Tensor(?:\((?!\s*\[)|(?<=[a-z]Tensor)[ \t]*(?:\n\s*\w|if\b|else\b))"),
}
_THIN_WRAPPER = 400  # characters


@query(on_cycle=False)
def may_reach_crossing(code: Candidate) -> bool:
    """By itself, through the rest of its file, or through another file."""
    if converts_in_file(code) or code.has_own_imports:
        return True
    return any(map(_may_hold_crossing, _used_from_project(code)))


def converts_in_file(code: Candidate) -> bool:
    if not code.words.isdisjoint(_converting_words(code.outline)):
        return True
    return not code.words.isdisjoint(EVERY_CROSSING) and bool(_conversions_in(code.body))


def _conversions_in(text: str, words: Iterable[str] = _CONVERSIONS) -> list[str]:
    return [word for word in words if word in text and _CONVERSIONS[word].search(text)]


def may_hand_on_crossing(function: Function) -> bool:
    """One in another file has to convert there, or be a thin wrapper."""
    if "return" not in function.text:
        return False
    if function.outline is project().outline or len(function.text) < _THIN_WRAPPER:
        return may_reach_crossing(candidate(function))
    return function.name in _converting_words(function.outline)


def _may_hold_crossing(symbol: Symbol) -> bool:
    if isinstance(symbol, Assignment):
        return not EVERY_CROSSING.isdisjoint(words_in(symbol.source))
    return isinstance(symbol, Function) and may_hand_on_crossing(symbol)


def _used_from_project(code: Candidate) -> Iterator[Symbol]:
    """The functions that it calls, and the imported constants that it reads."""
    outline = code.outline
    for path in code.called:
        first, _, name = path.partition(".")
        if code.owner and name.isidentifier() and first in (code.receiver, ""):
            yield from _methods_named(code, code.owner, name, on_self=bool(first))
        elif first and not iskeyword(first) and code.may_be_own(first) and not is_capitalized(path):
            yield from symbols.dotted_symbols(outline, None, tuple(path.split(".")))
    for name in code.words.intersection(project_names(outline)):
        yield from symbols.global_symbols(outline, name) if name.isupper() else ()


def _methods_named(code: Candidate, cls: Class, name: str, on_self: bool) -> tuple[Symbol, ...]:
    """Spares reading the bases for `self.layer(x)` and `super().__init__()`."""
    if name.endswith("__") or not (on_self or "super" in code.words) or f".{name} =" in cls.text:
        return ()
    return symbols.class_attribute(cls, name, inherited_only=not on_self)


@per_file
def _converting_words(outline: Outline) -> frozenset[str]:
    """The globals that are made by a conversion, and the functions that may return one."""
    fresh = {new for new, old in aliases_in(outline).items() if old in EVERY_CROSSING}
    present = _conversions_in(outline.text)
    if not present and not fresh:
        return frozenset()
    texts = [(each.name, each.text) for each in outline.functions if "return" in each.text]
    for name, members in outline.members.items():
        texts += [(name, each.source) for each in members if isinstance(each, Assignment)]
    found = {name for name, text in texts if _conversions_in(text, present)}
    fresh |= found
    while fresh:
        likely = ((name, text) for name, text in texts if any(word in text for word in fresh))
        fresh = {name for name, text in likely if not fresh.isdisjoint(words_in(text))} - found
        found |= fresh
    return frozenset(name for name in found if not name.endswith("__") and name != "forward")
