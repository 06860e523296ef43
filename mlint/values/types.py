"""The classes that a value can be an instance of, as far as torch code shows them."""

from __future__ import annotations

from collections.abc import Iterable

from mlint.facts import passing, torch_api
from mlint.facts.bases import is_module_name
from mlint.facts.torch_api import PARAMETER, TENSOR
from mlint.semantic.bindings import binding_at, bindings_of
from mlint.semantic.flow import Binding, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import body_of
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.syntax.trees import dotted
from mlint.values.annotations import (
    ANY_TYPE,
    UNTYPED,
    Type,
    Types,
    named_element_types,
    named_types,
)
from mlint.values.classes import is_module, outside_bases
from mlint.values.evidence import tested_types, used_types
from mlint.values.frames import frames_of
from mlint.values.inference import infer, operator_operands
from mlint.values.model import (
    Argument,
    At,
    Context,
    Instance,
    Operand,
    Part,
    Result,
    Value,
    is_none,
)
from mlint.values.names import origins

_NONE: Types = frozenset()
_TENSORS: Types = frozenset({TENSOR})
_NOT_ELEMENTWISE = ("Is", "IsNot", "In", "NotIn", "Not")


def types_of(what: cst.BaseExpression | Operand | None, context: Context = None) -> Types:
    """One of them is ANY_TYPE if there may be others. A value that can only be None has none."""
    if isinstance(what, cst.BaseExpression):
        return _expression_types(what, context)
    return _expression_types(*what) if isinstance(what, At) else _joined(map(type_of, infer(what)))


@query(start=_NONE)
def _expression_types(node: cst.BaseExpression, context: Context) -> Types:
    is_named = isinstance(node, cst.Name | cst.Attribute)
    if is_named and (tested := tested_types(node)) and ANY_TYPE not in tested:
        return tested
    found = _joined(map(type_of, infer(node, context)))
    if ANY_TYPE in found:
        told = _declared(node, context) or (used_types(node) if is_named else None)
        return told or found
    return found


@query(start=_NONE)
def type_of(value: Value) -> Types:
    if isinstance(value, Instance):
        return frozenset({torch_api.result_type(value.operation) or value.cls})
    if isinstance(value, Result):
        return _result(value)
    if isinstance(value, Part):
        return _part(value)
    if isinstance(value, Argument):
        return _annotated(value.binding)
    return _NONE if is_none(value) else UNTYPED


def _declared(node: cst.BaseExpression, context: Context) -> Types | None:
    """What the annotations of its variable, or of the function that returns it, say."""
    bindings = bindings_of(node) if isinstance(node, cst.Name) else ()
    options = [_joined(map(_annotated, bindings))]
    options.append(_joined(_declared_origin(origin, context) for origin in origins(node)))
    return next((found for found in options if found and ANY_TYPE not in found), None)


def _declared_origin(origin: object, context: Context) -> Types:
    if not isinstance(origin, cst.Call):
        return _annotated(origin) if isinstance(origin, Binding) else UNTYPED
    functions = [frame.code for frame in frames_of(origin, context)]
    bodies = (body_of(each) if isinstance(each, Function) else None for each in functions)
    declared = (getattr(body and body.node, "returns", None) for body in bodies)
    return _joined(named_types(d.annotation) if d else UNTYPED for d in declared) or UNTYPED


def _annotated(binding: Binding) -> Types:
    annotation = _annotation(binding)
    return named_types(annotation) if annotation else UNTYPED


def _annotation(binding: Binding) -> cst.BaseExpression | None:
    holder = binding.target if binding.kind == "parameter" else parent(binding.target)
    if isinstance(holder, cst.Param) and holder.star:
        return None
    annotation = holder.annotation if isinstance(holder, cst.Param | cst.AnnAssign) else None
    return annotation.annotation if annotation else None


def _result(result: Result) -> Types:
    name = result.operation
    if result.layer:
        return _TENSORS if torch_api.returns_one_tensor(name) else UNTYPED
    if name.startswith("."):
        return _method_result(result, name[1:])
    if known := torch_api.result_type(name):
        return frozenset({known})
    if name in torch_api.COPIERS:
        return types_of(result.subject)
    operators = [each.operator for each in getattr(result.node, "comparisons", ())]
    if name in _NOT_ELEMENTWISE or any(type(o).__name__ in _NOT_ELEMENTWISE for o in operators):
        return UNTYPED
    sides = [types_of(each, result.context) for each in operator_operands(result.node)]
    may_be_tensor = any(_is_tensor(each) for side in sides for each in side)
    may_be_other = all(any(not _is_tensor(each) for each in side) for side in sides)
    return (_TENSORS if may_be_tensor else _NONE) | (UNTYPED if may_be_other else _NONE)


