"""What is plainly a tensor or a number. Working out more about it would read whole models."""

from __future__ import annotations

from mlint.facts import torch_api
from mlint.facts.names import table
from mlint.semantic.bindings import bindings_of
from mlint.semantic.memo import query, remembered
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.syntax.trees import dotted
from mlint.values.calls import method_name
from mlint.values.frames import is_tensor_operation
from mlint.values.inference import infer
from mlint.values.names import called
from mlint.values.results import is_module_instance

_ASSIGNING = ("assignment", "augmented")
_READINGS = table("dim item numel numpy size tolist")


def is_on_data(call: cst.Call) -> bool:
    """Whether it is a method of a tensor or a number, and so runs none of the project's code."""
    function = call.func
    if not isinstance(function, cst.Attribute):
        return False
    return function.attr.value in _READINGS or is_data(function.value)


@query(start=False)
def is_data(node: cst.BaseExpression) -> bool:
    """It comes from arithmetic, from an operation on tensors, or out of a Module.

    One such value speaks for a variable, and so does a look at its shape.
    """
    if isinstance(node, cst.Name):
        values = (each.value for each in bindings_of(node) if each.kind in _ASSIGNING)
        is_measured = node.value in _measured(scope_of(node))
        return is_measured or any(map(is_computed, filter(None, values)))
    if isinstance(node, cst.Attribute | cst.Subscript):
        return is_data(node.value)
    if isinstance(node, cst.Call):
        return _gives_data(node)
    if isinstance(node, cst.BinaryOperation):
        return not isinstance(node.operator, cst.Add) or is_data(node.left) or is_data(node.right)
    return isinstance(node, cst.BaseNumber | cst.Comparison | cst.UnaryOperation)


def is_computed(node: cst.BaseExpression) -> bool:
    """Data other than a literal, which may be a placeholder."""
    return not isinstance(node, cst.BaseNumber | cst.UnaryOperation) and is_data(node)


@remembered
def _measured(scope: Scope) -> set[str | None]:
    return {dotted(each.value) for each in scope.attributes.get("shape", ())}


def _gives_data(call: cst.Call) -> bool:
    if torch_api.result_type(called(call)) == torch_api.TENSOR or is_tensor_operation(call):
        return True
    if is_on_data(call):
        return True
    callees = () if method_name(call) in torch_api.MOVES else infer(call.func)
    return any(map(is_module_instance, callees))
