"""The classes that an annotation, or the second argument of `isinstance`, names."""

from __future__ import annotations

import re
from typing import TypeAlias

from mlint.facts.bases import is_module_name
from mlint.facts.names import canonical
from mlint.facts.torch_api import OBJECTS, result_type
from mlint.semantic import symbols
from mlint.semantic.memo import query
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.values.model import NOTHING, Instance, Values, only, union
from mlint.values.names import origins, qualified_name

# A class of the project, or the qualified name of one outside it.
Type: TypeAlias = "Class | str"
Types: TypeAlias = "frozenset[Type]"

ANY_TYPE = "?"
UNTYPED: Types = frozenset({ANY_TYPE})

_COLLECTION = re.compile(r"list|tuple|set|collections\.abc\.(Sequence|Iter\w+|Collection)")


@query(start=frozenset())
def named_types(node: cst.BaseExpression) -> Types:
    """None is left out."""
    found: set[Type] = set()
    for origin in origins(node):
        if isinstance(origin, Class):
            found.add(origin)
        elif isinstance(origin, str):
            found |= {canonical(origin)} - {"None"}
        elif isinstance(origin, cst.SimpleString):
            found |= _quoted_types(origin)
        elif isinstance(origin, cst.BaseExpression) and (parts := _union_parts(origin)):
            found.update(*map(named_types, parts))
        else:
            found.add(ANY_TYPE)
    return frozenset(found)


def named_element_types(annotation: cst.BaseExpression) -> Types:
    """The `T` of `list[T]` and its kin."""
    if not isinstance(annotation, cst.Subscript):
        return UNTYPED
    if not _COLLECTION.fullmatch(qualified_name(annotation.value)):
        return UNTYPED
    parts = [part for part in _subscripts(annotation) if not isinstance(part, cst.Ellipsis)]
    return frozenset().union(*map(named_types, parts)) or UNTYPED


def declared_instances(parameter: cst.Param) -> Values:
    """What its annotation makes of a parameter; nothing for data, such as a tensor or a number."""
    annotation = None if parameter.star else parameter.annotation
    types = named_types(annotation.annotation) if annotation else ()
    if not all(isinstance(each, Class) or _is_object(each) for each in types):
        return NOTHING
    return union(only(Instance(each, parameter, None)) for each in types)


def _is_object(name: str) -> bool:
    return is_module_name(name) or result_type(name) in OBJECTS


def _union_parts(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    if isinstance(node, cst.BinaryOperation):
        return [node.left, node.right]
    if isinstance(node, cst.Tuple):
        return [element.value for element in node.elements]
    unions = ("typing.Optional", "typing.Union")
    is_union = isinstance(node, cst.Subscript) and qualified_name(node.value) in unions
    return _subscripts(node) if is_union else []


def _subscripts(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    parts = (element.slice for element in node.slice) if isinstance(node, cst.Subscript) else ()
    return [part.value for part in parts if isinstance(part, cst.Index)]


def _quoted_types(annotation: cst.SimpleString) -> set[Type]:
    names = [name.strip() for name in annotation.raw_value.split("|") if name.strip() != "None"]
    if not all(re.fullmatch(r"[\w.]+", name) for name in names):
        return {ANY_TYPE}
    outline = scope_of(annotation).outline
    paths = (tuple(name.split(".")) for name in names)
    found = (each for path in paths for each in symbols.dotted_symbols(outline, None, path))
    return {
        each if isinstance(each, Class) else canonical(each) if isinstance(each, str) else ANY_TYPE
        for each in found
    }
