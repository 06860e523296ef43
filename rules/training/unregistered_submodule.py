"""Layers are kept in a plain list, tuple or dict, where their Module cannot see them.

A Module registers only the layers and Parameters that are assigned to it directly. Those in a plain
container are missing from `parameters()` and `state_dict()`, and `to()` and `eval()` pass them by.
The model runs, but they are never trained or saved.

Quiet: a container that is later wrapped, registered by hand or handed to a child; layers that are
also assigned to an attribute, or that were built elsewhere; layers with no state; a list of one
whole model, which is the usual way to hide a teacher on purpose.

Use `nn.ModuleList`, `nn.ModuleDict`, `nn.ParameterList` or `nn.ParameterDict`.

Reported in pytorch/pytorch#52972.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.training.containers import (
    added_to_attribute,
    contents,
    is_mapping,
    is_plain_container,
    members_of,
)
from mlint.domains.training.journeys import PLAIN_CONTAINERS, Stop, stops
from mlint.domains.training.layers import is_parameter, new_stateful
from mlint.facts.bases import is_module_name
from mlint.facts.layers import PER_BATCH_METHODS
from mlint.toolkit import (
    Class,
    Derives,
    Fix,
    Keeps,
    Kind,
    Report,
    Scope,
    Store,
    attribute_reads,
    called,
    cst,
    is_module,
    kind_of,
    method,
    owner_of,
    project_classes,
    quote,
    rule,
    scope_of,
    self_attribute,
    spelled,
    wrap,
)

_OWN_BOOKKEEPING = ("__setattr__", "parameters", "named_parameters", "state_dict")


@rule(
    "ML503",
    "unregistered-submodule",
    on=Derives(is_module_name) & Keeps(PLAIN_CONTAINERS),
    fixes="unsafe",
)
def check(scope: Scope) -> Iterator[Report]:
    cls = owner_of(scope)
    if not cls or not is_module(cls) or any(method(cls, name) for name in _OWN_BOOKKEEPING):
        return
    reported = set()
    for store in scope.stores:
        name = self_attribute(store.target)
        if not name or name in reported or store.path or not is_plain_container(store.value):
            continue
        added = [each for each in added_to_attribute(cls, name) if _goes_into(each, scope, name)]
        values = [value for each in (store.value, *added) for value in contents(each)]
        lost = [
            (value, built)
            for value in values
            for built in new_stateful(value)
            if not _may_be_registered([value, built], name)
        ]
        if not lost or _is_hidden_model(store, {built for _, built in lost}):
            continue
        if _may_be_registered([store.value, *_reads(cls, name)], name):
            continue
        reported.add(name)
        built = lost[0][1]
        wrapper = "Parameter" if is_parameter(built) else "Module"
        wrapper += "Dict" if is_mapping(store.value) else "List"
        yield Report(
            store.target,
            f"{quote(store.target)} is a plain container, so the {quote(built.func)} in it is "
            "missing from `parameters()` and `state_dict()`",
            f"use `nn.{wrapper}`",
            related=((built, "it is built here"),),
            fix=_wrapped(store, wrapper, added),
        )


def _goes_into(added: cst.BaseExpression, scope: Scope, name: str) -> bool:
    """A method that makes the container anew fills its own, and not the one that `scope` makes."""
    filler = scope_of(added)
    return filler is scope or all(self_attribute(store.target) != name for store in filler.stores)


def _reads(cls: Class, name: str) -> list[cst.Attribute]:
    """Also in the subclasses of this file, which may wrap what their base has built."""
    family = (other for other in cls.outline.classes if cls in project_classes(other))
    return [read for each in {cls, *family} for read in attribute_reads(each, name)]


def _may_be_registered(starts: list[cst.BaseExpression], home: str) -> bool:
    return any(_may_register(stop, home) for start in starts for stop in stops(start))


def _may_register(stop: Stop, home: str) -> bool:
    if stop.role == "stored":
        return self_attribute(stop.node) != home
    return stop.role == "passed" and scope_of(stop.node).name not in PER_BATCH_METHODS


def _is_hidden_model(store: Store, built: set[cst.Call]) -> bool:
    is_single = isinstance(store.value, cst.List | cst.Tuple) and len(store.value.elements) == 1
    return is_single and len(built) == 1 and not called(*built).startswith("torch.nn.")


def _wrapped(store: Store, wrapper: str, added: list[cst.BaseExpression]) -> Fix | None:
    """Only where the wrapper accepts all of it: one level, one kind of value, and str keys."""
    kind = Kind.MODULE if wrapper.startswith("Module") else Kind.PARAMETER
    members = members_of(store.value, added)
    spelling = spelled(f"torch.nn.{wrapper}", store.value)
    if members is None or not spelling or any(kind_of(each) is not kind for each in members):
        return None
    name, imports = spelling
    is_bare = isinstance(store.value, cst.Tuple) and not store.value.lpar
    edits = wrap(store.value, f"{name}([", "])") if is_bare else wrap(store.value, f"{name}(", ")")
    return Fix(f"Wrap it in `{name}`", (*imports, *edits), safe=False)
