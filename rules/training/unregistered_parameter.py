"""A Parameter is moved or computed with before it is stored, so a plain tensor is stored instead.

`nn.Parameter(w) * 0.1` and `nn.Parameter(w).to(device)` give an ordinary tensor. The Module does
not register it: it is missing from `parameters()` and `state_dict()`, and keeps its initial value
for ever. A move to where the tensor already is returns the Parameter itself, so this often works on
the CPU and fails on a GPU.

Quiet: in-place methods; `.float()`, `.cpu()` and other moves that normally change nothing; a
Parameter that is also stored as it is; a result that is wrapped in `nn.Parameter` again.

Do the arithmetic, or the move, inside `nn.Parameter(...)`.

Reported in shenweichen/DeepCTR-Torch#87.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.training.journeys import stops
from mlint.facts import torch_api
from mlint.toolkit import (
    Calls,
    Kind,
    Report,
    Scope,
    Sets,
    argument,
    attribute_stores,
    called,
    cst,
    kind_of,
    method_name,
    origins,
    owner_of,
    qualified_name,
    query,
    quote,
    receiver,
    rule,
    scope_of,
    self_attribute,
    string,
    walk,
)

_HARMLESS_METHODS = ("float", "cpu", "contiguous")
_HARMLESS_TARGETS = ("cpu", "torch.float", "torch.float32", "torch.FloatTensor")


@rule("ML504", "unregistered-parameter", on=Sets() & Calls("Parameter"))
def check(scope: Scope) -> Iterator[Report]:
    for store in scope.stores:
        target = store.target
        if not isinstance(target, cst.Attribute) or store.path:
            continue
        lost = [(p, op) for p, op in _parameters_in(store.value) if op and not _is_kept(p, target)]
        if not lost or kind_of(target.value) is not Kind.MODULE or _is_ever_a_parameter(target):
            continue
        parameter, operation = lost[0]
        is_move = method_name(operation) in ("to", "type")
        yield Report(
            target,
            f"{quote(target)} is a plain tensor{' if the Parameter has to move' * is_move}, so it "
            "is missing from `parameters()` and `state_dict()` and is never trained",
            "apply the operation inside `nn.Parameter(...)`",
            related=((parameter, "this Parameter is not what gets stored"),),
        )


_Found = tuple[tuple["cst.Call", "cst.BaseExpression | None"], ...]


@query(start=())
def _parameters_in(node: cst.BaseExpression) -> _Found:
    """The new Parameters that `node` comes from, each with the operation that loses it, if any."""
    found: list[tuple[cst.Call, cst.BaseExpression | None]] = []
    for origin in origins(node):
        if not isinstance(origin, cst.BaseExpression) or scope_of(origin) is not scope_of(node):
            continue
        if isinstance(origin, cst.Call) and called(origin) == torch_api.PARAMETER:
            found.append((origin, None))
            continue
        operands, keeps = _operands(origin)
        for parameter, operation in (pair for each in operands for pair in _parameters_in(each)):
            is_same = keeps or _is_there_already(origin, parameter)
            found.append((parameter, operation if is_same else origin))
    return tuple(dict(reversed(found)).items())[:8]


def _operands(node: cst.BaseExpression) -> tuple[list[cst.BaseExpression], bool]:
    """What a tensor is computed from, and whether the result is that very object."""
    if isinstance(node, cst.BinaryOperation):
        return [node.left, node.right], False
    if isinstance(node, cst.UnaryOperation) and isinstance(node.operator, cst.Minus):
        return [node.expression], False
    if isinstance(node, cst.Subscript) or (
        isinstance(node, cst.Attribute) and node.attr.value == "T"
    ):
        return [node.value], False
    if not isinstance(node, cst.Call):
        return [], False
    function, name, first = called(node), method_name(node), argument(node, 0)
    if first and function.startswith("torch.nn.init."):
        return [first], True
    if first and torch_api.result_type(function) == torch_api.TENSOR:
        return ([first] if function.rpartition(".")[2] in torch_api.OPERATIONS else []), False
    subject = receiver(node)
    if subject and (name.endswith("_") or name in _HARMLESS_METHODS):
        return [subject], True
    is_derived = name in torch_api.TRANSFORMS | {"clone"} and name != "detach"
    return [subject] if subject and is_derived else [], False


def _is_there_already(move: cst.BaseExpression, parameter: cst.Call) -> bool:
    """`.to(torch.float32)`, or `.to(device)` of a Parameter that was made on `device`."""
    if not isinstance(move, cst.Call) or method_name(move) not in ("to", "type", "cuda"):
        return False
    inside = [node for given in parameter.args for node in walk(given.value)]
    if method_name(move) == "cuda":
        return any(method_name(node) == "cuda" or _is_cuda(node) for node in inside)
    return all(
        (string(given.value) or qualified_name(given.value)) in _HARMLESS_TARGETS
        or any(given.value.deep_equals(node) for node in inside)
        for given in move.args
    )


def _is_cuda(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.SimpleString) and node.raw_value == "cuda"


def _is_kept(parameter: cst.Call, derived: cst.Attribute) -> bool:
    """Whether a variable also takes the Parameter itself somewhere else."""
    return any(
        stop.node is not derived
        and (stop.role == "stored" or (stop.role == "passed" and not _is_torch_function(stop.node)))
        for stop in stops(parameter)
    )


def _is_torch_function(call: cst.CSTNode) -> bool:
    name = called(call)
    return name.startswith("torch.") and name.rpartition(".")[2].islower()


def _is_ever_a_parameter(target: cst.Attribute) -> bool:
    """It is wrapped later; or the attribute is a layer's own, and torch raises an error."""
    name, cls = self_attribute(target), owner_of(scope_of(target))
    if not name or not cls:
        return target.attr.value in torch_api.LAYER_PARAMETERS
    values = (store.value for store in attribute_stores(cls, name))
    rewrapped = (argument(v, 0, "data") for v in values if isinstance(v, cst.Call))
    return any(self_attribute(node) == name for each in rewrapped if each for node in walk(each))
