"""How bad it is that a tensor on an array's memory is kept."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from mlint.domains.memory.aliases import aliases
from mlint.domains.memory.evidence import Witness, can_hang_at_exit, other_user
from mlint.domains.memory.mentions import is_borrowed, loops_since
from mlint.domains.memory.operations import ARRAY
from mlint.domains.memory.owners import Alias, Owner
from mlint.domains.memory.sinks import Sink, Storage, shared_sinks
from mlint.domains.memory.writes import refills, writes
from mlint.semantic.definitions import owner_of
from mlint.semantic.edits import statement_of
from mlint.semantic.flow import can_follow, is_inside
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.values.classes import attribute_reads, attribute_stores, is_dataset
from mlint.values.identity import Trail, trail
from mlint.values.names import called, self_attribute

_MAX_SIBLINGS = 8


class Risk(Enum):
    SHARED = auto()
    EXIT_HANG = auto()
    POSSIBLE = auto()


@dataclass(frozen=True)
class Stored:
    sink: Sink
    alias: Alias
    risk: Risk
    reuse: Witness | None  # of the array, in the same function

    @property
    def trail(self) -> Trail:
        assert self.alias.bridge
        made = trail(self.alias.bridge, "the tensor is made here, without a copy")
        return (*made, (self.alias.culprit, "the array comes from here"))


@query(start=())
def stored_aliases(scope: Scope) -> tuple[Stored, ...]:
    """The worst alias at each place in `scope` that keeps one."""
    kept = list(shared_sinks(scope))
    by_memory: dict[object, list[Sink]] = {}
    for sink, alias in kept:
        if alias.is_whole and sink.place is not Storage.LIST:
            by_memory.setdefault(alias.memory, []).append(sink)
    worst: dict[cst.CSTNode, Stored] = {}
    for sink, alias in kept:
        reuse = None if alias.is_guess else _reuse(sink, alias, by_memory.get(alias.memory, []))
        risk, known = _risk(sink, alias, bool(reuse)), worst.get(sink.node)
        if risk and (not known or risk.value < known.risk.value):
            worst[sink.node] = Stored(sink, alias, risk, reuse)
    return tuple(worst.values())


def harm_of(stored: Stored) -> Witness | None:
    """Training writes to a Parameter. For anything else, a write has to be seen."""
    sink, alias = stored.sink, stored.alias
    if sink.place is not Storage.ATTRIBUTE and not sink.is_unsaved_buffer:
        return stored.reuse or other_user(alias, sink.node)
    if alias.is_mapped or _is_written_through_self(sink):
        return stored.reuse or other_user(alias, sink.node)
    return other_user(alias, sink.node, must_write=True)


def _is_written_through_self(sink: Sink) -> bool:
    name, cls = sink.attribute, owner_of(scope_of(sink.node))
    scopes = {scope_of(read) for read in attribute_reads(cls, name)} if cls and name else ()
    return any(name in _written_attributes(scope) for scope in scopes)


@query(start=frozenset())
def _written_attributes(scope: Scope) -> frozenset[str]:
    found = (alias for write in writes(scope) for alias in aliases(write.target, write.form))
    return frozenset(self_attribute(alias.origin) for alias in found)


def _risk(sink: Sink, alias: Alias, is_reused: bool) -> Risk | None:
    scope = scope_of(sink.node)
    if sink.place is Storage.LIST:
        return Risk.SHARED if is_reused else None
    is_vector = called(sink.node) == "torch.nn.utils.vector_to_parameters"
    if alias.is_guess and not (is_vector and alias.parameter):
        return Risk.POSSIBLE
    if sink.place is Storage.ATTRIBUTE and is_dataset(owner_of(scope)):
        return Risk.POSSIBLE
    is_also_kept = any(node is not sink.value for node in _on_self(scope).get(alias.memory, ()))
    is_shared = is_reused or is_borrowed(alias, scope) or is_also_kept
    if is_shared and not _replaces_its_array(sink, alias):
        return Risk.SHARED
    is_exposed = sink.place is Storage.PARAMETER and not alias.is_cast
    return Risk.EXIT_HANG if is_exposed and can_hang_at_exit() else Risk.POSSIBLE


def _replaces_its_array(sink: Sink, alias: Alias) -> bool:
    """As in `self.x = torch.from_numpy(self.x)`, where the object made that array."""
    name, cls = self_attribute(alias.origin), owner_of(scope_of(sink.node))
    statement = statement_of(sink.node)
    targets = statement.targets if isinstance(statement, cst.Assign) else ()
    if not cls or not name or all(self_attribute(each.target) != name for each in targets):
        return False
    earlier = (a for store in attribute_stores(cls, name) for a in aliases(store.value, ARRAY))
    return all(a.owner is not Owner.BORROWED or a.memory == alias.memory for a in earlier)


def _reuse(sink: Sink, alias: Alias, siblings: list[Sink]) -> Witness | None:
    """Where the function stores the array a second time, or writes it after the store."""
    written = refills(scope_of(sink.node)).get(alias.memory, [])
    loops = loops_since(alias, sink.node) if alias.is_whole else []
    if refill := next((w for loop in loops for w in written if is_inside(w, loop)), None):
        return Witness(refill, "the array is refilled here")
    if sink.place is Storage.LIST:
        return None
    if later := next((w for w in written[::-1][:_MAX_SIBLINGS] if _follows(w, sink.node)), None):
        return Witness(later, "the array is written here")
    if alias.is_cast:
        return None
    for other in siblings[:_MAX_SIBLINGS]:
        if _follows(other.node, sink.node) or _follows(sink.node, other.node):
            return Witness(other.node, "the same array is stored here")
    return Witness(sink.node, "each pass of the loop stores the same array") if loops else None


def _follows(later: cst.CSTNode, earlier: cst.CSTNode) -> bool:
    return later is not earlier and can_follow(later, earlier, same_pass=True)


@query(start={})
def _on_self(scope: Scope) -> dict[object, list[cst.Name]]:
    """The arrays that it keeps as they are, with the variables that they are stored from."""
    found: dict[object, list[cst.Name]] = {}
    for store in scope.stores:
        if self_attribute(store.target) and not store.path and isinstance(store.value, cst.Name):
            for alias in aliases(store.value, ARRAY):
                if not alias.bridge:
                    found.setdefault(alias.memory, []).append(store.value)
    return found
