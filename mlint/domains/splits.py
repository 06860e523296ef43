"""The views that `random_split` and `Subset` give of one dataset, and what is set through them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mlint.semantic.bindings import bindings_of, is_target, uses_of
from mlint.semantic.flow import can_follow, parent
from mlint.semantic.scopes import Scope, Store, scope_of
from mlint.syntax import cst
from mlint.syntax.trees import last_word, structure, walk
from mlint.values.attributes import stored_values
from mlint.values.constants import UNKNOWN, constant
from mlint.values.identity import is_same, may_be_same
from mlint.values.inference import infer
from mlint.values.model import At, Instance, Operand, Part, Result, Value, Values
from mlint.values.names import called, self_attribute
from mlint.values.uses import uses

_SUBSET = "torch.utils.data.Subset"
_RANDOM_SPLITS = ("torch.utils.data.random_split", "torch.utils.data.dataset.random_split")
_LOADER = "torch.utils.data.DataLoader"
SPLITTERS = (_SUBSET, *_RANDOM_SPLITS)


class DatasetView(NamedTuple):
    value: Instance | Part
    call: cst.Call
    datasets: Values

    def is_same_as(self, other: DatasetView) -> bool:
        keys = [getattr(each.value, "key", None) for each in (self, other)]
        return self.call is other.call and keys[0] == keys[1] and self._has_run_of(other)

    def _has_run_of(self, other: DatasetView) -> bool:
        made = [getattr(each.value, "whole", each.value) for each in (self, other)]
        return is_same(*made)

    def shares_with(self, other: DatasetView) -> bool:
        if self.call is other.call:
            return self._has_run_of(other) or may_be_same(self.datasets, other.datasets)
        return self.datasets == other.datasets and may_be_same(self.datasets, other.datasets)


class Setting(NamedTuple):
    """`view.dataset.name = given`"""

    target: cst.BaseExpression
    view: DatasetView
    given: At

    @property
    def words(self) -> list[str]:
        """The names and strings that its value is written with."""
        nodes = list(walk(self.given.node))
        strings = [each.raw_value for each in nodes if isinstance(each, cst.SimpleString)]
        return [*map(last_word, nodes), *strings]

    @property
    def initial(self) -> Operand | None:
        """What the dataset's constructor is given under the same name."""
        built = (getattr(each, "invocation", None) for each in self.view.datasets)
        given = (each.operand(None, last_word(self.target)) for each in built if each)
        return next((each for each in given if each is not None), None)

    @property
    def may_have_initial(self) -> bool:
        """A constructor's first argument says where the data is."""
        built = [getattr(each, "invocation", None) for each in self.view.datasets]
        return any(each and len(each.positional) > 1 for each in built)

    def has_value(self, other: Operand) -> bool:
        if isinstance(other, At) and structure(other.node) == structure(self.given.node):
            return True
        if (value := constant(other)) is not UNKNOWN:
            return bool(value == constant(self.given))
        return may_be_same(infer(other), infer(self.given))

    def comes_between(self, first: Setting, read: cst.CSTNode) -> bool:
        """Whether this replaces `first` before `read`, as a switch before each pass does."""
        if is_target(read):
            return can_follow(self.target, first.target, same_pass=True)
        if not can_follow(read, self.target, same_pass=True):
            return False
        is_replaced = can_follow(first.target, self.target, same_pass=True)
        return not (is_replaced and can_follow(read, first.target, same_pass=True))


def dataset_view(node: cst.BaseExpression) -> DatasetView | None:
    values = infer(node).present
    return _view(values[0]) if len(values) == 1 else None


def _view(value: Value) -> DatasetView | None:
    if isinstance(value, Instance) and value.operation == _SUBSET:
        built = value.invocation
        is_copy = not built or built.call is not value.node
    elif isinstance(value, Part) and isinstance(value.whole, Result) and not value.attribute:
        built, is_copy = value.whole.invocation, value.whole.operation not in _RANDOM_SPLITS
    else:
        return None
    if is_copy or not built:
        return None
    return DatasetView(value, built.call, infer(built.operand(0, "dataset")))


def settings(stores: list[Store]) -> list[Setting]:
    """Those of `stores` that reach a shared dataset through a view."""
    found = []
    for store in stores:
        holder = store.target.value
        if isinstance(holder, cst.Attribute) and holder.attr.value == "dataset":
            view = dataset_view(holder.value)
            if view and not store.path and not _is_given_dataset(view, scope_of(holder)):
                found.append(Setting(store.target, view, At(store.value)))
    return found


def _is_given_dataset(view: DatasetView, scope: Scope) -> bool:
    """As by `view.dataset = copy(full)`, there or where the view is made."""
    scopes = {scope, scope_of(view.call)}
    stores = (store for each in scopes for store in each.stores_by_attribute.get("dataset", ()))
    others = filter(None, (dataset_view(store.target.value) for store in stores))
    return any(map(view.is_same_as, others))


def views_mentioned(
    scope: Scope, setting: Setting
) -> Iterator[tuple[cst.BaseExpression, DatasetView]]:
    """Where another view of the dataset is used after `setting`, or is kept for later."""
    kept = [store.target for store in scope.stores if self_attribute(store.target)]
    named: list[cst.BaseExpression] = [*scope.all(cst.Name), *scope.all(cst.Attribute)]
    named += scope.all(cst.Subscript)
    read = [node for node in named if _takes_samples(node) and can_follow(node, setting.target)]
    for node in (*read, *kept):
        for value in _held(node, scope):
            view = _view(value)
            is_other = view and not view.is_same_as(setting.view) and view.shares_with(setting.view)
            if view and is_other and not _is_given_dataset(view, scope):
                yield node, view


def _held(node: cst.BaseExpression, scope: Scope) -> Iterator[Value]:
    """Its values, with each loader's dataset in place of the loader."""
    store = next((each for each in scope.stores if each.target is node), None)
    values = stored_values(store, None) if store else infer(node)
    for value in values:
        if isinstance(value, Instance) and value.operation == _LOADER and value.invocation:
            yield from infer(value.invocation.operand(0, "dataset"))
        else:
            yield value


def _takes_samples(node: cst.BaseExpression) -> bool:
    """Neither `len(view)` nor `view.indices` does."""
    if is_target(node) or isinstance(parent(node), cst.Attribute):
        return False
    return called(parent(parent(node) or node)) != "len"


def is_read_on(holder: cst.BaseExpression, name: str) -> bool:
    """Whether the project's own code reads that attribute of what `holder` holds."""
    bindings = bindings_of(holder) if isinstance(holder, cst.Name) else ()
    others = scope_of(holder).attributes.get(last_word(holder), [])
    readers = [*others, *(reader for binding in bindings for reader in uses_of(binding))]
    return any(
        use.role == "read" and last_word(use.node) == name and not is_target(use.node)
        for reader in readers
        for use in uses(reader)
    )
