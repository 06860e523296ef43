"""What an expression names. These views of `infer` follow names only, so they are cheap."""

from __future__ import annotations

from typing import Any, TypeAlias

from mlint.semantic.bindings import binding_at
from mlint.semantic.definitions import receiver_class
from mlint.semantic.flow import Binding
from mlint.semantic.memo import memo, query
from mlint.syntax import cst
from mlint.syntax.outline import Symbol
from mlint.syntax.trees import last_word
from mlint.values.inference import branches, infer
from mlint.values.model import (
    SHALLOW,
    Argument,
    Constant,
    Definition,
    Outside,
    Partial,
    Routine,
    Unknown,
    Value,
)

# Where a value comes from: a definition, a qualified name outside the project, a binding that has
# no single expression (a parameter, a loop variable), or the expression that computes it.
Origin: TypeAlias = "Symbol | Binding | cst.BaseExpression"


@query(start=())
def origins(node: cst.BaseExpression) -> tuple[Origin, ...]:
    """Everything that `node` can be, once names and conditional expressions are seen through."""
    return tuple(dict.fromkeys(_origin(value) or node for value in infer(node, SHALLOW)))


def _origin(value: Value) -> Origin | None:
    if isinstance(value, Outside):
        return value.spelling
    if isinstance(value, Definition):
        return value.symbol
    if isinstance(value, Routine):
        return value.code
    if isinstance(value, Argument):
        return value.binding
    if isinstance(value, Unknown):
        return None
    node: Any = value.invocation.call if isinstance(value, Partial) else vars(value)["node"]
    if isinstance(node, cst.Name | cst.Param):
        return str(value.value) if isinstance(value, Constant) else binding_at(node)
    found: Origin = node
    return found


def alternatives(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    """The parts of which `node` just picks one."""
    if isinstance(node, cst.Call) and len(node.args) == 2 and called(node) == "typing.cast":
        return [node.args[1].value]
    return branches(node)


def qualified_name(node: cst.CSTNode | None) -> str:
    """The usual full name of what `node` refers to outside the project, or "".

    `torch.nn.Module` however it was imported or aliased; `len` for the builtin.
    """
    # The name of a function, an attribute or a keyword has no step, and no value.
    is_read = isinstance(node, cst.Name | cst.Attribute) and node in memo().steps
    return _qualified_name(node) if is_read else ""


@query(start="")
def _qualified_name(node: Any) -> str:
    # None is the usual stand-in for an import that failed.
    names = {_name(value) for value in infer(node, SHALLOW).present}
    return names.pop() if len(names) == 1 else ""


def _name(value: Value) -> str:
    if isinstance(value, Constant) and isinstance(value.value, bool):
        return str(value.value)
    return value.name if isinstance(value, Outside) else ""


def called(node: cst.CSTNode | Origin | None) -> str:
    """The qualified name of the function, if `node` is a call."""
    return qualified_name(node.func) if isinstance(node, cst.Call) else ""


def called_word(call: cst.Call) -> str:
    """The last word of what it calls, with an alias undone."""
    is_bare = isinstance(call.func, cst.Name)
    return (called(call).rpartition(".")[2] if is_bare else "") or last_word(call.func)


def is_self(node: cst.CSTNode | None) -> bool:
    """Whether `node` is a method's first parameter, under any name."""
    found = origins(node) if isinstance(node, cst.Name) else ()
    return bool(found) and all(map(receiver_class, found))


def self_attribute(node: cst.CSTNode | Origin | None) -> str:
    """`x` for `self.x`, else ""."""
    return node.attr.value if isinstance(node, cst.Attribute) and is_self(node.value) else ""
