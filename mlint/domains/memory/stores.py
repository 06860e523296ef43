"""How bad it is that a tensor on an array's memory is kept, and how to give it its own."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from mlint.base.findings import Fix
from mlint.domains.memory.aliases import Alias, Owner, aliases, bridged, is_single
from mlint.domains.memory.operations import ARRAY, TENSOR
from mlint.domains.memory.sinks import Place, Sink, shared_sinks
from mlint.domains.memory.writes import writes
from mlint.semantic.bindings import uses_of
from mlint.semantic.definitions import owner_of
from mlint.semantic.edits import call_method
from mlint.semantic.flow import (
    Binding,
    can_follow,
    is_inside,
    loops_around,
)
from mlint.semantic.memo import memo, query
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.syntax.trees import dotted
from mlint.values.calls import method_name
from mlint.values.classes import is_dataset
from mlint.values.names import called, origins, self_attribute

_EXIT_HANG_FIXED_IN = (1, 11)


class Risk(Enum):
    SHARED = auto()
    EXIT_HANG = auto()
    POSSIBLE = auto()


@dataclass(frozen=True)
class Stored:
    sink: Sink
    alias: Alias
    risk: Risk

    @property
    def culprit(self) -> cst.CSTNode:
        """The array: by its variable, if it has one."""
        holder, root = self.alias.holder, self.alias.root
        return (
            holder.target
            if holder and isinstance(root, cst.Call) and isinstance(holder.target, cst.Name)
            else root
        )


@query(start=())
def stored_aliases(scope: Scope) -> tuple[Stored, ...]:
    """The worst alias at each place in `scope` that keeps one."""
    kept = list(shared_sinks(scope))
    by_root: dict[object, list[Sink]] = {}
    for sink, alias in kept:
        if alias.is_whole and sink.place is not Place.LIST:
            by_root.setdefault((alias.root, alias.inner_root), []).append(sink)
    worst: dict[cst.CSTNode, Stored] = {}
    for sink, alias in kept:
        risk = _risk(sink, alias, by_root.get((alias.root, alias.inner_root), []))
        known = worst.get(sink.node)
        if risk and (not known or risk.value < known.risk.value):
            worst[sink.node] = Stored(sink, alias, risk)
    return tuple(worst.values())


def _risk(sink: Sink, alias: Alias, siblings: list[Sink]) -> Risk | None:
    if sink.place is Place.LIST:
        return Risk.SHARED if not alias.is_guess and _is_refilled_in_loop(sink, alias) else None
    is_vector = called(sink.node) == "torch.nn.utils.vector_to_parameters"
    if alias.is_guess and not (is_vector and alias.parameter):
        return Risk.POSSIBLE
    if sink.place is Place.ATTRIBUTE and is_dataset(owner_of(scope_of(sink.node))):
        return Risk.POSSIBLE
    if alias.owner is Owner.BORROWED or _is_reused(sink, alias, siblings):
        return Risk.SHARED
    can_hang = (memo().torch_version or ()) < _EXIT_HANG_FIXED_IN
    is_exposed = sink.place is Place.PARAMETER and not alias.is_cast
    return Risk.EXIT_HANG if is_exposed and can_hang else Risk.POSSIBLE


def _is_reused(sink: Sink, alias: Alias, siblings: list[Sink]) -> bool:
    """Whether a local array is stored twice, or written after it is stored."""
    if scope_of(alias.root) is not scope_of(sink.node):
        return False
    if not alias.is_cast and any(
        other.node is not sink.node
        and (can_follow(other.node, sink.node, True) or can_follow(sink.node, other.node, True))
        for other in siblings[:8]
    ):
        return True
    is_made_once = any(not is_inside(alias.root, loop) for loop in loops_around(sink.node))
    if is_made_once and alias.is_whole and alias.key is None and not alias.is_cast:
        return True
    is_after = any(can_follow(write, sink.node, same_pass=True) for write in _refills(alias))
    return is_after or _is_refilled_in_loop(sink, alias) or _escapes(alias.holder)


def _refills(alias: Alias) -> list[cst.CSTNode]:
    """The writes into the array itself, as opposed to those through a tensor."""
    return _array_writes(scope_of(alias.root)).get(_identity(alias), [])


def _identity(alias: Alias) -> object:
    return alias.holder or dotted(alias.root) or alias.root


@query()
def _array_writes(scope: Scope) -> dict[object, list[cst.CSTNode]]:
    targets = [(write.node, write.target) for write in writes(scope) if write.form is ARRAY]
    filling = [call for call in scope.calls if method_name(call) in ("readinto", "recv_into")]
    targets += [(call, call.args[0].value) for call in filling if call.args]
    found: dict[object, list[cst.CSTNode]] = {}
    for node, target in targets:
        for alias in aliases(target, ARRAY):
            if not alias.bridge and alias.key is None:
                found.setdefault(_identity(alias), []).append(node)
    return found


def _is_refilled_in_loop(sink: Sink, alias: Alias) -> bool:
    made = alias.holder.target if alias.holder else None
    return alias.is_whole and any(
        is_inside(write, loop) and not (made and is_inside(made, loop))
        for loop in loops_around(sink.node)
        for write in _refills(alias)
    )


def _escapes(holder: Binding | None) -> bool:
    """Whether the array itself is also put on self."""
    stores = holder.step.scope.stores if holder else ()
    uses = uses_of(holder) if holder else ()
    return any(store.value in uses and self_attribute(store.target) for store in stores)


def made_at(stored: Stored) -> tuple[tuple[cst.CSTNode, str], ...]:
    """The related places of a finding."""
    bridge = stored.alias.bridge
    made = ((bridge, "the tensor is made here, without a copy"),) if bridge else ()
    return (*made, (stored.culprit, "the array comes from here"))


def clone_fix(stored: Stored, safe: bool) -> Fix | None:
    value = stored.sink.value
    found = bridged(value, TENSOR)
    may_be_other = "None" in origins(value) or any(alias.key is not None for alias in found)
    tensors = {alias.entry for alias in found} if may_be_other else {value}
    if not all(each and scope_of(each) is scope_of(value) and is_single(each) for each in tensors):
        return None
    edits = sorted(edit for each in tensors if each for edit in call_method(each, "clone()"))
    return Fix("Store a clone", tuple(edits), safe and not may_be_other)
