"""What is known of a tensor: that it is one, that it needs no gradient, or is moved already."""

from __future__ import annotations

import re

from mlint.facts import torch_api
from mlint.facts.layers import PER_BATCH_METHODS
from mlint.facts.names import table
from mlint.semantic.bindings import bindings_of, uses_of
from mlint.semantic.definitions import owner_of
from mlint.semantic.flow import Binding, ancestors, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.syntax.trees import dotted, last_word, structure, walk
from mlint.values.annotations import UNTYPED
from mlint.values.calls import method_name
from mlint.values.classes import attribute_reads, is_module
from mlint.values.constants import constant, string
from mlint.values.identity import before
from mlint.values.inference import infer, operator_operands
from mlint.values.kinds import Kind, kind_of
from mlint.values.model import ALONE, Argument, Constant, Instance, Part, Result, Value, Values
from mlint.values.names import called, qualified_name, self_attribute
from mlint.values.types import types_of

_NO_GRAD = table("torch.no_grad torch.inference_mode")
_METHODS = frozenset(f".{name}" for name in torch_api.TENSOR_METHODS)
_OF_TENSORS = torch_api.TENSOR_METHODS | torch_api.TENSOR_ATTRIBUTES
_OF_TENSORS |= table("clone device dim dtype item max min ndim numel numpy shape size tolist")
_ITEMS = table("[]")
_OF_MODULES = table("eval load_state_dict parameters train")
_LOADER = re.compile(r"(?i)loader|(^|_)dl$|^batches$")
_AT_HOME = ("cpu", "torch.float", "torch.float32", "torch.FloatTensor")
_FROM_HOST = table("as_tensor cpu from_numpy tensor")
_RANDOM = re.compile(r"rand|normal|uniform|xavier|kaiming|orthogonal")


def is_batch_data(node: cst.BaseExpression) -> bool:
    """A loader's item, an argument of `forward` or a model's output that is used as a tensor is."""
    if types_of(node) != UNTYPED:
        return False
    if isinstance(node, cst.Subscript):
        node = node.value
        return isinstance(node, cst.Name) and any(map(_is_from_loader, bindings_of(node)))
    bindings = bindings_of(node) if isinstance(node, cst.Name) else ()
    return bool(bindings) and all(map(_holds_data, bindings))


def is_module_by_use(node: cst.BaseExpression) -> bool:
    """By its type, or because it is called, put in a mode or has a `weight`, unlike any tensor."""
    if types_of(node) != UNTYPED or not dotted(node):
        return kind_of(node) is Kind.MODULE
    return any(_is_same_variable(use, node) for use in _module_uses(node))


def needs_no_gradient(values: Values) -> bool:
    return bool(values) and all(map(_needs_no_gradient, values))


def is_random(tensor: cst.CSTNode) -> bool:
    """Whether the expression, or what a variable in it comes from, draws random numbers."""
    names = (each for each in walk(tensor) if isinstance(each, cst.Name))
    made = (value for name in names for value in infer(name) if isinstance(value, Result))
    nodes = (*walk(tensor), *(node for value in made for node in walk(value.node)))
    calls = (node for node in nodes if isinstance(node, cst.Call))
    return any(_RANDOM.search(called(c).rpartition(".")[2] or last_word(c.func)) for c in calls)


def is_there_already(move: cst.Call, made: cst.CSTNode) -> bool:
    """`.to(device)` of a tensor that the expression `made` has put on `device`."""
    inside = [node for node in walk(made) if isinstance(node, cst.BaseExpression)]
    if method_name(move) == "cuda":
        texts = (node for node in inside if isinstance(node, cst.SimpleString))
        return "cuda" in (*map(method_name, inside), *(text.raw_value for text in texts))
    spelled = {structure(node) for node in inside}
    return all(structure(given.value) in spelled for given in move.args) and bool(move.args)


def is_on_callers_device(tensor: cst.BaseExpression) -> bool:
    """Whether it is an argument, or computed from one by torch, which keeps the device."""
    return all(map(_is_on_callers_device, infer(tensor, ALONE)))


@query(start=True)
def _is_on_callers_device(value: Value) -> bool:
    if isinstance(value, Part):
        return not value.attribute and _is_on_callers_device(value.whole)
    if not isinstance(value, Result):
        return isinstance(value, Argument)
    if operands := operator_operands(value.node):
        return all(map(_is_on_callers_device, infer(operands[0], value.context)))
    package, _, name = value.operation.rpartition(".")
    is_made = torch_api.is_factory(value.operation) or name in _FROM_HOST or name[:1].isupper()
    is_kept = package in ("torch", "torch.linalg") or value.operation in _METHODS
    sources = infer(value.subject) if is_kept and not is_made else ()
    return bool(sources) and all(map(_is_on_callers_device, sources))


def moves_with_model(node: cst.BaseExpression) -> bool:
    """A buffer does, and an argument of `forward` is normally put there by the caller."""
    if self_attribute(node):
        return infer(node).all_made_by([torch_api.BUFFER])
    wholes = before(infer(node, ALONE), _ITEMS)
    return all(isinstance(v, Argument) and v.binding.step.scope.name == "forward" for v in wholes)


def is_move_to_default(move: cst.Call) -> bool:
    """To where a new tensor is anyway."""
    targets = [string(given.value) or qualified_name(given.value) for given in move.args]
    return bool(targets) and all(target in _AT_HOME for target in targets)


