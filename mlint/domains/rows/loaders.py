"""torch's data loaders, and what their names say that they are for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from mlint.domains.rows.naming import words_in
from mlint.domains.rows.objects import library_word
from mlint.semantic.bindings import uses_of
from mlint.semantic.definitions import owner_of
from mlint.semantic.flow import parent
from mlint.semantic.scopes import Scope, body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.trees import last_word
from mlint.values.calls import argument
from mlint.values.classes import attribute_reads, attribute_stores
from mlint.values.constants import constant
from mlint.values.inference import infer
from mlint.values.model import Instance, Part, Value, Values
from mlint.values.names import called
from mlint.values.uses import uses
from mlint.values.variables import bound

Purpose = Literal["training", "held out", ""]

_HELD_OUT = ("val", "test", "dev", "holdout")


class Loader(NamedTuple):
    call: cst.Call
    dataset: cst.BaseExpression
    purpose: Purpose
    has_sampler: bool


def loaders_of(scope: Scope) -> Iterator[Loader]:
    for call in scope.calls:
        dataset = argument(call, 0, "dataset")
        if dataset and library_word(called(call)) == "DataLoader":
            samplers = filter(
                None, (argument(call, 3, "sampler"), argument(call, 4, "batch_sampler"))
            )
            has_sampler = any(constant(each) is not None for each in samplers)
            yield Loader(call, dataset, _purpose(_name_given(call)), has_sampler)


def training_loaders(scope: Scope) -> list[Loader]:
    """Its own, and those that the other methods of its class make."""
    cls = owner_of(scope)
    methods = (m for m in (cls.methods if cls else ()) if "DataLoader" in m.digest.called)
    scopes = dict.fromkeys([scope, *filter(None, map(body_of, methods))])
    return [each for body in scopes for each in loaders_of(body) if each.purpose == "training"]


def _name_given(call: cst.Call) -> str:
    holder = parent(call)
    if isinstance(holder, cst.Return):
        return scope_of(call).name
    if isinstance(holder, cst.DictElement):
        return str(constant(holder.key))
    if isinstance(holder, cst.Arg):
        return last_word(holder.keyword)
    target = holder.targets[0].target if isinstance(holder, cst.Assign) else None
    index = target.slice[0].slice if isinstance(target, cst.Subscript) else None
    if isinstance(index, cst.Index):
        return str(constant(index.value))
    return last_word(holder.target if isinstance(holder, cst.AnnAssign) else target)


def _purpose(name: str) -> Purpose:
    words = words_in(name)
    is_held_out = any(
        word.startswith(_HELD_OUT) and word not in ("value", "device") for word in words
    )
    if any("train" in word for word in words):
        return "" if is_held_out else "training"
    return "held out" if is_held_out else ""


def unloaded_datasets(scope: Scope, training: Values) -> Iterator[cst.CSTNode]:
    """The held-out sets that are made as `training` is, and that no loader can come by."""
    makers = set(map(_maker, training)) - {None}
    for binding in scope.bound.values():
        if binding.kind == "assignment" and _purpose(binding.name) == "held out":
            made, is_left = bound(binding, None), all(map(_only_looks, uses_of(binding)))
            if is_left and not makers.isdisjoint(map(_maker, made)):
                yield binding.target
    cls = owner_of(scope)
    names = sorted(
        {name for method in (cls.methods if cls else ()) for name in method.digest.stored}
    )
    for name in (name for name in names if _purpose(name) == "held out"):
        for store in attribute_stores(cls, name) if cls else ():
            made = infer(store.value)
            is_alike = not makers.isdisjoint(made if store.path else map(_maker, made))
            if cls and is_alike and all(map(_only_looks, attribute_reads(cls, name))):
                yield store.target


def _maker(dataset: Value) -> object:
    """The class or function that makes it, or the call of whose results it is one."""
    if isinstance(dataset, Part):
        return dataset.whole if isinstance(dataset.key, int) else None
    return (
        dataset.cls if isinstance(dataset, Instance) else getattr(dataset, "operation", "") or None
    )


def _only_looks(read: cst.BaseExpression) -> bool:
    return all(use.role in ("read", "indexed") for use in uses(read))
