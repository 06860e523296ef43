"""The classes that a value can be an instance of, as far as torch code shows them."""

from __future__ import annotations

import re
from collections.abc import Iterable

from mlint.facts import torch_api
from mlint.facts.bases import is_module_name
from mlint.facts.torch_api import PARAMETER, TENSOR
from mlint.semantic.flow import Binding, is_inside, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.syntax.targets import Path
from mlint.syntax.trees import dotted
from mlint.values.calls import argument, callee, method_name, receiver
from mlint.values.classes import attribute_stores, is_module, method, outside_bases
from mlint.values.evidence import (
    ANY,
    UNKNOWN,
    Type,
    Types,
    named_element_types,
    named_types,
    tested_types,
    used_types,
)
from mlint.values.names import Origin, alternatives, bindings_of, called, origins, receiver_class

__all__ = ["Type", "types_of"]

_TENSORS: Types = frozenset({TENSOR})
_SAME_ELEMENTS = ("list", "tuple", "sorted", "reversed", "iter")


@query(on_cycle=UNKNOWN)
def types_of(node: cst.BaseExpression) -> Types:
    """One of them is ANY if there may be others. A value that can only be None has none."""
    if parts := alternatives(node):
        return _joined(map(types_of, parts))
    if not isinstance(node, cst.Name | cst.Attribute):
        return _computed(node)
    tested = tested_types(node)
    if tested and ANY not in tested:
        return tested
    found = _read(node)
    return (used_types(node) or found) if ANY in found else found


def _read(node: cst.Name | cst.Attribute) -> Types:
    if isinstance(node, cst.Name) and (bindings := bindings_of(node)):
        others = [binding for binding in bindings if not _is_update_of(node, binding)]
        return _joined(map(_bound, others)) if others else UNKNOWN
    return _joined(_of_origin(origin, node) for origin in origins(node))


def _is_update_of(name: cst.Name, binding: Binding) -> bool:
    """`x = x.to(d)` or `x += y` in a loop, which leaves `x` the sort of thing that it was."""
    if binding.kind == "augmented":
        return binding.target is name
    value = binding.value if binding.kind == "assignment" and not binding.path else None
    if isinstance(value, cst.BinaryOperation):
        return is_inside(name, value)
    while isinstance(value, cst.Call) and method_name(value) in torch_api.TENSOR_METHODS:
        value = receiver(value)
    return value is name


def _of_origin(origin: Origin, reference: cst.BaseExpression) -> Types:
    if origin == "None":
        return frozenset()
    if isinstance(origin, Binding):
        return _bound(origin)
    if origin is not reference and isinstance(origin, cst.BaseExpression):
        return types_of(origin)
    if isinstance(reference, cst.Attribute):
        name, owners = reference.attr.value, types_of(reference.value)
        if owners == UNKNOWN and (dotted(reference) or "").endswith(torch_api.TENSOR_ENDINGS):
            return _TENSORS
        return _joined(_attribute(owner, name) for owner in owners) or UNKNOWN
    return UNKNOWN


@query(on_cycle=UNKNOWN)
def _bound(binding: Binding) -> Types:
    value = binding.value
    if cls := receiver_class(binding):
        return frozenset({cls})
    found = UNKNOWN
    if binding.kind == "assignment" and value:
        if not binding.path:
            found = types_of(value)
        elif len(binding.path) == 1 and None not in binding.path:
            found = _elements(value, ())
    elif binding.kind == "element" and value:
        found = _elements(value, binding.path)
    elif binding.kind == "augmented" and value and isinstance(binding.target, cst.Name):
        found = _operation([binding.target, value])
    annotation = _annotation(binding)
    return named_types(annotation) if annotation and ANY in found else found


def _annotation(binding: Binding) -> cst.BaseExpression | None:
    holder = binding.target if binding.kind == "parameter" else parent(binding.target)
    if isinstance(holder, cst.Param) and holder.star:
        return None
    annotation = holder.annotation if isinstance(holder, cst.Param | cst.AnnAssign) else None
    return annotation.annotation if annotation else None


