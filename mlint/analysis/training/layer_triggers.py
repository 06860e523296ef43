"""Triggers for the rules about where layers and Parameters are built and kept."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from mlint.analysis import symbols
from mlint.analysis.classes import is_module, project_classes
from mlint.analysis.facts import layers, torch_api
from mlint.analysis.facts.names import canonical
from mlint.analysis.outline import Class, Function, Outline, Symbol
from mlint.analysis.project import query
from mlint.analysis.training.sketch import last_word, may_be_in_module, path_of, sketch_of
from mlint.analysis.triggers import Candidate, candidate
from mlint.analysis.words import words_of

_PLAIN = ("list", "tuple", "dict", "OrderedDict", "defaultdict", "deque")
_DISPLAYS = (ast.List, ast.Tuple, ast.Dict, ast.ListComp, ast.DictComp)
_OPENS = rf"\s*(?:[\[{{(]|(?:\w+\.)?(?:{'|'.join(_PLAIN)})\()"
_CALL = r"[\w.]+\([^()]*(?:\([^()]*(?:\([^()]*\)[^()]*)*\)[^()]*)*\)"
_STORE = re.compile(r"\.(\w+)(?::[^=\n]+)? ?= ?(?!=)(.*)")
_CONTAINER_VALUE = re.compile(rf"{_OPENS}|.*(?:else|[+*]){_OPENS}|\\|{_CALL}\s*,|\w+\s*,")
_FROM_ELSEWHERE = re.compile(r"([\w.]+)(\(|\s*(?:$|#|if\b|\+))")
_REPEATED = re.compile(
    r"\)[^\[\]()]*\]\s*\*(?!\*)|\)\s*,[^\[\]()]*\)\s*\*|\*\s*(?:\[|\([\w.]+\(.*\),)"
)
_CAPITALIZED_CALL = re.compile(r"[A-Z]\w*\s*\(|=\s*(?:\w+\.)+[A-Z]\w*$", re.MULTILINE)
_PATH_AT_END = re.compile(r"[\w.]+$")


def may_hide_layers(where: Candidate) -> bool:
    if not where.owner and "class" not in where.words:
        return False
    if not any(_may_be_container(store, where) for store in _STORE.finditer(where.text)):
        return False
    return any(
        isinstance(target, ast.Attribute)
        and _is_container(value, where)
        and may_be_in_module(where)
        and (_may_build_layer(where, value) or _is_filled(target.attr, where))
        for target, value in sketch_of(where).assignments
    )


def _may_be_container(store: re.Match[str], where: Candidate) -> bool:
    if _CONTAINER_VALUE.match(store.string, store.start(2)):
        return True
    source = _FROM_ELSEWHERE.match(store[2])
    if not source:
        return False
    if source[2] == "(":
        path = tuple(source[1].split("."))
        return path[-1].islower() and any(_returns_container(f) for f in _functions(where, path))
    assignment = rf"{re.escape(source[1])}(?::[^=\n]+)? ?\+?= ?(?:{_OPENS}|[a-z_][\w.]*\()"
    return "." not in source[1] and where.matches(assignment)


def _is_container(value: ast.expr, where: Candidate) -> bool:
    options = sketch_of(where).options(value)
    sums = (each for each in options if isinstance(each, ast.BinOp))
    parts = (
        part
        for each in sums
        for node in (each.left, each.right)
        for part in sketch_of(where).options(node)
    )
    return any(
        isinstance(each, _DISPLAYS)
        or (
            isinstance(each, ast.Call)
            and (
                last_word(each.func) in _PLAIN
                or any(map(_returns_container, _functions(where, path_of(each.func))))
            )
        )
        for each in (*options, *parts)
    )


@query(on_cycle=False)
def _returns_container(function: Function) -> bool:
    where = candidate(function)
    if "return" not in where.words:
        return False
    returns = (node.value for node in sketch_of(where).statements if isinstance(node, ast.Return))
    return any(value and _is_container(value, where) for value in returns)


def _is_filled(name: str, where: Candidate) -> bool:
    """Whether some method may put a new layer into `self.name`."""
    filling = re.compile(rf"\.{re.escape(name)}\s*(\[|\.\s*(append|extend|insert|update|setd)|\+=)")
    owners = project_classes(where.owner) if where.owner else []
    methods = (f for cls in owners for f in cls.methods if filling.search(f.text))
    return any(
        _may_build_layer(each, value)
        for each in (where, *map(candidate, methods))
        for value in sketch_of(each).fillings.get(name, ())
    )


def _may_build_layer(where: Candidate, value: ast.expr) -> bool:
    """Whether `value` holds a call that may build one, through any variables and containers."""
    sketch, pending, seen = sketch_of(where), [value], set()
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name) and node.id not in seen:
            seen.add(node.id)
            pending += [*sketch.values.get(node.id, ()), *sketch.fillings.get(node.id, ())]
        elif isinstance(node, ast.Call):
            if any(_may_make_layer(where, path_of(each)) for each in sketch.options(node.func)):
                return True
            is_plain = last_word(node.func) in (*_PLAIN, "zip", "weight_norm", "spectral_norm")
            pending += [*node.args, *(each.value for each in node.keywords)] if is_plain else []
            pending += [node.func.value] if isinstance(node.func, ast.Attribute) else []
        elif isinstance(node, ast.ListComp | ast.GeneratorExp | ast.DictComp):
            pending.append(node.value if isinstance(node, ast.DictComp) else node.elt)
        elif not isinstance(node, ast.Attribute | ast.Subscript):
            pending += [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    return False


@query(on_cycle=False)
def _may_make_layer(where: Candidate, path: tuple[str, ...]) -> bool:
    if path and (path[-1] == "deepcopy" or _is_local(path[0], where) or _is_layer(where, path)):
        return True
    helpers = map(candidate, _functions(where, path))
    return any(
        _may_build_layer(helper, node.value)
        for helper in helpers
        for node in sketch_of(helper).statements
        if isinstance(node, ast.Return) and node.value
    )


def _is_layer(where: Candidate, path: tuple[str, ...]) -> bool:
    return any(
        is_module(found)
        if isinstance(found, Class)
        else isinstance(found, str) and _is_layer_name(found)
        for found in _symbols(where, path)
    )


def _is_layer_name(name: str) -> bool:
    name = canonical(name)
    return bool(
        layers.has_weights(name)
        or layers.state_switches(name)
        or layers.DROPOUT_LAYERS.fullmatch(name)
        or name in torch_api.CONTAINERS
        or torch_api.is_zoo_model(name)
    )


def _is_local(name: str, where: Candidate) -> bool:
    """Defined or imported inside the function, where the outline does not look."""
    return bool(where.function) and name in sketch_of(where).definitions


def _self(where: Candidate) -> str:
    return where.function.receiver if where.function and where.owner else ""


def _symbols(where: Candidate, path: tuple[str, ...]) -> tuple[Symbol, ...]:
    if where.owner and len(path) == 2 and path[0] == _self(where):
        return symbols.class_attribute(where.owner, path[1])
    found = symbols.dotted_symbols(where.outline, None, path) if path else ()
    # The text has the real name in place of an import's alias, and the file does not bind that.
    return found + tuple(
        symbol
        for name in _aliases_of(where, path[0] if path else "")
        for symbol in symbols.dotted_symbols(where.outline, None, (name, *path[1:]))
    )


def _aliases_of(where: Candidate, real: str) -> list[str]:
    return _renamings(where.outline).get(real, [])


@query()
def _renamings(outline: Outline) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, members in outline.members.items():
        for member in members:
            parts = getattr(member, "parts", None) or getattr(member, "alias", None)
            if parts and parts[-1] != name:
                found.setdefault(parts[-1], []).append(name)
    return found


def _functions(where: Candidate, path: tuple[str, ...]) -> list[Function]:
    return [found for found in _symbols(where, path) if isinstance(found, Function)]


def may_lose_parameter(where: Candidate) -> bool:
    sketch = sketch_of(where)
    for target, value in sketch.assignments:
        options = sketch.options(value) if isinstance(target, ast.Attribute) else ()
        pending = [part for option in options for part in _operands(option)]
        for operand in pending:
            for each in sketch.options(operand) if len(pending) < 1000 else ():
                if isinstance(each, ast.Call) and last_word(each.func) == "Parameter":
                    return True
                pending += _operands(each)
    return False


def _operands(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp):
        return [node.left, node.right]
    if isinstance(node, ast.UnaryOp):
        return [node.operand]
    if isinstance(node, ast.Subscript | ast.Attribute):
        return [node.value]
    if not isinstance(node, ast.Call) or last_word(node.func)[:1].isupper():
        return []
    return [node.func, *node.args[:1]]


def may_repeat_layer(where: Candidate) -> bool:
    if not _REPEATED.search(where.text):
        return False
    return any(
        isinstance(group, ast.List | ast.Tuple)
        and any(isinstance(e, ast.Call) and _may_build_layer(where, e) for e in group.elts)
        for node in sketch_of(where).nodes
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
        for group in (node.left, node.right)
    )


def may_build_in_forward(where: Candidate) -> bool:
    has_local_class = "class" in where.words and where.matches(r"class\s+\w+\s*[(\[]")
    if not has_local_class and not (where.function and runs_per_batch(where.function)):
        return False
    paths = set(_capitalized_calls(where.text))
    if "import" in where.words or has_local_class:
        return bool(paths) and may_be_in_module(where)
    return any(_is_layer(where, path) for path in paths) and is_module(where.owner)


def _capitalized_calls(text: str) -> Iterator[tuple[str, ...]]:
    for match in _CAPITALIZED_CALL.finditer(text):
        end = match.start() + len(match[0].rstrip("( \t\n"))
        path = _PATH_AT_END.search(text[max(end - 100, 0) : end].rpartition(" ")[2])
        if path:
            yield tuple(path[0].split("."))


def runs_per_batch(function: Function) -> bool:
    """Whether it is `forward` or a step method, or a method of its class that those call."""
    return function.name in layers.PER_BATCH_METHODS or (
        function.owner is not None and function.name in _called_per_batch(function.owner)
    )


@query()
def _called_per_batch(cls: Class) -> frozenset[str]:
    methods = {function.name: function for function in cls.methods}
    reached = [name for name in methods if name in layers.PER_BATCH_METHODS]
    for name in reached:
        caller = methods[name]
        mentioned = (each for each in methods if each not in reached and each in words_of(caller))
        reached += [each for each in mentioned if f"{caller.receiver}.{each}(" in caller.text]
    return frozenset(reached)
