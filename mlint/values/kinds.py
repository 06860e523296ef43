"""Whether a value is a tensor, a Module, an optimizer or the like. Names play no part in it."""

from __future__ import annotations

from enum import Enum

from mlint.facts import torch_api
from mlint.facts.bases import is_module_name
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.values.annotations import Type
from mlint.values.classes import outside_bases
from mlint.values.model import Context, Operand
from mlint.values.types import types_of


class Kind(Enum):
    TENSOR = torch_api.TENSOR
    PARAMETER = torch_api.PARAMETER  # also nn.Buffer
    MODULE = torch_api.MODULE
    OPTIMIZER = torch_api.OPTIMIZER
    SCHEDULER = torch_api.SCHEDULER
    SCALER = torch_api.SCALER


def kind_of(what: cst.BaseExpression | Operand | None, context: Context = None) -> Kind | None:
    """None when it cannot be told, or the possibilities disagree. Being None is not one of them."""
    kinds = {kind_of_type(each) for each in types_of(what, context)}
    if kinds == {Kind.TENSOR, Kind.PARAMETER}:
        return Kind.TENSOR
    return kinds.pop() if len(kinds) == 1 else None


def is_tensor(what: cst.BaseExpression | Operand | None, context: Context = None) -> bool:
    return kind_of(what, context) in (Kind.TENSOR, Kind.PARAMETER)


def kind_of_type(cls: Type) -> Kind | None:
    for name in outside_bases(cls) if isinstance(cls, Class) else [cls]:
        if known := torch_api.result_type(name):
            return Kind(known)
        if is_module_name(name) or torch_api.is_zoo_model(name):
            return Kind.MODULE
    return None
