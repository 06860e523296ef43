"""The places that keep a tensor beyond the statement that makes it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from mlint.domains.memory.aliases import aliases, held_aliases
from mlint.domains.memory.operations import TENSOR, view_of
from mlint.domains.memory.owners import Alias
from mlint.domains.memory.sites import KEEPS_WEIGHT, SETS_DATA
from mlint.facts.passing import ADDS_MANY, ADDS_ONE
from mlint.facts.sharing import KEEPERS
from mlint.semantic.definitions import owner_of
from mlint.semantic.flow import Binding, ancestors, can_follow, loops_around, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.values.calls import argument, handed_to, method_name, receiver
from mlint.values.classes import attribute_stores
from mlint.values.constants import constant, string
from mlint.values.inference import infer
from mlint.values.model import ALONE, Container, Instance, Value
from mlint.values.names import called, is_self, origins, self_attribute
from mlint.values.results import operations

_ADDING = ADDS_ONE | ADDS_MANY


class Storage(Enum):
    PARAMETER = auto()  # or buffer
    ATTRIBUTE = auto()  # or a container on self
    LIST = auto()  # a local one


@dataclass(frozen=True)
class Sink:
    node: cst.CSTNode
    value: cst.BaseExpression
    place: Storage

    @property
    def attribute(self) -> str:
        if isinstance(self.node, cst.Call) and method_name(self.node) == "register_buffer":
            return string(argument(self.node, 0, "name")) or ""
        return self_attribute(self.node)

    @property
    def is_unsaved_buffer(self) -> bool:
        """Neither training nor loading weights writes to it."""
        if not isinstance(self.node, cst.Call) or method_name(self.node) != "register_buffer":
            return False
        return constant(argument(self.node, 2, "persistent")) is False


def shared_sinks(scope: Scope) -> Iterator[tuple[Sink, Alias]]:
    """Each place that keeps a tensor on an array's memory, once for each such array."""
    for sink in (*_own_sinks(scope), *_helper_sinks(scope)):
        if (found := _conversions_in(sink.value)) and not _is_replaced(sink):
            yield from ((sink, alias) for alias in found)


def _conversions_in(node: cst.BaseExpression) -> list[Alias]:
    return [a for a in (*aliases(node, TENSOR), *held_aliases(node, TENSOR)) if a.bridge]


def _is_replaced(sink: Sink) -> bool:
    """Whether the tensor is copied at once, or its attribute is sure to get a copy later."""
    if isinstance(sink.node, cst.Call):
        outer = parent(sink.node)
        call = parent(outer) if isinstance(outer, cst.Attribute) else None
        is_method = isinstance(call, cst.Call) and called(sink.node) == "torch.nn.Parameter"
        return isinstance(outer, cst.BinaryOperation) or (
            is_method
            and isinstance(call, cst.Call)
            and not any(view_of(each, TENSOR) for each in operations(call, ALONE))
        )
    scope, name = scope_of(sink.node), self_attribute(sink.node)
    if not name:
        return False
    return any(
        self_attribute(later.target)
        and _block_of(later.target) is _block_of(sink.node)
        and _is_copy(later.value, name)
        and can_follow(later.target, sink.node, same_pass=True)
        for later in reversed(scope.stores_by_attribute[name])
    )


def _is_copy(value: cst.BaseExpression, attribute: str) -> bool:
    found = aliases(value, TENSOR)
    is_shared = any(each.bridge or self_attribute(each.origin) == attribute for each in found)
    return not is_shared and called(value) not in KEEPERS


def _block_of(node: cst.CSTNode) -> cst.CSTNode | None:
    return next((outer for outer in ancestors(node) if isinstance(outer, cst.BaseSuite)), None)


