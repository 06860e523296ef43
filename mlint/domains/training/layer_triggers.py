"""Triggers for the rules about where layers and Parameters are built and kept."""

from __future__ import annotations

import ast
import re

from mlint.facts import layers, torch_api
from mlint.facts.names import canonical
from mlint.semantic import symbols
from mlint.semantic.memo import query
from mlint.semantic.triggers import Candidate, candidate
from mlint.semantic.words import calls_in, is_capitalized, words_of
from mlint.syntax.outline import Class, Function, Outline, Symbol, aliases_in, definitions_in
from mlint.syntax.sketch import DISPLAYS, arguments_of, last_word
from mlint.values.classes import is_module, project_classes

_PLAIN = ("list", "tuple", "dict", "OrderedDict", "defaultdict", "deque")
_BESIDE_STAR = re.compile(r"\*(?:(?<=[])]\*)|(?<=[])]\s\*)|(?<=\s\s\*)\s|\s*[\[(])(?!\*)")
# A list or a tuple with a call in it, beside a `*`.
_REPEATED = re.compile(
    r"\)[^\[\]()]*\]\s*\*(?!\*)|\)\s*,[^\[\]()]*\)\s*\*|\*\s*(?:\[(?![^\[\]()#]*\])|\([\w.]+\(.*\),)"
)
# These are for the shapes of statements.
_STORED = r" *\. *\w+ *(?:[:,][^=\n]*)?=(?!=)(.*)"
_RETURNED = r"return\b(.*)"
_LOCAL = re.compile(r"\n(?!self\.\w+ = [^=\n]*\n)(.*[^=<>!\n])=(?!=)(.*)")
_DISPLAY = re.compile(r",|[\[{(](?:(?<![\w\])].)|(?<=else.)|(?<=\bor.))")
_ARITHMETIC = re.compile(r"(?!.*(?:,|\b(?:else|or)\b)).*[-/%].*")
_VARIABLE = re.compile(r"[^\w.]([^\W\d]\w*)(?=[^\w.\[])")
_FILLED = re.compile(r"\. *(\w+) *(?=\[\][ \[\]]*[=,]|[ \[\]]*(?:\+=|\. *\w+ *\())")
_PLAINLY_STORED = re.compile(r"\n\w+\.\w+ = [\w.]*Parameter\(\)(?: if .* else None)?(?=\n)")
_CLASS_IN_VARIABLE = re.compile(r"= ((?:\w+\.)*[A-Z]\w*)(?: if |\n)")
_MAX_OPERANDS = 1000


def may_be_in_module(where: Candidate) -> bool:
    """This can read other files, so ask it after the tests of the text."""
    return where.has_local_class or is_module(where.owner)


def may_hide_layers(where: Candidate) -> bool:
    if not where.has_local_class and not (
        where.may_assign_to_self and _may_spell_container(where, f"{where.receiver}{_STORED}")
    ):
        return False
    return may_be_in_module(where) and any(
        type(target) is ast.Attribute
        and target not in where.sketch.given_a_part
        and _is_container(value, where)
        and (_may_build_layer(where, value) or _is_filled(target.attr, where))
        for target, value in where.sketch.assignments
    )


def _may_spell_container(where: Candidate, pattern: str) -> bool:
    """Whether a value that `pattern` finds in the shapes of the statements may be one."""
    values = re.findall(pattern, where.shapes)
    seen: set[str] = set()
    while values:
        spelled = "\n".join(["", *(v for v in values if not _ARITHMETIC.fullmatch(v)), ""])
        if _DISPLAY.search(spelled):
            return True
        fresh = set(_VARIABLE.findall(spelled)) - seen
        if any(_may_give_container(where, path) for path in calls_in(spelled) | fresh):
            return True
        seen |= fresh
        values = [value for name in fresh for value in _spelled_values(where).get(name, ())]
    return False


@query()
def _spelled_values(where: Candidate) -> dict[str, list[str]]:
    """The shapes of what is assigned to each variable."""
    found: dict[str, list[str]] = {}
    for targets, value in _LOCAL.findall(where.shapes):
        for name in _VARIABLE.findall(f" {targets} "):
            found.setdefault(name, []).append(value)
    return found


def _may_give_container(where: Candidate, path: str) -> bool:
    """When it is called. A method of any object may be one that this file defines."""
    name = where.real_name(path.rpartition(".")[2])
    if name in _PLAIN or is_capitalized(name):
        return name in _PLAIN
    if where.has_own_imports or (name != where.name and f"def {name}(" in where.text):
        return True
    found = where.called_as(path) or definitions_in(where.outline).get(name, ())
    return any(isinstance(each, Function) and _returns_container(each) for each in found)


