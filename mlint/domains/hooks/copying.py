"""What copying or pickling does to a proxy, and whether that is seen to happen."""

from __future__ import annotations

from mlint.domains.hooks.attributes import is_name
from mlint.facts.bases import is_dataset_name
from mlint.facts.proxies import (
    BARE_BASES,
    BASE_FIELDS,
    COPYING_FUNCTIONS,
    SENDERS,
    TRAVELLING_ENDINGS,
)
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of
from mlint.semantic.symbols import class_attribute
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.syntax.sites import Calls
from mlint.syntax.trees import walk
from mlint.values.calls import method_name, receiver
from mlint.values.classes import is_dataset, method, outside_bases, project_classes
from mlint.values.containers import entries, is_mapping
from mlint.values.inference import infer
from mlint.values.instances import instance_uses
from mlint.values.model import EACH, Container
from mlint.values.names import called, is_self

_COPIES = Calls(COPYING_FUNCTIONS, SENDERS)
_STATE_METHODS = ("__getstate__", "__setstate__")


def is_restored(cls: Class, name: str) -> bool:
    """Whether copying and unpickling set `name` before they can miss it; True if unknown."""
    if not BARE_BASES.union(BASE_FIELDS).issuperset(outside_bases(cls)):
        return True
    if method(cls, "__reduce__") or method(cls, "__reduce_ex__"):
        return True
    getter, setter = method(cls, "__getstate__"), method(cls, "__setstate__")
    saving = body_of(getter) if getter else None
    if saving and saving.all(cst.Raise) and not saving.returned:
        return True  # It refuses to be copied.
    if not setter:
        return bool(class_attribute(cls, "__setstate__"))
    restoring = body_of(setter)
    if not restoring or name in setter.digest.names or _spells(restoring.node, name):
        return True
    if any(map(_hands_on_instance, restoring.calls)):
        return True
    sets_all = not setter.digest.names.isdisjoint(("__dict__", "vars", "setattr", "__setattr__"))
    return sets_all and not (saving and _drops(saving, name))


def is_made_to_travel(cls: Class) -> bool:
    """Whether it is a Dataset or the like, or says itself how it is to be pickled."""
    bases = outside_bases(cls)
    if any(base.endswith(TRAVELLING_ENDINGS) or is_dataset_name(base) for base in bases):
        return True
    if any(each.name.endswith(("Dataset", "Optimizer")) for each in project_classes(cls)):
        return True
    is_collection = any(method(cls, name) for name in ("keys", "__contains__", "__setitem__"))
    return (is_dataset(cls) and not is_collection) or any(method(cls, n) for n in _STATE_METHODS)


@query()
def copied_at(cls: Class) -> cst.Call | None:
    """A call in its own file that copies or pickles an instance, or sends one to a process."""
    given = (use for use in instance_uses(cls, _COPIES) if use.role == "passed")
    for use in given:
        call, context = use.node, use.value.context
        assert isinstance(call, cst.Call)
        if called(call) == "copy.copy" and (use.keys or method(cls, "__copy__")):
            continue
        if called(call) == "copy.deepcopy" and method(cls, "__deepcopy__"):
            continue
        if called(call) in COPYING_FUNCTIONS or infer(receiver(call), context).made_by(SENDERS):
            return call
    return None


def _hands_on_instance(call: cst.Call) -> bool:
    if is_self(receiver(call)) or called(receiver(call)) == "super":
        return True
    return called(call) not in ("setattr", "vars") and any(is_self(a.value) for a in call.args)


def _drops(getstate: Scope, name: str) -> bool:
    removals: list[cst.CSTNode] = [call for call in getstate.calls if method_name(call) == "pop"]
    if any(_spells(removal, name) for removal in (*removals, *getstate.all(cst.Del))):
        return True
    states = [state for value in getstate.returned for state in infer(value)]
    return bool(states) and all(
        isinstance(state, Container)
        and is_mapping(state)
        and all(entry.key not in (name, EACH) for entry in entries(state))
        for state in states
    )


def _spells(code: cst.CSTNode, name: str) -> bool:
    return any(is_name(node, name) for node in walk(code))