def _own_sinks(scope: Scope) -> Iterator[Sink]:
    for store in scope.stores:
        target = store.target
        if store.path:
            continue
        if (
            isinstance(target, cst.Attribute)
            and target.attr.value == "data"
            and not is_self(target.value)
        ):
            yield Sink(
                target, store.value, Storage.PARAMETER if _is_weight(target.value) else Storage.LIST
            )
        elif (isinstance(target, cst.Attribute) and _is_on_self(target)) or (
            isinstance(target, cst.Subscript) and _is_own_container(target)
        ):
            yield Sink(target, store.value, Storage.ATTRIBUTE)
    for call in scope.calls:
        if value := _kept_argument(call):
            yield Sink(call, value, Storage.PARAMETER)
        elif len(call.args) == 3 and called(call) == "setattr" and is_self(call.args[0].value):
            yield Sink(call, call.args[2].value, Storage.ATTRIBUTE)
        elif method_name(call) in _ADDING and call.args and (holder := receiver(call)):
            if _is_own_container(holder, is_item=False):
                yield Sink(call, call.args[-1].value, Storage.ATTRIBUTE)
            elif (
                isinstance(holder, cst.Name)
                and method_name(call) == "append"
                and loops_around(call)
            ):
                yield Sink(call, call.args[-1].value, Storage.LIST)


def _kept_argument(call: cst.Call) -> cst.BaseExpression | None:
    if (name := called(call)) in KEEPERS:
        return argument(call, *KEEPERS[name])
    method, holder = method_name(call), receiver(call)
    if method == "register_buffer":
        return argument(call, 1, "tensor")
    if method == "load_state_dict" and constant(argument(call, 2, "assign")) is True:
        return argument(call, 0, "state_dict")
    # `.data` is a temporary, so `.data.set_()` leaves the Parameter as it was.
    is_temporary = isinstance(holder, cst.Attribute) and holder.attr.value == "data"
    return argument(call, 0, "source") if method == "set_" and not is_temporary else None


def _is_weight(holder: cst.BaseExpression) -> bool:
    """Whether `holder.data` is a tensor's, and not just some object's attribute of that name."""
    made = [origin for origin in origins(holder) if isinstance(origin, cst.Call)]
    return not any(isinstance(each, Class) for call in made for each in origins(call.func))


def _is_on_self(node: cst.BaseExpression) -> bool:
    while isinstance(node, cst.Attribute | cst.Subscript):
        node = node.value
    return is_self(node)


def _is_own_container(node: cst.BaseExpression, is_item: bool = True) -> bool:
    """Assigning to an item of a tensor copies, so this needs evidence of a list or a dict."""
    if not _is_on_self(node) or is_self(node):
        return False
    outermost = node
    while isinstance(node, cst.Attribute | cst.Subscript) and not self_attribute(node):
        node = node.value
    cls = owner_of(scope_of(node))
    values = [s.value for s in attribute_stores(cls, self_attribute(node))] if cls else []
    made = [each for value in values for each in infer(value, ALONE)]
    if not is_item:
        is_listed = any(called(value) == "torch.nn.ParameterList" for value in values)
        return any(map(_is_plain_container, made)) or not made or is_listed
    assert isinstance(outermost, cst.Subscript)
    index = outermost.slice[0].slice
    has_text_key = isinstance(index, cst.Index) and string(index.value) is not None
    return (outermost.value is node and any(map(_is_plain_container, made))) or (
        has_text_key and not made
    )


def _is_plain_container(value: Value) -> bool:
    is_collection = isinstance(value, Instance) and value.operation.startswith("collections.")
    return is_collection or isinstance(value, Container)


def _helper_sinks(scope: Scope) -> Iterator[Sink]:
    """Calls that hand a shared tensor to a function which makes a Parameter of it."""
    for call, parameter, value in handed_to(scope, KEEPS_WEIGHT, SETS_DATA):
        if parameter in _kept_parameters(parameter.step.scope):
            yield Sink(call, value, Storage.PARAMETER)


@query(start=frozenset())
def _kept_parameters(helper: Scope) -> frozenset[Binding | None]:
    return frozenset(
        alias.parameter
        for sink in _own_sinks(helper)
        if sink.place is Storage.PARAMETER and not _is_replaced(sink)
        for alias in (*aliases(sink.value, TENSOR), *held_aliases(sink.value, TENSOR))
        if alias.is_whole and not alias.is_cast and not (alias.bridge and not alias.is_guess)
    )