@query(on_cycle=UNKNOWN)
def _attribute(owner: Type, name: str) -> Types:
    if isinstance(owner, Class):
        getter = method(owner, name)
        if getter and getter.is_property:
            return _returned(body_of(getter))
        stores = attribute_stores(owner, name)
        # `self.x = self.x.to(d)` adds nothing to what the other stores say.
        stores = tuple(s for s in stores if not _moves_attribute(s.value, name))
        if stores:
            return _joined(UNKNOWN if store.path else types_of(store.value) for store in stores)
        if re.search(rf"register_buffer\((\s|#.*)*(name=)?['\"]{name}['\"]", owner.text):
            return _TENSORS
        return next((_attribute(base, name) for base in outside_bases(owner)), UNKNOWN)
    if _is_tensor({owner}):
        return _TENSORS if name in torch_api.TENSOR_ATTRIBUTES else UNKNOWN
    if torch_api.is_zoo_model(owner) and name in torch_api.ZOO_CHILDREN:
        return frozenset({torch_api.ZOO_MODEL})
    is_weight = is_module_name(owner) and name in torch_api.LAYER_PARAMETERS
    return frozenset({PARAMETER}) if is_weight else UNKNOWN


def _moves_attribute(value: cst.BaseExpression, name: str) -> bool:
    moved = receiver(value) if isinstance(value, cst.Call) else None
    is_same = isinstance(moved, cst.Attribute) and moved.attr.value == name
    return is_same and method_name(value) in torch_api.MOVES


def _computed(node: cst.BaseExpression) -> Types:
    if isinstance(node, cst.Call):
        return _result(node)
    if isinstance(node, cst.BinaryOperation):
        return _operation([node.left, node.right])
    if isinstance(node, cst.UnaryOperation) and not isinstance(node.operator, cst.Not):
        return _operation([node.expression])
    if isinstance(node, cst.Comparison) and len(node.comparisons) == 1:
        compared = node.comparisons[0]
        is_elementwise = not isinstance(compared.operator, cst.Is | cst.IsNot | cst.In | cst.NotIn)
        return _operation([node.left, compared.comparator]) if is_elementwise else UNKNOWN
    if isinstance(node, cst.Subscript):
        if isinstance(node.slice[0].slice, cst.Index):
            return _elements(node.value, ())
        whole = types_of(node.value)
        return whole if whole <= set(torch_api.CONTAINERS) else _operation([node.value])
    return UNKNOWN


def _operation(operands: list[cst.BaseExpression]) -> Types:
    return _TENSORS if any(_is_tensor(types_of(each)) for each in operands) else UNKNOWN


def _result(call: cst.Call) -> Types:
    function, name, subject = called(call), method_name(call), receiver(call)
    first = argument(call, 0)
    if known := torch_api.result_type(function):
        return frozenset({known})
    if is_module_name(function) or torch_api.is_zoo_model(function):
        return frozenset({function})
    if first and (function in torch_api.COPIERS or function == "torch.compile"):
        return types_of(first)
    if first and function == "next":
        return _elements(first, ())
    made = origins(call.func)
    if classes := [origin for origin in made if isinstance(origin, Class)]:
        return frozenset(classes) if len(classes) == len(made) else UNKNOWN
    if subject and name in ("from_pretrained", "load_from_checkpoint"):
        loaded = named_types(subject)
        if all(isinstance(cls, Class) and is_module(cls) for cls in loaded):
            return loaded
    if subject and (found := _method_result(call, subject)):
        return found
    if body := callee(call):
        return _returned(body)
    return _joined(map(_output, types_of(call.func))) or UNKNOWN


def _method_result(call: cst.Call, subject: cst.BaseExpression) -> Types | None:
    name = method_name(call)
    keeps = name in torch_api.RETURNS_SELF or (name.endswith("_") and not name.endswith("__"))
    if not (keeps or name in torch_api.TENSOR_METHODS) or (name == "type" and not call.args):
        return None
    owners = types_of(subject)
    if _is_tensor(owners):
        return owners if keeps else _TENSORS
    if name in torch_api.RETURNS_SELF | torch_api.MOVES and owners and all(map(_is_module, owners)):
        return owners
    is_telling = torch_api.TELLING_METHODS.get(name) == TENSOR
    return _TENSORS if is_telling and owners == UNKNOWN else None


