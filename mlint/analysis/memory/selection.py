"""Decides from a sketch whether shared memory can reach a store or a write.

Many functions convert an array and then only compute with it. This works back from each store and
write through views, containers and helpers, generously, so that libcst need not see those.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator

from mlint.analysis.classes import is_dataset, project_classes
from mlint.analysis.facts import sharing as facts
from mlint.analysis.facts.names import last_words
from mlint.analysis.outline import Assignment, Class, Function, Outline
from mlint.analysis.project import query
from mlint.analysis.sketch import arguments_of, last_word, nodes_in, path_of
from mlint.analysis.triggers import Candidate, candidate
from mlint.analysis.words import words_in, words_of

_CONVERSIONS = last_words([*facts.BRIDGES, *facts.CONVERTERS])
_CROSSING = re.compile(rf"({'|'.join(sorted(_CONVERSIONS))}|numpy)\s*\(")
_VIEW_ATTRIBUTES = facts.TENSOR_ATTRIBUTES | facts.ARRAY_ATTRIBUTES
_PASSING = (
    last_words(
        [
            *facts.TENSOR_METHODS,
            *facts.TENSOR_FUNCTIONS,
            *facts.ARRAY_METHODS,
            *facts.ARRAY_FUNCTIONS,
        ]
    )
    | facts.CONTAINER_CALLS
)
_COPY_BY_DEFAULT = last_words(facts.COPY_BY_DEFAULT)
_KEEPING = last_words(facts.KEEPERS) | {"register_buffer", "load_state_dict", "set_", "setattr"}
# These keep nothing unless a word such as `assign` comes with them.
_KEEPING_WORDS = _KEEPING - {"load_state_dict", "Embedding", "EmbeddingBag", "from_pretrained"} | {
    "assign",
    "_weight",
}
_WRITING = facts.ARRAY_WRITING_METHODS | last_words(facts.ARRAY_WRITING_FUNCTIONS)
_WRITING_OPTIONS = ("out", "inplace", "copy")
_IN_PLACE_CALL = re.compile(r"_(?<!__)\s*\(")
_WRITING_OPTION = re.compile(r"[(,]\s*(?:out|inplace|copy)\s*=")
_NO_ARRAYS = (ast.List, ast.Tuple, ast.ListComp, ast.Constant)


def may_store(code: Candidate) -> bool:
    """Whether a tensor on an array may become a Parameter, an attribute or a list entry."""
    return _may_store(code)


def may_write(code: Candidate) -> bool:
    """Whether memory that has crossed between NumPy and torch may be written in place."""
    return _may_be_shared(code, _written(code), is_read=True) or _may_hand_over(code)


@query(on_cycle=False)
def may_return_alias(function: Function) -> bool:
    if function.node:
        return True  # It is parsed already.
    if "return" not in function.text:
        return False
    code = candidate(function)
    return _may_be_shared(code, code.sketch.returned, is_read=True)


@query(on_cycle=False)
def _may_store(code: Candidate) -> bool:
    return _may_be_shared(code, _stored(code), is_read=False) or _may_hand_over(code)


def _stored(code: Candidate) -> list[ast.expr]:
    sketch = code.sketch
    found = [value for target, value in sketch.assignments if _is_lasting(target, code)]
    for call in sketch.bare_calls:
        if isinstance(call.func, ast.Attribute) and call.func.attr in facts.ADDING_METHODS:
            # A local list matters only where its function refills the array.
            is_refilled = call.func.attr == "append" and _may_refill(code)
            found += call.args if is_refilled or _is_lasting(call.func, code) else ()
    if not code.words.isdisjoint(_KEEPING_WORDS) or {"Embedding", "from_pretrained"} <= code.words:
        keepers = (call for call in sketch.calls() if not _KEEPING.isdisjoint(code.callees(call)))
        found += [value for call in keepers for value in arguments_of(call)]
    return found


def _is_lasting(target: ast.expr, code: Candidate) -> bool:
    if type(target) is ast.Name:
        return False
    if last_word(target) == "data":
        return True
    while isinstance(target, (ast.Attribute, ast.Subscript)):
        target = target.value
    is_variable = isinstance(target, ast.Name)
    return is_variable and (last_word(target) == code.receiver or code.has_local_class)


def _may_refill(code: Candidate) -> bool:
    is_repeated = code.mentions("for", "while")
    return is_repeated and (code.mentions("readinto", "recv_into") or bool(_written(code)))


def _written(code: Candidate) -> list[ast.expr]:
    sketch = code.sketch
    found: list[ast.expr]
    found = [target for target, _ in sketch.assignments if type(target) is ast.Subscript]
    found += [node.target for node in sketch.statements if type(node) is ast.AugAssign]
    has_option = code.mentions(*_WRITING_OPTIONS) and _WRITING_OPTION.search(code.text)
    if has_option or not code.words.isdisjoint(_WRITING) or _IN_PLACE_CALL.search(code.text):
        for call in sketch.calls():
            name = code.word(call.func)
            options = [given.value for given in call.keywords if given.arg in _WRITING_OPTIONS]
            if options or name in _WRITING or _is_in_place(name):
                found += [*options, *_operands(call)]
    return found


@query()
def _may_hand_over(code: Candidate) -> bool:
    """Whether memory that is converted in this file goes to a helper that keeps or writes it."""
    if code.words.isdisjoint(_converting_words(code.outline)):
        return False
    return any(
        last_word(call.func) not in _PASSING
        and _may_be_shared(code, arguments_of(call), is_read=True)
        and (code.sketch.definitions or any(map(_may_keep_or_write, _bodies(code, call))))
        for call in code.sketch.calls()
    )


@query()
def _converting_words(outline: Outline) -> frozenset[str]:
    """The conversions that the file calls, and its functions that may return their results."""
    found = {word for word in (*_CONVERSIONS, ".numpy") if f"{word}(" in outline.text}
    found = {word.lstrip(".") for word in found}
    found |= {name for name in _CONVERSIONS if name in outline.members}
    fresh = set(found)
    while fresh:
        users = [each for each in outline.functions if not fresh.isdisjoint(words_of(each))]
        fresh = {each.name for each in users if each.name not in found and may_return_alias(each)}
        found |= fresh
    return frozenset(found)


def _bodies(code: Candidate, call: ast.Call) -> Iterator[Function]:
    for found in code.meanings(call.func):
        if isinstance(found, Class):
            methods = (each for cls in project_classes(found) for each in cls.methods)
            yield from (each for each in methods if each.name in ("__init__", "__call__"))
        elif isinstance(found, Function):
            yield found


@query()
def _may_keep_or_write(helper: Function) -> bool:
    code = candidate(helper)
    return code.mentions("data", *_KEEPING_WORDS, "from_pretrained") or bool(_written(code))


def _may_be_shared(code: Candidate, values: Iterable[ast.expr], is_read: bool) -> bool:
    """With `is_read`, an array on a tensor's memory counts too, and so does what self has kept."""
    pending, seen = list(values), set()
    later: list[ast.expr] = []  # These need other files.
    for node in pending:
        if isinstance(node, ast.Name):
            if node.id not in seen:
                seen.add(node.id)
                pending += _contents(code, node.id)
                later += [node] if node.id in code.outline.members else ()
        elif isinstance(node, ast.Call):
            names = code.callees(node)
            if any(_is_crossing(name, node, is_read) for name in names):
                return True
            if any(_passes_on(name, node) for name in names):
                pending += [*_operands(node), *arguments_of(node)]
            elif _may_be_helper(code, node):
                later.append(node)
                pending += arguments_of(node)
        elif isinstance(node, ast.Attribute):
            if is_read and last_word(node.value) == code.receiver:
                later.append(node)
            elif node.attr in _VIEW_ATTRIBUTES:
                pending.append(node.value)
        else:
            pending += _parts(node)
    return any(_comes_shared(code, node) for node in later)