def _method_result(result: Result, name: str) -> Types:
    keeps = name in torch_api.RETURNS_SELF or (name.endswith("_") and not name.endswith("__"))
    is_getter = name == "type" and not getattr(result.node, "args", ())
    if is_getter or not (keeps or name in torch_api.TENSOR_METHODS):
        return UNTYPED

    def of(owner: Type) -> Type:
        if _is_tensor(owner):
            return owner if keeps else TENSOR
        if name in torch_api.RETURNS_SELF | torch_api.MOVES and _is_module(owner):
            return owner
        is_telling = torch_api.TELLING_METHODS.get(name) == TENSOR
        return TENSOR if is_telling and owner == ANY_TYPE else ANY_TYPE

    return frozenset(map(of, types_of(result.subject)))


def _part(part: Part) -> Types:
    node, name = part.node, part.attribute
    if name and (dotted(node) or "").endswith(torch_api.TENSOR_ENDINGS):
        return _TENSORS
    if member := _member(part):
        return frozenset({member})
    is_item_of_argument = isinstance(part.whole, Argument) and not name
    note = _annotation(part.whole.binding) if is_item_of_argument else None  # type: ignore[attr-defined]
    if note and ANY_TYPE not in (declared := named_element_types(note)):
        return declared
    owners = type_of(part.whole)
    if ANY_TYPE in owners and isinstance(node, cst.Attribute | cst.Subscript):
        told = dotted(node.value) and (tested_types(node.value) or used_types(node.value))
        owners = told or owners
    found = frozenset(_attribute(owner, name) if name else _item(owner, node) for owner in owners)
    binding = binding_at(node) if ANY_TYPE in found and isinstance(node, cst.Name) else None
    return _annotated(binding) if binding else found


def _member(part: Part) -> str:
    """What a loop over `parameters()`, `named_modules()` or the like gives."""
    source, is_named = part.whole, isinstance(part.whole, Part) and part.key in (1, -1)
    if isinstance(source, Part) and is_named:
        source = source.whole
    if part.attribute or not isinstance(source, Result):
        return ""
    name = source.operation[1:]
    member = torch_api.MEMBERS.get(name.removeprefix("named_"))
    if not member or name.startswith("named_") != is_named:
        return ""
    # Other libraries have `children()` and `parameters()` too.
    return member if all(o == ANY_TYPE or _is_module(o) for o in types_of(source.subject)) else ""


def _attribute(owner: Type, name: str) -> Type:
    if isinstance(owner, Class):
        return next((_attribute(base, name) for base in outside_bases(owner)), ANY_TYPE)
    if _is_tensor(owner):
        return TENSOR if name in torch_api.TENSOR_ATTRIBUTES else ANY_TYPE
    if torch_api.is_zoo_model(owner) and name in torch_api.ZOO_CHILDREN:
        return torch_api.ZOO_MODEL
    return PARAMETER if is_module_name(owner) and name in torch_api.LAYER_PARAMETERS else ANY_TYPE


def _item(owner: Type, node: cst.CSTNode) -> Type:
    if _is_tensor(owner) or owner == torch_api.ZOO_MODEL:
        return TENSOR if _is_tensor(owner) else owner
    names = outside_bases(owner) if isinstance(owner, Class) else [owner]
    container = next((name for name in names if name in passing.MODULE_CONTAINERS), "")
    is_cut = isinstance(node, cst.Subscript) and isinstance(node.slice[0].slice, cst.Slice)
    return (container if is_cut else torch_api.CONTAINERS.get(container)) or ANY_TYPE


def _is_tensor(cls: Type) -> bool:
    return isinstance(cls, str) and torch_api.result_type(cls) in (TENSOR, PARAMETER)


def _is_module(cls: Type) -> bool:
    if isinstance(cls, Class):
        return is_module(cls)
    return is_module_name(cls) or torch_api.is_zoo_model(cls)


def _joined(groups: Iterable[Types]) -> Types:
    return _NONE.union(*groups)