def _output(layer: Type) -> Types:
    """What calling an instance returns."""
    if isinstance(layer, str):
        return _TENSORS if torch_api.returns_one_tensor(layer) else UNKNOWN
    forward = method(layer, "forward") if is_module(layer) else None
    return _returned(body_of(forward)) if forward else UNKNOWN


@query(on_cycle=UNKNOWN)
def _returned(body: Scope | None) -> Types:
    if not body or not isinstance(body.node, cst.FunctionDef) or body.all(cst.Yield):
        return UNKNOWN
    if body.node.returns and ANY not in (declared := named_types(body.node.returns.annotation)):
        return declared or UNKNOWN
    return _joined(map(types_of, body.returned)) or UNKNOWN


@query(on_cycle=UNKNOWN)
def _elements(node: cst.BaseExpression, path: Path) -> Types:
    """What iterating over `node` gives, or the part of that at `path`."""
    found = _joined(_elements_of_origin(origin, path) for origin in origins(node)) or UNKNOWN
    if ANY not in found or path:
        return found
    whole = types_of(node)
    if _is_tensor(whole):
        return _TENSORS
    return frozenset(_contained(each) for each in whole) or UNKNOWN


def _contained(container: Type) -> str:
    if container == torch_api.ZOO_MODEL:
        return torch_api.ZOO_MODEL
    names = outside_bases(container) if isinstance(container, Class) else [container]
    return next((torch_api.CONTAINERS[name] for name in names if name in torch_api.CONTAINERS), ANY)


def _elements_of_origin(origin: Origin, path: Path) -> Types:
    if isinstance(origin, cst.Call):
        return _elements_of_call(origin, path)
    if path:
        return UNKNOWN
    if isinstance(origin, Binding) and (annotation := _annotation(origin)):
        return named_element_types(annotation)
    if isinstance(origin, cst.List | cst.Tuple) and origin.elements:
        return _joined(
            types_of(each.value) if isinstance(each, cst.Element) else _elements(each.value, ())
            for each in origin.elements
        )
    if isinstance(origin, cst.ListComp | cst.GeneratorExp):
        return types_of(origin.elt)
    if isinstance(origin, cst.Subscript) and isinstance(origin.slice[0].slice, cst.Slice):
        return _elements(origin.value, ())
    return UNKNOWN


def _elements_of_call(call: cst.Call, path: Path) -> Types:
    function, name, first = called(call), method_name(call), argument(call, 0)
    member = torch_api.MEMBERS.get(name.removeprefix("named_"))
    if member and path == ((1,) if name.startswith("named_") else ()):
        # Other libraries have `children()` and `parameters()` too.
        subject = receiver(call)
        owners = types_of(subject) if subject else UNKNOWN
        return frozenset({member}) if all(o == ANY or _is_module(o) for o in owners) else UNKNOWN
    if first and function in _SAME_ELEMENTS:
        return _elements(first, path)
    if first and function == "enumerate" and path[:1] == (1,):
        return _elements(first, path[1:])
    if function == "zip" and path and (zipped := argument(call, path[0])):
        return _elements(zipped, path[1:])
    if (name, path) in (("values", ()), ("items", (1,))) and (mapping := receiver(call)):
        return frozenset(map(_contained, types_of(mapping))) or UNKNOWN
    return UNKNOWN


def _is_tensor(types: Iterable[Type]) -> bool:
    results = {isinstance(each, str) and torch_api.result_type(each) for each in types}
    return bool(results) and results <= {TENSOR, PARAMETER}


def _is_module(cls: Type) -> bool:
    if isinstance(cls, Class):
        return is_module(cls)
    return is_module_name(cls) or torch_api.is_zoo_model(cls)


def _joined(groups: Iterable[Types]) -> Types:
    return frozenset().union(*groups)
