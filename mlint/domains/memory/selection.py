"""Decides from a sketch whether shared memory can reach a store or a write.

Many functions convert an array and then only compute with it, and libcst need not see those.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from mlint.domains.memory.operations import is_in_place
from mlint.domains.memory.reach import (
    BRIDGES,
    CONVERTERS,
    Crossings,
    converts_in_file,
    may_reach_crossing,
)
from mlint.domains.memory.slices import (
    crossings_of,
    kept_attributes,
    may_be_borrowed,
    may_get_shared,
    operands,
    sources,
)
from mlint.facts import sharing as facts
from mlint.facts.names import last_words
from mlint.semantic.memo import query
from mlint.semantic.triggers import Candidate, candidate
from mlint.syntax.outline import Class, Function
from mlint.syntax.sketch import arguments_of, last_word
from mlint.values.classes import project_classes

_KEEPING = last_words(facts.KEEPERS) | {"register_buffer", "load_state_dict", "set_", "setattr"}
# These keep nothing unless a word such as `assign` comes with them.
_NEEDING_MORE = {"load_state_dict", "Embedding", "EmbeddingBag", "from_pretrained"}
_KEEPING_WORDS = (_KEEPING - _NEEDING_MORE) | {"assign", "_weight"}
_WRITING = facts.ARRAY_WRITING_METHODS | last_words(facts.ARRAY_WRITING_FUNCTIONS)
_WRITING_OPTIONS = ("out", "inplace", "copy")
_IN_PLACE_CALL = re.compile(r"_ ?\((?<!__\()")
_WRITING_OPTION = re.compile(r"\b(?:out|inplace|copy)\s*=")
_DATA_STORE = re.compile(r"\.\s*data\s*(?:=(?!=)|[,)\]:].*=)")
_WRITE = re.compile(
    r"""=(?!=)(?:(?<=[-+*/@&|^%\]]=)|(?<=<<=|>>=)|(?<=[^'"]\][ ]=)|(?<=\][ ][ ]=)
    |(?<=\Wout=)|(?<=[(,]out[ ]=)|(?<=,[ ]out[ ]=)|(?<=place=)|(?<=place[ ]=))""",
    re.VERBOSE,
)
_READ_BACK = BRIDGES | {"numpy"}


def may_store(code: Candidate) -> bool:
    """Whether a tensor on an array may become a Parameter, an attribute or a list entry."""
    return _may_store(code, BRIDGES)


def may_store_unknown(code: Candidate) -> bool:
    """The same, with no evidence needed that what is converted is an array."""
    return _may_store(code, BRIDGES | CONVERTERS)


def may_write(code: Candidate) -> bool:
    """Whether borrowed memory that has crossed between NumPy and torch may be written in place."""
    is_likely = _may_hand_over(code) or _may_spell_write(code)
    if not is_likely or not (may_get_shared(code, _READ_BACK) or kept_attributes(code.owner)):
        return False
    written = [*_written(code), *_handed_over(code, _written, _READ_BACK)]
    found = crossings_of(code, written, _READ_BACK, with_contents=False) if written else ()
    return any(may_be_borrowed(code, crossing) for crossing in found)


@query()
def _may_hand_over(code: Candidate) -> bool:
    """Any call can, so this asks for a conversion in the file, or a word of NumPy."""
    return converts_in_file(code) or ("np" in code.words and may_reach_crossing(code))


def _may_spell_store(code: Candidate) -> bool:
    if code.has_local_class or _may_spell_keeper(code):
        return True
    if "data" in code.words and _DATA_STORE.search(code.text):
        return True
    return bool(code.receiver) and (
        code.may_assign_to_self or _adds_to(code.receiver).search(code.text) is not None
    )


def _may_spell_keeper(code: Candidate) -> bool:
    is_embedding = "from_pretrained" in code.words and code.mentions("Embedding", "EmbeddingBag")
    return is_embedding or not code.words.isdisjoint(_KEEPING_WORDS)


@lru_cache
def _adds_to(receiver: str) -> re.Pattern[str]:
    """Putting something into a container on the receiver."""
    adding = rf"\.(?:{'|'.join(facts.ADDING_METHODS)})\b"
    after_index = rf".*(?:[^=!<>]=(?!=)|{adding}|,\n)|\n"
    return re.compile(rf"{receiver} *\.[\w.]*\w\b(?:\[(?:{after_index})|\s*{adding})")


def _may_spell_write(code: Candidate) -> bool:
    has_call = not code.words.isdisjoint(_WRITING) or _IN_PLACE_CALL.search(code.body)
    return bool(has_call or _WRITE.search(code.body))


@query(on_cycle=False)
def _may_store(code: Candidate, wanted: Crossings) -> bool:
    if not (_may_hand_over(code) or _may_spell_store(code)) or not may_get_shared(code, wanted):
        return False
    stored = [*_stored(code), *_handed_over(code, _kept, wanted)]
    return bool(stored and crossings_of(code, stored, wanted))


def _stored(code: Candidate) -> list[ast.expr]:
    sketch = code.sketch
    found = [value for target, value in sketch.assignments if _is_on_self(target, code)]
    for call in sketch.bare_calls:
        if isinstance(call.func, ast.Attribute) and call.func.attr in facts.ADDING_METHODS:
            is_refilled = call.func.attr == "append" and _may_refill(code)
            found += arguments_of(call) if is_refilled or _is_on_self(call.func, code) else ()
    return found + _kept(code)


def _kept(code: Candidate) -> list[ast.expr]:
    """What may become a Parameter or a buffer."""
    sketch, found = code.sketch, []
    if "data" in code.words:
        found += [value for target, value in sketch.assignments if last_word(target) == "data"]
    if _may_spell_keeper(code):
        keepers = (call for call in sketch.calls() if not _KEEPING.isdisjoint(code.callees(call)))
        found += [value for call in keepers for value in arguments_of(call)]
    return found


def _is_on_self(target: ast.expr, code: Candidate) -> bool:
    if type(target) is ast.Name:
        return False
    while isinstance(target, (ast.Attribute, ast.Subscript)):
        target = target.value
    is_variable = isinstance(target, ast.Name)
    return is_variable and (last_word(target) == code.receiver or code.has_local_class)


@query()
def _may_refill(code: Candidate) -> bool:
    """A local list matters only where its function converts an array and writes to it."""
    if not code.mentions("for", "while") or not converts_in_file(code):
        return False
    return code.mentions("readinto", "recv_into") or bool(_written(code))


@query()
def _written(code: Candidate) -> list[ast.expr]:
    sketch, found = code.sketch, []
    for target, _ in sketch.assignments:
        if type(target) is ast.Subscript and not _is_entry(target, code):
            found.append(target.value)
    found += [node.target for node in sketch.statements if type(node) is ast.AugAssign]
    has_option = code.mentions(*_WRITING_OPTIONS) and _WRITING_OPTION.search(code.text)
    if has_option or not code.words.isdisjoint(_WRITING) or _IN_PLACE_CALL.search(code.text):
        for call in sketch.calls():
            name = code.word(call.func)
            options = [given.value for given in call.keywords if given.arg in _WRITING_OPTIONS]
            if options or name in _WRITING or is_in_place(name):
                found += [*options, *operands(call)]
    return found


def _is_entry(target: ast.Subscript, code: Candidate) -> bool:
    """Whether it plainly is a dict's or a list's, so that assigning to it writes no array."""
    key = target.slice
    if isinstance(key, ast.JoinedStr) or (isinstance(key, ast.Constant) and type(key.value) is str):
        return True
    made = code.sketch.values.get(target.value.id) if isinstance(target.value, ast.Name) else None
    return bool(made) and all(isinstance(each, ast.Dict | ast.DictComp) for each in made or ())


def _handed_over(
    code: Candidate, use: Callable[[Candidate], list[ast.expr]], wanted: Crossings
) -> list[ast.expr]:
    """What is converted and goes to a helper that may put it to this use."""
    return [
        given
        for call in _calls_with_shared_memory(code, wanted)
        if _is_local(code, call) or any(_uses_parameter(f, use) for f in _bodies(code, call))
        for given in arguments_of(call)
    ]


def _calls_with_shared_memory(code: Candidate, wanted: Crossings) -> list[ast.Call]:
    calls = _calls_to_others(code) if _may_hand_over(code) else []
    given = [value for call in calls for value in arguments_of(call)]
    shared = set(crossings_of(code, given, wanted))
    return [c for c in calls if shared and not shared.isdisjoint(sources(code, arguments_of(c)))]


@query()
def _calls_to_others(code: Candidate) -> list[ast.Call]:
    """Those with arguments that may run the project's code."""
    calls = (call for call in code.sketch.calls() if call.args or call.keywords)
    return [
        call
        for call in calls
        if _is_local(code, call) or (not code.outside_name(call.func) and any(_bodies(code, call)))
    ]


def _is_local(code: Candidate, call: ast.Call) -> bool:
    return code.has_local_class or code.calls_inner(call)


def _bodies(code: Candidate, call: ast.Call) -> Iterator[Function]:
    for found in code.meanings(call.func):
        if isinstance(found, Class):
            methods = (each for cls in project_classes(found) for each in cls.methods)
            yield from (each for each in methods if each.name in ("__init__", "__call__"))
        elif isinstance(found, Function):
            yield found


@query()
def _uses_parameter(helper: Function, use: Callable[[Candidate], list[ast.expr]]) -> bool:
    code = candidate(helper)
    names = (node.id for node in sources(code, use(code)) if isinstance(node, ast.Name))
    return not code.sketch.parameters.isdisjoint(names)