def _may_be_helper(code: Candidate, call: ast.Call) -> bool:
    if isinstance(call.func, ast.Name) and any(
        each.name == call.func.id for each in code.sketch.definitions
    ):
        return True
    return not last_word(call.func).lstrip("_")[:1].isupper() and bool(code.functions(call.func))


def _comes_shared(code: Candidate, node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        helpers = code.functions(node.func)
        if not helpers:  # an inner function
            return bool(_CROSSING.search(code.text))
        return any(map(may_return_alias, helpers))
    if isinstance(node, ast.Attribute):
        return bool(code.owner and node.attr in _kept_attributes(code.owner))
    found = [each for each in code.meanings(node) if isinstance(each, Assignment)]
    return any(_CROSSING.search(each.source) for each in found)


@query(on_cycle=frozenset())
def _kept_attributes(cls: Class) -> frozenset[str]:
    """The words of a Dataset's methods that may store a shared tensor."""
    owners = project_classes(cls) if is_dataset(cls) else ()
    storing = (each for owner in owners for each in owner.methods if _may_store(candidate(each)))
    return frozenset().union(*(words_in(each.text) for each in storing))


def _is_crossing(name: str, call: ast.Call, is_read: bool) -> bool:
    if name == "numpy":
        return is_read
    if name not in _CONVERSIONS or path_of(call.func)[:1] in (("np",), ("numpy",)):
        return False
    return not all(isinstance(given, _NO_ARRAYS) for given in arguments_of(call)[:1])


def _passes_on(name: str, call: ast.Call) -> bool:
    if name in _COPY_BY_DEFAULT:
        return any(given.arg == "copy" for given in call.keywords)
    return name in _PASSING or _is_in_place(name)


def _is_in_place(name: str) -> bool:
    return name.endswith("_") and not name.endswith("__")


def _operands(call: ast.Call) -> list[ast.expr]:
    """What a method is called on, and the first argument in case it is a function."""
    holder = [call.func.value] if isinstance(call.func, ast.Attribute) else []
    return holder + arguments_of(call)[:1]


def _contents(code: Candidate, name: str) -> list[ast.expr]:
    sketch = code.sketch
    return [
        *sketch.values.get(name, ()),
        *sketch.fillings.get(name, ()),
        *_bound(code).get(name, ()),
    ]


@query()
def _bound(code: Candidate) -> dict[str, list[ast.expr]]:
    """What variables get from loops and from `:=`."""
    sketch = code.sketch
    pairs = [(n.target, n.iter) for n in sketch.compound if isinstance(n, (ast.For, ast.AsyncFor))]
    if ":=" in code.text:
        pairs += [(n.target, n.value) for n in sketch.nodes if isinstance(n, ast.NamedExpr)]
    found: dict[str, list[ast.expr]] = {}
    for target, value in pairs:
        for name in nodes_in([target]):
            found.setdefault(last_word(name), []).append(value)
    return found


def _parts(node: ast.expr) -> list[ast.expr]:
    """The parts of a display, a choice or an index whose memory it can hold."""
    if isinstance(node, (ast.Subscript, ast.Starred, ast.NamedExpr)):
        return [node.value]
    if isinstance(node, (ast.Tuple, ast.List)):
        return node.elts
    if isinstance(node, (ast.Dict, ast.BoolOp)):
        return node.values
    if isinstance(node, ast.IfExp):
        return [node.body, node.orelse]
    if isinstance(node, (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)):
        made = node.value if isinstance(node, ast.DictComp) else node.elt
        return [made, *(clause.iter for clause in node.generators)]
    return []
