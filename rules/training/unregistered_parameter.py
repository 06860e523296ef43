"""A Parameter is moved or computed with before it is stored, so a plain tensor is stored instead.

`nn.Parameter(w) * 0.1` and `nn.Parameter(w).to(device)` give an ordinary tensor. The Module does
not register it: it is missing from `parameters()` and `state_dict()`, and keeps its initial value
for ever. A move to where the tensor already is returns the Parameter itself, so this often works on
the CPU and fails on a GPU.

It is a warning if nothing is seen to read the attribute, or if the Parameter has
`requires_grad=False` and is not random, so that building the model again gives the same values. So
is a move of what is computed from the caller's tensor, which may be on that device already.

Quiet: in-place methods; `.float()`, `.cpu()` and other moves that normally change nothing; a
Parameter that is also stored as it is; a result that is wrapped in `nn.Parameter` again; an
attribute that is assigned a plain tensor later, which a Parameter would refuse.

Do the arithmetic, or the move, inside `nn.Parameter(...)`. What is not to be trained belongs in
`register_buffer`.

Reported in shenweichen/DeepCTR-Torch#87.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.layers.making import is_made_in, uses_since_made
from mlint.domains.layers.registration import is_in_constructor, is_used, may_register
from mlint.domains.layers.state import is_frozen, is_parameter
from mlint.domains.layers.tensors import (
    is_move_to_default,
    is_on_callers_device,
    is_random,
    is_there_already,
)
from mlint.facts import torch_api
from mlint.toolkit import (
    Instance,
    Keeps,
    Kind,
    Part,
    Report,
    Result,
    Scope,
    Store,
    Use,
    Value,
    Values,
    argument,
    attribute_stores,
    can_follow,
    constant,
    cst,
    infer,
    kind_of,
    operator_operands,
    owner_of,
    quote,
    rule,
    scope_of,
    self_attribute,
    trail,
)

_HARMLESS_METHODS = ("float", "cpu", "contiguous")
_ALTERING = (torch_api.TRANSFORMS | {"clone"}) - {"detach"}


@rule("ML504", "unregistered-parameter", on=Keeps([torch_api.PARAMETER], altered=True))
def check(scope: Scope) -> Iterator[Report]:
    for store in scope.stores:
        target = store.target
        if not isinstance(target, cst.Attribute) or store.path:
            continue
        found = _lost_parameters(infer(store.value))
        lost = [(p, op) for p, op in found if is_made_in(p, scope) and not _is_kept(p, target)]
        if not lost or kind_of(target.value) is not Kind.MODULE or _is_settled_elsewhere(store):
            continue
        parameter, operation = lost[0]
        is_move = getattr(operation, "operation", "") in (".to", ".type")
        harm, remedy = (
            ("`state_dict()`, and `to()` passes it by", "keep it with `register_buffer`")
            if is_frozen(parameter)
            else (
                "`parameters()` and `state_dict()` and is never trained",
                "apply the operation inside `nn.Parameter(...)`",
            )
        )
        doubt = "" if is_used(target) else ", which matters once something uses it"
        if not doubt and is_frozen(parameter) and not is_random(parameter.node or target):
            doubt = ", which matters if it changes or has to move"
        if not doubt and is_move and _may_be_there(parameter):
            doubt = ", which matters if the caller's tensor is on another device"
        yield Report(
            target,
            f"{quote(target)} is a plain tensor{' if the Parameter has to move' * is_move}, so it "
            f"is missing from {harm}{doubt}",
            remedy,
            related=trail(parameter, "this Parameter is not what gets stored"),
            level="warning" if doubt else "error",
        )


def _may_be_there(parameter: Instance) -> bool:
    data = argument(parameter.node, 0, "data") if isinstance(parameter.node, cst.Call) else None
    return bool(data and is_on_callers_device(data))


def _lost_parameters(values: Values) -> Iterator[tuple[Instance, Value]]:
    """The Parameters that they are computed from, each with the first operation that loses it."""
    pending: list[tuple[Value, list[Value]]] = [(value, []) for value in values]
    seen = set(values)
    for value, operations in pending:
        if isinstance(value, Instance) and is_parameter(value):
            losing = (each for each in reversed(operations) if not _keeps(each, value))
            yield from [(value, each) for each in losing][:1]
        fresh = [each for each in _inputs(value) if each not in seen]
        seen.update(fresh)
        pending += ((each, [*operations, value]) for each in fresh)


def _inputs(value: Value) -> list[Value]:
    if isinstance(value, Part):
        return (
            [value.whole] if value.attribute == "T" or isinstance(value.node, cst.Subscript) else []
        )
    if not isinstance(value, Result):
        return []
    if isinstance(value.node, cst.BinaryOperation) or value.operation == "Minus":
        return [v for each in operator_operands(value.node) for v in infer(each, value.context)]
    package, _, name = value.operation.rpartition(".")
    is_method = not package and (name in _ALTERING or name.endswith("_"))
    is_function = package == "torch.nn.init" or (
        package == "torch" and name in torch_api.OPERATIONS
    )
    return list(infer(value.subject)) if is_method or is_function else []


def _keeps(operation: Value, parameter: Instance) -> bool:
    """Whether the result is the very object that went in."""
    if not isinstance(operation, Result) or not isinstance(call := operation.node, cst.Call):
        return False
    package, _, name = operation.operation.rpartition(".")
    if name in ("to", "type", "cuda"):
        return is_move_to_default(call) or is_there_already(call, parameter.node or call.func)
    return package == "torch.nn.init" or name.endswith("_") or name in _HARMLESS_METHODS


def _is_kept(parameter: Instance, derived: cst.Attribute) -> bool:
    """Whether the Parameter itself also goes somewhere else."""

    def is_itself(use: Use) -> bool:
        return use.role == "lost" or bool(use.keys) or parameter in infer(use.value)

    others = (use for use in uses_since_made(parameter) if use.node is not derived)
    return any(is_itself(use) and (use.role == "stored" or may_register(use)) for use in others)


def _is_settled_elsewhere(store: Store) -> bool:
    """Whether the attribute gets another value later; or is a layer's own, where torch raises."""
    assert isinstance(store.target, cst.Attribute)
    scope, name = scope_of(store.target), self_attribute(store.target)
    cls = owner_of(scope)
    if not name or not cls:
        return store.target.attr.value in torch_api.LAYER_PARAMETERS

    def is_later(other: Store) -> bool:
        where = scope_of(other.target)
        return (
            can_follow(other.value, store.value) if where is scope else not is_in_constructor(where)
        )

    later = (each for each in attribute_stores(cls, name) if each != store and is_later(each))
    return any(constant(each.value) is not None and not _is_lost_anew(each) for each in later)


def _is_lost_anew(store: Store) -> bool:
    lost = _lost_parameters(infer(store.value))
    return any(
        parameter.node and scope_of(parameter.node) is scope_of(store.value)
        for parameter, _ in lost
    )
