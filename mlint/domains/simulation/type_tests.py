"""What the second argument of `isinstance` stands for, and which samples pass it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from mlint.domains.simulation.values import is_known, real_type, stand_in
from mlint.semantic.imports import is_outside
from mlint.semantic.memo import query
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.values.calls import default_of
from mlint.values.classes import outside_bases
from mlint.values.containers import entries
from mlint.values.inference import infer, operator_operands
from mlint.values.model import (
    SHALLOW,
    Argument,
    Constant,
    Container,
    Definition,
    Outside,
    Part,
    Result,
    Value,
    Values,
    is_none,
    only,
)

OTHER = "other"  # some class that no sample is an instance of
UNRESOLVED = "unresolved"

_TEXT = re.compile(r"(str(ing)?|text)_?(types?|class(es)?|like)|^(basestring|unicode)$", re.I)
_CLASS_NAME = re.compile(r"_*[A-Z](?=\w*[a-z])[A-Za-z0-9]*")
_UNIONS = ("Union", "Optional")


def types_in(node: cst.BaseExpression) -> frozenset[str]:
    """Names of builtin and abstract types, OTHER and UNRESOLVED. A parameter is its default."""
    own = [value.binding for value in infer(node, SHALLOW) if isinstance(value, Argument)]
    if not own:
        return _types_of_all([infer(node)])
    others = Values(value for value in infer(node, SHALLOW) if not isinstance(value, Argument))
    defaults = [infer(default_of(each)).present or infer(None) for each in own]
    return _types_of_all([others, *defaults])


def passes(value: Any, types: frozenset[str], exactly: bool = False) -> bool | None:
    """Whether `value` is an instance of one of `types`; with `exactly`, not through a base."""
    if not is_known(value):
        return None
    example = stand_in(value)
    for real in filter(None, map(real_type, types)):
        if type(example) is real if exactly else isinstance(example, real):
            return True
    return None if UNRESOLVED in types or not types else False


def _types_of_all(groups: Iterable[Values]) -> frozenset[str]:
    return frozenset(name for values in groups for value in values for name in _types(value))


@query(start=frozenset())
def _types(value: Value) -> frozenset[str]:
    if isinstance(value, Outside) or is_none(value):
        return frozenset({_named(getattr(value, "name", "None"))})
    if isinstance(value, Constant) and isinstance(value.value, str):
        return frozenset({OTHER})  # It stands in for a class whose import failed.
    if isinstance(value, Definition) and isinstance(value.symbol, Class):
        return frozenset({UNRESOLVED if _is_structural(value.symbol) else OTHER})
    if isinstance(value, Result) and value.operation == "type":
        examples = infer(value.subject)
        if all(isinstance(each, Constant) for each in examples):
            names = (type(each.value).__name__ for each in examples if isinstance(each, Constant))
            return frozenset(name.removesuffix("Type") for name in names)
    parts = _parts(value)
    if parts is None:
        return frozenset({UNRESOLVED})
    return _types_of_all(parts) if parts else frozenset({OTHER})


def _is_structural(cls: Class) -> bool:
    return "typing.Protocol" in outside_bases(cls) or "__subclasshook__" in cls.members


def _parts(value: Value) -> list[Values] | None:
    """Of a tuple, a union or a generic alias."""
    if isinstance(value, Container):
        return [infer(entry.operand) for entry in entries(value)]
    if isinstance(value, Result) and value.operation in ("BitOr", "Add"):
        return [infer(side, value.context) for side in operator_operands(value.node)]
    if not isinstance(value, Part) or not isinstance(value.node, cst.Subscript):
        return None
    if not isinstance(value.whole, Outside):
        return None
    if not value.whole.name.endswith(_UNIONS):
        return [only(value.whole)]
    indexes = (each.slice for each in value.node.slice)
    return [infer(index.value) for index in indexes if isinstance(index, cst.Index)]


def _named(qualified: str) -> str:
    package, name = qualified.partition(".")[0], qualified.rpartition(".")[2]
    if real_type(qualified):
        return qualified
    if _TEXT.search(name):
        return "str"
    if name in ("Sequence", "Iterable", "Collection") or name.endswith("Types"):
        return UNRESOLVED  # Some compatibility module's export.
    return OTHER if _CLASS_NAME.fullmatch(name) or is_outside(package) else UNRESOLVED
