"""Where an instance keeps an attribute, which decides whether reading it calls `__getattr__`."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from mlint.domains.simulation.paths import Simulation
from mlint.domains.simulation.values import real_type
from mlint.facts.bases import MODULE_FIELDS, MODULE_METHODS
from mlint.facts.proxies import BARE_BASES, BASE_FIELDS, INHERITED_CHILDREN
from mlint.semantic.flow import parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of, scope_of, scopes_with
from mlint.semantic.symbols import class_attribute
from mlint.syntax import cst
from mlint.syntax.outline import Class, Outline
from mlint.syntax.sites import Calls, Uses
from mlint.syntax.trees import last_word, walk
from mlint.values.calls import argument, method_name, receiver
from mlint.values.classes import (
    all_methods,
    attribute_reads,
    attribute_stores,
    is_module,
    method,
    methods_with,
    outside_bases,
    project_classes,
    setters,
)
from mlint.values.constants import string
from mlint.values.inference import infer
from mlint.values.kinds import Kind, kind_of
from mlint.values.model import SHALLOW, Argument, Part, Result
from mlint.values.names import called, self_attribute

_REGISTERING = ("add_module", "register_module", "register_parameter", "register_buffer")
_SETS_BY_NAME = Calls("setattr", "__setattr__")
_OPENS_DICT = Uses("__dict__", "vars")
_MODULE = "torch.nn.Module"


class Home(Enum):
    CLASS = auto()  # found before `__getattr__`, even on an empty instance
    INSTANCE = auto()  # in `__dict__` once `__init__` has run
    LATER = auto()  # in `__dict__` once some other method has run
    REGISTERED = auto()  # a Module's child, Parameter or buffer: only `__getattr__` finds it
    NOWHERE = auto()
    UNKNOWN = auto()


class _Setting(NamedTuple):
    place: cst.CSTNode
    value: cst.BaseExpression | None


@query()
def attribute_home(cls: Class, name: str) -> Home:
    bases = outside_bases(cls)
    if class_attribute(cls, name) or name.endswith("__") or _is_inherited(cls, name):
        return Home.CLASS
    if name in map(INHERITED_CHILDREN.get, bases):
        return Home.REGISTERED
    if settings := _settings(cls, name):
        return _home_from(cls, name, settings)
    fields = (BASE_FIELDS.get(base, MODULE_FIELDS if is_module(cls) else ()) for base in bases)
    if any(name in each for each in fields) or _is_dataclass_field(cls, name):
        return Home.INSTANCE
    if not BARE_BASES.union([_MODULE]).issuperset(bases) or _may_be_set_elsewhere(cls, name):
        return Home.UNKNOWN
    return Home.NOWHERE


def is_set_plainly(cls: Class, name: str) -> bool:
    """Whether `__init__` is seen to put it into `__dict__`, and nothing takes it out."""
    removers = methods_with(cls, Uses(name, "delattr"))
    deleted = (node for each in removers for d in each.all(cst.Del) for node in walk(d))
    if attribute_home(cls, name) is not Home.INSTANCE or name in map(last_word, deleted):
        return False
    is_assigned = bool(attribute_stores(cls, name)) or not _settings(cls, name)
    return not is_assigned or _reaches_dict(cls, name)


def is_name(node: cst.CSTNode, name: str) -> bool:
    return isinstance(node, cst.SimpleString) and string(node) == name


def _home_from(cls: Class, name: str, settings: list[_Setting]) -> Home:
    if is_module(cls) and any(_is_registered(cls, name, each) for each in settings):
        return Home.REGISTERED
    scopes = [scope_of(each.place) for each in settings]
    if any(scope.name == "__new__" for scope in scopes):
        return Home.CLASS
    is_only_assigned = all(self_attribute(each.place) for each in settings)
    if is_only_assigned and not any(_reaches_dict(cls, each) for each in setters(cls)):
        return Home.UNKNOWN  # wherever the class's own `__setattr__` puts things
    return Home.INSTANCE if any(_runs_in_init(cls, scope) for scope in scopes) else Home.LATER


def _reaches_dict(cls: Class, name: str) -> bool:
    """Whether `self.name = x` may end up in the usual place."""
    if not class_attribute(cls, "__setattr__"):
        return True
    setter = method(cls, "__setattr__")
    body = body_of(setter) if setter else None
    if not body or len(body.parameters) < 2:
        return False
    ways: list[cst.CSTNode] = [*body.attributes.get("__dict__", ())]
    ways += (call for call in body.calls if last_word(call.func) in ("__setattr__", "vars"))
    given = {body.parameters[1].variable: name}
    runs = (Simulation(assume).run(body, given) for assume in (False, True))
    return any(run.known_at(way) for run in runs for way in ways)


def _is_inherited(cls: Class, name: str) -> bool:
    if is_module(cls) and name in MODULE_METHODS:
        return True
    return any(hasattr(real, name) for real in filter(None, map(real_type, outside_bases(cls))))


def _is_dataclass_field(cls: Class, name: str) -> bool:
    declaring = (each for each in project_classes(cls) if name in each.declared)
    return any(decorator[-1] == "dataclass" for each in declaring for decorator in each.decorators)


def _settings(cls: Class, name: str) -> list[_Setting]:
    """Each place that sets the attribute by its name."""
    found = [_Setting(store.target, store.value) for store in attribute_stores(cls, name)]
    mark = Uses(_OPENS_DICT.words, _SETS_BY_NAME.words, _REGISTERING, "_modules", "__new__")
    for scope in methods_with(cls, mark):
        for store in scope.stores:
            target = store.target
            is_item = isinstance(target, cst.Subscript) and any(
                is_name(node, name) for node in walk(target)
            )
            if is_item or (scope.name == "__new__" and last_word(target) == name):
                found.append(_Setting(target, store.value))
        for call in scope.calls:
            if last_word(call.func) in (*_REGISTERING, *_SETS_BY_NAME.words):
                if any(is_name(given.value, name) for given in call.args[:2]):
                    found.append(_Setting(call, call.args[-1].value))
            elif method_name(call) == "update" and (value := argument(call, None, name)):
                found.append(_Setting(call, value))
    return found


def _is_registered(cls: Class, name: str, setting: _Setting) -> bool:
    """A child that was stashed in `__dict__` counts, for the next assignment registers it."""
    place, value = setting
    if method_name(place) in _REGISTERING:
        return True
    if method(cls, "__setattr__") and not self_attribute(place):
        return False
    kind = kind_of(value) or (kind_of(place) if isinstance(place, cst.Attribute) else None)
    if kind or not value:
        return kind in (Kind.MODULE, Kind.PARAMETER)
    return _is_any_argument(value) and _is_wrapped(cls, name)


def _is_any_argument(value: cst.BaseExpression) -> bool:
    """Whether it is a parameter of which neither an annotation nor a caller says anything."""
    own = (
        each.binding.target if isinstance(each, Argument) else None
        for each in infer(value, SHALLOW)
    )
    is_bare = all(isinstance(each, cst.Param) and not each.annotation for each in own)
    return is_bare and any(isinstance(each, Argument | Part | Result) for each in infer(value))


def _is_wrapped(cls: Class, name: str) -> bool:
    """A Module that forwards lookups to something wraps a Module.

    If it looks at its children too, it may as well forward to settings, so it must also call it.
    """
    getter = method(cls, "__getattr__")
    if not getter or "getattr" not in getter.digest.called:
        return False
    if getter.digest.names.isdisjoint(("__getattr__", "_modules")):
        return True
    users = (parent(read) for read in attribute_reads(cls, name))
    return any(
        isinstance(user, cst.Call) or last_word(user) in ("forward", "parameters") for user in users
    )


def _runs_in_init(cls: Class, scope: Scope) -> bool:
    starters = (each for each in all_methods(cls) if each.name in ("__init__", "__post_init__"))
    return any(scope.name in each.digest.names | each.digest.defined for each in starters)


def _may_be_set_elsewhere(cls: Class, name: str) -> bool:
    """By a subclass, by outside code, or under a computed name."""
    classes, methods = project_classes(cls), all_methods(cls)
    if any(name in each.declared or "__slots__" in each.members for each in classes):
        return True
    if "abc.ABC" in outside_bases(cls) or any(m.is_decorated("abstractmethod") for m in methods):
        return True
    if not method(cls, "__init__") and not is_module(cls):
        return True  # a mixin
    if any(_SETS_BY_NAME.is_in(each.digest) for each in methods):
        return True
    return any(map(_fills_dict, methods_with(cls, _OPENS_DICT))) or any(
        _binds(each.outline, name) for each in classes
    )


def _fills_dict(scope: Scope) -> bool:
    written = [store.target for store in scope.stores]
    holders = [*written, *(each.value for each in written)]
    holders += (receiver(c) or c for c in scope.calls if method_name(c) in ("update", "setdefault"))
    return any(last_word(each) == "__dict__" or called(each) == "vars" for each in holders)


def _binds(outline: Outline, name: str) -> bool:
    """Whether the file gives anything an attribute of this name."""
    is_stored = any(name in scope.stores_by_attribute for scope in scopes_with(outline, name))
    return is_stored or any(name in cls.members for cls in outline.classes)
