"""Whether anything in a loop can reset the gradients that an optimizer steps on."""

from __future__ import annotations

from mlint.domains.training.updates import may_do
from mlint.facts import torch_api
from mlint.facts.names import table
from mlint.semantic.flow import parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.syntax.trees import walk
from mlint.values.calls import argument, method_name, receiver, referenced_function
from mlint.values.classes import project_classes
from mlint.values.kinds import Kind, kind_of
from mlint.values.names import called, origins
from mlint.values.types import types_of

_CLEARS = r"zero_grad|(clear|reset)_grad|\.grad\b|['\"]grad['\"]"
_LOOKS_AT_GRADIENT = table("abs item max mean min norm numpy pow std sum tolist")


@query()
def calls_in(loop: cst.CSTNode) -> tuple[cst.Call, ...]:
    inside = set(walk(loop))
    return tuple(call for call in scope_of(loop).calls if call in inside)


@query()
def may_clear_gradients(loop: cst.CSTNode, optimizers: tuple[cst.Call, ...]) -> bool:
    """`optimizers` are the calls, one of which built the optimizer."""
    if any(isinstance(node, cst.Attribute) and _may_write_gradient(node) for node in walk(loop)):
        return True
    return any(_may_clear(call, optimizers) for call in calls_in(loop))


def _may_write_gradient(node: cst.Attribute) -> bool:
    if node.attr.value == "zero_grad":
        return not isinstance(parent(node), cst.Call | cst.Expr)
    if node.attr.value != "grad":
        return False
    outer = parent(node)
    if isinstance(outer, cst.Attribute) and outer.attr.value == "data":
        node, outer = outer, parent(outer)
    if isinstance(outer, cst.Attribute):
        return outer.attr.value not in _LOOKS_AT_GRADIENT
    is_printed = isinstance(outer, cst.Arg) and called(parent(outer)) == "print"
    return not is_printed and not isinstance(outer, cst.Comparison | cst.FormattedStringExpression)


def _may_clear(call: cst.Call, optimizers: tuple[cst.Call, ...]) -> bool:
    if method_name(call) == "zero_grad":
        return not _is_another_models(receiver(call), optimizers)
    if may_do(call, _CLEARS):
        return True
    classes = (cls for cls in types_of(call.func) if isinstance(cls, Class))
    if any("zero_grad" in each.text for cls in classes for each in project_classes(cls)):
        return True
    if referenced_function(call.func) or called(call).startswith(("torch.", "print", "copy.")):
        return False
    # Code that cannot be read is given a model, or its parameters.
    return any(
        kind_of(given.value) is Kind.MODULE or method_name(given.value) == "parameters"
        for given in call.args
    )


def _is_another_models(zeroed: cst.BaseExpression | None, optimizers: tuple[cst.Call, ...]) -> bool:
    """Whether it is a second optimizer, over a model that was built apart from the first one's."""
    theirs = [_model_of(origin) for origin in origins(zeroed)] if zeroed else []
    ours = [_model_of(optimizer) for optimizer in optimizers]
    return bool(theirs) and all(theirs) and all(ours) and set(theirs).isdisjoint(ours)


def _model_of(optimizer: object) -> cst.Call | None:
    """The `Net()` behind `SGD(net.parameters())`, unless other modules went into it."""
    if not isinstance(optimizer, cst.Call) or kind_of(optimizer) is not Kind.OPTIMIZER:
        return None
    weights = argument(optimizer, 0, "params")
    if not isinstance(weights, cst.Call) or method_name(weights) != "parameters":
        return None
    model, *others = origins(receiver(weights) or weights) or [None]
    while isinstance(model, cst.Call) and method_name(model) in torch_api.MOVES:
        model = receiver(model)
    if others or not isinstance(model, cst.Call) or kind_of(model) is not Kind.MODULE:
        return None
    names = (node for given in model.args for node in walk(given) if isinstance(node, cst.Name))
    return None if any(kind_of(name) for name in names) else model
