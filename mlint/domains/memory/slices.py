"""Works back through a sketch from a value to wherever its memory may come from."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

from mlint.domains.memory.operations import is_in_place
from mlint.domains.memory.reach import (
    BRIDGES,
    CONVERTERS,
    EVERY_CROSSING,
    Crossings,
    made_with,
    may_hand_on_crossing,
    may_reach_crossing,
    own_conversions,
    suppliers,
)
from mlint.facts import sharing as facts
from mlint.facts.names import last_words, table
from mlint.semantic.memo import query
from mlint.semantic.triggers import Candidate, candidate
from mlint.semantic.words import is_capitalized
from mlint.syntax.outline import Assignment, Class, Function, Import, Outline, per_file
from mlint.syntax.sketch import DISPLAYS, arguments_of, by_variable, last_word, parts_of, path_of
from mlint.values.classes import is_dataset, project_classes

_ARRAY_WORDS = table("np numpy ndarray NDArray astype to_numpy toarray values vector_to_parameters")
_VIEW_ATTRIBUTES = facts.TENSOR_ATTRIBUTES | facts.ARRAY_ATTRIBUTES
_PASSING = facts.CONTAINER_CALLS | last_words(
    [*facts.TENSOR_METHODS, *facts.TENSOR_FUNCTIONS, *facts.ARRAY_METHODS, *facts.ARRAY_FUNCTIONS]
)
_IN_BOTH_LIBRARIES = _PASSING & (BRIDGES | CONVERTERS)
_COPY_BY_DEFAULT = last_words(facts.COPY_BY_DEFAULT)
_MAPPING = last_words(facts.MAPPED_FILES) | {"load"}
_NO_ARRAYS = (ast.List, ast.Tuple, ast.ListComp, ast.Constant)


def sources(
    code: Candidate, values: Iterable[ast.expr], with_contents: bool = True
) -> Iterator[ast.expr]:
    """Each name, attribute and call that `values` can be, or be a view or a container of.

    Without `with_contents`, what a container holds counts only once it is taken out.
    """
    sketch, seen = code.sketch, set()
    pending = [(value, with_contents) for value in values]
    for node, is_opened in pending:
        key = node.id if isinstance(node, ast.Name) and sketch.is_blurred(node) else node
        if (key, is_opened) in seen:
            continue
        seen.add((key, is_opened))
        same: list[ast.expr] = []
        if isinstance(node, ast.Name):
            is_opened |= node.id in sketch.unpacked
            same = [*sketch.reaching(node), *_named_in_passing(code).get(node.id, ())]
            same += sketch.fillings.get(node.id, ()) if is_opened else ()
            pending += [(each, True) for each in sketch.loops.get(node.id, ())]
            yield node
        elif isinstance(node, ast.Call):
            if is_view(code, node):
                pending += [(each, True) for each in (*operands(node), *arguments_of(node))]
            else:
                same = arguments_of(node) if _may_be_helper(code, node) else []
                yield node
        elif isinstance(node, ast.Attribute):
            same = [node.value] if node.attr in _VIEW_ATTRIBUTES else []
            yield node
        elif isinstance(node, ast.Subscript):
            pending.append((node.value, True))
        elif is_opened or not isinstance(node, DISPLAYS):
            same = parts_of(node)
        pending += [(each, is_opened) for each in same]


def crossings_of(
    code: Candidate, values: Iterable[ast.expr], wanted: Crossings, with_contents: bool = True
) -> list[ast.expr]:
    """The conversions, and the helpers and globals with one, whose memory `values` can be in."""
    found = list(sources(code, values, with_contents))
    here = with_evidence(code, wanted)
    direct: list[ast.expr] = [node for node in found if _is_crossing(code, node, here)]
    return direct + [node for node in found if _comes_shared(code, node, here)]


@query(on_cycle=True)
def may_get_shared(code: Candidate, wanted: Crossings) -> bool:
    """Whether `crossings_of` can find anything in it. This sketches only its helpers."""
    if not may_reach_crossing(code):
        return False
    here = with_evidence(code, wanted)
    if not here.isdisjoint(own_conversions(code)) or code.has_own_imports:
        return True
    return any(
        may_return_alias(each, here) if isinstance(each, Function) else here & made_with(each)
        for each in suppliers(code)
    )


def with_evidence(code: Candidate, wanted: Crossings) -> Crossings:
    """`as_tensor` and its kin count where something speaks of arrays."""
    if not code.function or not code.words.isdisjoint(_array_words(code.outline)):
        return wanted | CONVERTERS
    return wanted | CONVERTERS if code.owner and _speaks_of_arrays(code.owner) else wanted


@query()
def _speaks_of_arrays(cls: Class) -> bool:
    return any(word in cls.text for word in _numpy_names(cls.outline) | {"np.", "numpy"})


@per_file
def _array_words(outline: Outline) -> frozenset[str]:
    return _ARRAY_WORDS | _numpy_names(outline)


@per_file
def _numpy_names(outline: Outline) -> frozenset[str]:
    imports = ((n, m) for n, ms in outline.members.items() for m in ms if isinstance(m, Import))
    return frozenset(name for name, each in imports if each.parts[:1] == ("numpy",)) - {"np"}


@query(on_cycle=True)
def may_return_alias(function: Function, wanted: Crossings = EVERY_CROSSING) -> bool:
    if function.node:
        return True  # It is parsed already.
    if not may_hand_on_crossing(function):
        return False
    code = candidate(function)
    return may_get_shared(code, wanted) and bool(crossings_of(code, code.sketch.returned, wanted))


def may_be_borrowed(code: Candidate, crossing: ast.expr) -> bool:
    """Whether what is converted may be an argument, an attribute, a global or a mapped file."""
    if not isinstance(crossing, ast.Call) or not code.function:
        return True
    if EVERY_CROSSING.isdisjoint(code.callees(crossing)):
        return True
    for node in sources(code, operands(crossing)):
        if isinstance(node, ast.Call):
            names = code.callees(node)
            if not (_MAPPING | EVERY_CROSSING).isdisjoint(names) or _may_be_helper(code, node):
                return True
        elif last_word(node) not in ("torch", "np", "numpy"):
            is_local = isinstance(node, ast.Name) and node.id in code.sketch.values
            if not is_local or last_word(node) in code.sketch.parameters:
                return True
    return False


def is_view(code: Candidate, call: ast.Call) -> bool:
    has_option = any(given.arg == "copy" for given in call.keywords)
    if code.word(call.func) in _IN_BOTH_LIBRARIES and "torch" in code.outside_name(call.func):
        return False
    return any(
        has_option if name in _COPY_BY_DEFAULT else name in _PASSING or is_in_place(name)
        for name in code.callees(call)
    )


def operands(call: ast.Call) -> list[ast.expr]:
    """What a method is called on, and the first argument in case it is a function."""
    holder = [call.func.value] if isinstance(call.func, ast.Attribute) else []
    return holder + arguments_of(call)[:1]


def _is_crossing(code: Candidate, node: ast.expr, wanted: Crossings) -> bool:
    if not isinstance(node, ast.Call) or wanted.isdisjoint(code.callees(node)):
        return False
    if code.outside_name(node.func).startswith("numpy."):
        return False
    is_bridge = not BRIDGES.isdisjoint(code.callees(node))
    return is_bridge or not isinstance(next(iter(arguments_of(node)), None), _NO_ARRAYS)


def _may_be_helper(code: Candidate, call: ast.Call) -> bool:
    function = call.func
    if isinstance(function, ast.Attribute) and isinstance(function.value, ast.Call):
        return not function.attr[0].isupper() and last_word(function.value.func)[:1] != ""
    path = path_of(function)
    if not path or is_capitalized(path[-1]) or code.outside_name(function):
        return False
    first = path[0]
    if first == code.receiver:
        return len(path) == 2
    is_local = first in code.sketch.values or (len(path) == 1 and code.sketch.definitions)
    return bool(is_local) or code.may_be_own(first)


def _comes_shared(code: Candidate, node: ast.expr, wanted: Crossings) -> bool:
    if isinstance(node, ast.Call):
        if any(each.name == last_word(node.func) for each in code.sketch.definitions):
            return code.mentions(*wanted)
        helpers = code.functions(node.func) if _may_be_helper(code, node) else ()
        return any(may_return_alias(helper, wanted) for helper in helpers)
    if isinstance(node, ast.Attribute):
        is_read_back = "numpy" in wanted and last_word(node.value) == code.receiver
        return is_read_back and node.attr in kept_attributes(code.owner)
    name = last_word(node)
    is_class = name[:1].isupper() and not name.isupper()
    if name not in code.outline.members or is_class or code.outside_name(node):
        return False
    found = [each for each in code.meanings(node) if isinstance(each, Assignment)]
    return any(wanted & made_with(each) for each in found)


@query(on_cycle=frozenset())
def kept_attributes(cls: Class | None) -> set[str]:
    """The attributes in which a Dataset keeps what it has converted."""
    if not cls or not ("__getitem__" in cls.text or "__iter__" in cls.text) or not is_dataset(cls):
        return set()
    methods = (each for owner in project_classes(cls) for each in owner.methods)
    return {
        last_word(target)
        for setter in filter(may_reach_crossing, map(candidate, methods))
        for target, value in setter.sketch.assignments
        if isinstance(target, ast.Attribute) and crossings_of(setter, [value], BRIDGES)
    }


@query()
def _named_in_passing(code: Candidate) -> dict[str, list[ast.expr]]:
    nodes = code.sketch.nodes if ":=" in code.text else ()
    return by_variable((n.target, n.value) for n in nodes if isinstance(n, ast.NamedExpr))