@query(start=True)
def _needs_no_gradient(value: Value) -> bool:
    if isinstance(value, Part):
        return value.attribute == "data" or (
            not value.attribute and _needs_no_gradient(value.whole)
        )
    if not isinstance(value, Result):
        return isinstance(value, Constant)
    name, given = value.operation, value.invocation
    if given and (asked := given.operand(None, "requires_grad")) is not None:
        return constant(asked) is False
    if name in (".detach", "torch.detach", torch_api.BUFFER) or torch_api.is_factory(name):
        return True
    is_computed = name not in _METHODS or name[1:] not in torch_api.MOVES | {"contiguous"}
    if is_computed and _is_under_no_grad(value.node):
        return name != ".requires_grad_"
    if name in _METHODS:
        return needs_no_gradient(infer(value.subject))
    operands = [infer(each, value.context) for each in operator_operands(value.node)]
    return bool(operands) and all(map(needs_no_gradient, operands))


def _is_under_no_grad(node: cst.CSTNode) -> bool:
    contexts: list[cst.CSTNode] = []
    for outer in ancestors(node):
        contexts += (item.item for item in outer.items) if isinstance(outer, cst.With) else ()
    contexts += (each.decorator for each in getattr(scope_of(node).node, "decorators", ()))
    return any((called(each) or qualified_name(each)) in _NO_GRAD for each in contexts)


@query(start=True)
def _holds_data(binding: Binding) -> bool:
    if any(_is_no_use_of_a_tensor(name) for name in uses_of(binding)):
        return False
    scope, value = binding.step.scope, binding.value
    if binding.kind == "parameter":
        return scope.name == "forward" and is_module(owner_of(scope))
    if _is_from_loader(binding):
        # A whole batch may be a graph or a BatchEncoding, which do move in place.
        return len(binding.path) > (called(value) == "enumerate")
    if binding.kind != "assignment" or not value:
        return False
    whole = value.value if isinstance(value, cst.Subscript) else value
    if isinstance(whole, cst.Name) and (binding.path or whole is not value):
        return any(_is_from_loader(each) or _is_step_input(each) for each in bindings_of(whole))
    if isinstance(source := _first_input(value), cst.Name) and source is not value:
        return bool(bindings_of(source)) and all(map(_holds_data, bindings_of(source)))
    made = before(infer(value), _METHODS)
    return bool(made) and all(_is_output(each) for each in made)


def _first_input(node: cst.BaseExpression) -> cst.BaseExpression:
    """The `x` of `(x / 255).to(device)`."""
    if isinstance(node, cst.BinaryOperation):
        return _first_input(node.left)
    is_link = isinstance(node, cst.Call) and method_name(node) in torch_api.TENSOR_METHODS
    return _first_input(node.func.value) if is_link else node  # type: ignore[attr-defined]


def _is_step_input(binding: Binding) -> bool:
    return binding.kind == "parameter" and binding.step.scope.name in PER_BATCH_METHODS


@query(start=False)
def _is_from_loader(binding: Binding) -> bool:
    if binding.kind != "element" or not binding.value:
        return False
    nodes = [each for each in walk(binding.value) if isinstance(each, cst.Name | cst.Attribute)]
    return any(_LOADER.search(last_word(each)) for each in nodes) or any(
        isinstance(value, Instance) and value.operation.endswith("DataLoader")
        for each in nodes
        for value in infer(each)
    )


def _is_output(value: Value) -> bool:
    """Of a Module that mlint cannot look into."""
    if not isinstance(value, Result) or not isinstance(value.node, cst.Call):
        return False
    function = value.node.func
    is_own = self_attribute(function) and scope_of(function).name == "forward"
    if value.layer or (is_own and value.operation == ""):
        return True
    is_known = types_of(function) != UNTYPED or not dotted(function)
    uses = () if is_known else _module_uses(function)
    return kind_of(function) is Kind.MODULE or any(_read_of(use) in _OF_MODULES for use in uses)


def _is_no_use_of_a_tensor(name: cst.Name) -> bool:
    outer = parent(name)
    if isinstance(outer, cst.Subscript):
        return isinstance(getattr(outer.slice[0].slice, "value", None), cst.SimpleString)
    if isinstance(outer, cst.Attribute):
        return outer.attr.value.removesuffix("_") not in _OF_TENSORS
    return isinstance(outer, cst.Call) or getattr(outer, "star", "") == "**"


def _module_uses(node: cst.BaseExpression) -> list[cst.CSTNode]:
    scope, name = scope_of(node), self_attribute(node)
    if name and (cls := owner_of(scope)):
        return list(filter(_is_used_as_module, attribute_reads(cls, name)))
    return _module_uses_in(scope).get(dotted(node), [])


@query()
def _module_uses_in(scope: Scope) -> dict[str | None, list[cst.CSTNode]]:
    found: dict[str | None, list[cst.CSTNode]] = {}
    for node in filter(_is_used_as_module, (*scope.all(cst.Name), *scope.all(cst.Attribute))):
        found.setdefault(dotted(node), []).append(node)
    return found


def _is_used_as_module(use: cst.CSTNode) -> bool:
    return _read_of(use) in (*_OF_MODULES, "weight") or isinstance(parent(use), cst.Call)


def _read_of(use: cst.CSTNode) -> str:
    outer = parent(use)
    return outer.attr.value if isinstance(outer, cst.Attribute) else ""


def _is_same_variable(use: cst.CSTNode, node: cst.BaseExpression) -> bool:
    if isinstance(use, cst.Name) and isinstance(node, cst.Name):
        return bindings_of(use) == bindings_of(node)
    return True
