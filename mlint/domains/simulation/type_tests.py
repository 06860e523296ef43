"""What the second argument of `isinstance` stands for, and which samples pass it."""

from __future__ import annotations

import re
from typing import Any

from mlint.domains.simulation.values import is_known, real_type, stand_in
from mlint.facts.names import canonical
from mlint.semantic.definitions import owner_of
from mlint.semantic.flow import Binding
from mlint.semantic.imports import is_outside
from mlint.semantic.memo import query
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.values.calls import default_of
from mlint.values.classes import attribute_stores, outside_bases
from mlint.values.constants import string
from mlint.values.names import Origin, called, origins, self_attribute

OTHER = "other"  # some class that no sample is an instance of
UNRESOLVED = "unresolved"

_TEXT = re.compile(r"(str(ing)?|text)_?(types?|class(es)?|like)|^(basestring|unicode)$", re.I)
_CLASS_NAME = re.compile(r"_*[A-Z](?=\w*[a-z])[A-Za-z0-9]*")
_UNIONS = ("Union", "Optional")


@query(start=frozenset())
def types_in(node: cst.BaseExpression) -> frozenset[str]:
    """Names of builtin and abstract types, OTHER and UNRESOLVED."""
    return frozenset(name for origin in origins(node) for name in _types(origin))


def passes(value: Any, types: frozenset[str], exactly: bool = False) -> bool | None:
    """Whether `value` is an instance of one of `types`; with `exactly`, not through a base."""
    if not is_known(value):
        return None
    example = stand_in(value)
    for real in filter(None, map(real_type, types)):
        if type(example) is real if exactly else isinstance(example, real):
            return True
    return None if UNRESOLVED in types or not types else False


def _types(origin: Origin) -> frozenset[str] | list[str]:
    if isinstance(origin, str):
        return [_named(canonical(origin))]
    if isinstance(origin, Class):
        is_structural = "typing.Protocol" in outside_bases(origin) or "hook__" in origin.text
        return [UNRESOLVED if is_structural else OTHER]
    if called(origin) == "type" and isinstance(origin, cst.Call) and len(origin.args) == 1:
        example = origin.args[0].value
        if string(example) is not None:
            return ["str"]
        return ["None"] if origins(example) == ("None",) else [UNRESOLVED]
    parts = _parts(origin)
    if parts is None:
        return [UNRESOLVED]
    return frozenset().union(*map(types_in, parts)) if parts else [OTHER]


def _parts(origin: Origin) -> list[cst.BaseExpression] | None:
    if isinstance(origin, cst.Tuple | cst.List | cst.Set):
        return [element.value for element in origin.elements]
    if isinstance(origin, cst.BinaryOperation):
        return [origin.left, origin.right]
    if isinstance(origin, cst.Call) and called(origin) in ("tuple", "frozenset", "set", "list"):
        return [given.value for given in origin.args]
    if isinstance(origin, cst.Subscript):
        if not any(
            str(each).endswith(_UNIONS) for each in origins(origin.value) if type(each) is str
        ):
            return [origin.value]
        return [each.slice.value for each in origin.slice if isinstance(each.slice, cst.Index)]
    if isinstance(origin, Binding):
        if origin.kind == "augmented" and origin.value and isinstance(origin.target, cst.Name):
            return [origin.target, origin.value]
        default = default_of(origin)
        return [default] if default and origins(default) != ("None",) else None
    if isinstance(origin, cst.Attribute) and (name := self_attribute(origin)):
        cls = owner_of(scope_of(origin))
        return [store.value for store in attribute_stores(cls, name)] or None if cls else None
    return None


def _named(qualified: str) -> str:
    package, name = qualified.partition(".")[0], qualified.rpartition(".")[2]
    if real_type(qualified):
        return qualified
    if _TEXT.search(name):
        return "str"
    if name in ("Sequence", "Iterable", "Collection") or name.endswith("Types"):
        return UNRESOLVED  # Some compatibility module's export.
    return OTHER if _CLASS_NAME.fullmatch(name) or is_outside(package) else UNRESOLVED