def _is_container(value: ast.expr, where: Candidate) -> bool:
    options = where.sketch.options(value)
    for each in options[:_MAX_OPERANDS]:
        if isinstance(each, ast.BinOp):
            options += where.sketch.options(each.left) + where.sketch.options(each.right)
    for each in options:
        name = where.word(each.func) if isinstance(each, ast.Call) else ""
        if isinstance(each, DISPLAYS) or name in _PLAIN:
            return True
        if not isinstance(each, ast.Call) or name[:1].isupper():
            continue
        if where.calls_inner(each) or any(map(_returns_container, where.functions(each.func))):
            return True
    return False


@query(on_cycle=False)
def _returns_container(function: Function) -> bool:
    if "return" not in function.text:
        return False
    where = candidate(function)
    return _may_spell_container(where, _RETURNED) and any(
        _is_container(value, where) for value in where.sketch.returned
    )


def _is_filled(name: str, where: Candidate) -> bool:
    """Whether some method may put a new layer into `self.name`."""
    owners = project_classes(where.owner) if where.owner else []
    methods = (f for cls in owners if name in cls.text for f in cls.methods if name in f.text)
    fillers = (each for each in map(candidate, methods) if name in _FILLED.findall(each.shapes))
    return any(
        _may_build_layer(each, value)
        for each in (where, *fillers)
        for value in each.sketch.fillings.get(name, ())
    )


def _may_build_layer(where: Candidate, value: ast.expr) -> bool:
    """Whether `value` holds a call that may build one, through any variables and containers."""
    sketch, pending, seen = where.sketch, [value], set()
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name) and node.id not in seen:
            seen.add(node.id)
            pending += [*sketch.values.get(node.id, ()), *sketch.fillings.get(node.id, ())]
        elif isinstance(node, ast.Call):
            if _may_make_layer(where, node):
                return True
            if where.word(node.func) in (*_PLAIN, "zip", "weight_norm", "spectral_norm"):
                pending += arguments_of(node)
            pending += [node.func.value] if isinstance(node.func, ast.Attribute) else []
        elif isinstance(node, ast.ListComp | ast.GeneratorExp | ast.DictComp):
            pending.append(node.value if isinstance(node, ast.DictComp) else node.elt)
        elif not isinstance(node, ast.Attribute | ast.Subscript):
            pending += [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    return False


@query(on_cycle=False)
def _may_make_layer(where: Candidate, call: ast.Call) -> bool:
    if where.word(call.func) == "deepcopy" or _constructs_layer(where, call):
        return True
    helpers = map(candidate, where.functions(call.func))
    return any(_may_build_layer(each, value) for each in helpers for value in each.sketch.returned)


def _constructs_layer(where: Candidate, call: ast.Call) -> bool:
    return where.calls_inner(call) or any(map(_is_layer, where.meanings(call.func)))


def _is_layer(symbol: Symbol) -> bool:
    if not isinstance(symbol, str):
        return isinstance(symbol, Class) and is_module(symbol)
    name = canonical(symbol)
    return bool(
        layers.has_weights(name)
        or layers.state_switches(name)
        or layers.DROPOUT_LAYERS.fullmatch(name)
        or name in torch_api.CONTAINERS
        or torch_api.is_zoo_model(name)
    )


def may_lose_parameter(where: Candidate) -> bool:
    if len(_PLAINLY_STORED.findall(where.shapes)) == where.text.count("Parameter"):
        return False
    sketch = where.sketch
    for target, value in sketch.assignments:
        options = sketch.options(value) if isinstance(target, ast.Attribute) else ()
        pending = [part for option in options for part in _operands(option)]
        for operand in pending:
            for each in sketch.options(operand) if len(pending) < _MAX_OPERANDS else ():
                if isinstance(each, ast.Call) and "Parameter" in where.callees(each):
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
    if not _BESIDE_STAR.search(where.text) or not _REPEATED.search(where.body):
        return False
    return any(
        isinstance(group, ast.List | ast.Tuple)
        and any(isinstance(e, ast.Call) and _may_build_layer(where, e) for e in group.elts)
        for node in where.sketch.nodes
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
        for group in (node.left, node.right)
    )


def may_build_in_forward(where: Candidate) -> bool:
    if not where.has_local_class and not (where.function and runs_per_batch(where.function)):
        return False
    aliases = aliases_in(where.outline)
    named = [path for path in where.called if path in aliases or is_capitalized(path)]
    named += _CLASS_IN_VARIABLE.findall(where.text)
    has_own_names = where.has_local_class or "import" in where.words
    if not named or not (has_own_names or any(_names_layer(where.outline, p) for p in named)):
        return False
    builds_layer = any(
        any(map(is_capitalized, where.callees(call))) and _constructs_layer(where, call)
        for call in where.sketch.calls()
    )
    return builds_layer and may_be_in_module(where)


@query()
def _names_layer(outline: Outline, path: str) -> bool:
    return any(map(_is_layer, symbols.dotted_symbols(outline, None, tuple(path.split(".")))))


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
