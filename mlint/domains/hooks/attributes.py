"""Where an instance keeps an attribute, which decides whether reading it calls `__getattr__`."""

from __future__ import annotations

import re
from enum import Enum, auto

from mlint.domains.simulation.values import real_type
from mlint.facts.bases import MODULE_FIELDS, MODULE_METHODS, RESTORE_NOTHING
from mlint.semantic.flow import Binding
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of, scope_of
from mlint.semantic.symbols import class_attribute
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.syntax.sites import Uses
from mlint.syntax.trees import walk
from mlint.values.calls import argument, method_name, receiver
from mlint.values.classes import (
    attribute_stores,
    is_module,
    method,
    methods_with,
    outside_bases,
    project_classes,
)
from mlint.values.constants import string
from mlint.values.kinds import Kind, kind_of
from mlint.values.names import called, is_self, origins, self_attribute

_REGISTERING = ("add_module", "register_module", "register_parameter", "register_buffer")
_SETS_ANY_NAME = re.compile(r"setattr|__dict__\s*(\.update|=[^=]|\[\w+\]\s*=)|vars\(\w+\)[.\[]")
_MODULE = "torch.nn.Module"


class Home(Enum):
    CLASS = auto()  # found before `__getattr__`, even on an empty instance
    INSTANCE = auto()  # in `__dict__` once `__init__` has run
    LATER = auto()  # in `__dict__` once some other method has run
    REGISTERED = auto()  # a Module's child, Parameter or buffer: only `__getattr__` finds it
    NOWHERE = auto()
    UNKNOWN = auto()


@query(start=Home.UNKNOWN)
def home_of(cls: Class, name: str) -> Home:
    bases = outside_bases(cls)
    if class_attribute(cls, name) or name.endswith("__") or _is_inherited(cls, name):
        return Home.CLASS
    settings = _settings(cls, name)
    if is_module(cls) and any(_is_registered(cls, *setting) for setting in settings):
        return Home.REGISTERED
    if any(scope_of(place).name == "__new__" for place, _ in settings):
        return Home.CLASS
    if settings:
        is_early = any(_runs_in_init(cls, scope_of(place)) for place, _ in settings)
        return Home.INSTANCE if is_early else Home.LATER
    provided = [
        RESTORE_NOTHING.get(base, MODULE_FIELDS if is_module(cls) else ()) for base in bases
    ]
    if any(name in each for each in provided):
        return Home.INSTANCE
    classes = project_classes(cls)
    if any(name in each.declared and "dataclass" in each.outline.text for each in classes):
        return Home.INSTANCE
    if any(base != _MODULE and base not in RESTORE_NOTHING for base in bases):
        return Home.UNKNOWN
    return Home.UNKNOWN if _may_be_set_elsewhere(cls, name) else Home.NOWHERE


def is_restored(cls: Class, name: str) -> bool:
    """Whether copying and unpickling set `name` before they can miss it; True if unknown."""
    if any(base not in RESTORE_NOTHING for base in outside_bases(cls)):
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
    if not restoring or re.search(rf"\b{name}\b", setter.text):
        return True
    if any(map(_hands_on_instance, restoring.calls)):
        return True
    return bool(re.search(r"__dict__|vars\(|setattr", setter.text)) and not _drops(saving, name)


def _hands_on_instance(call: cst.Call) -> bool:
    if is_self(receiver(call)) or called(receiver(call)) == "super":
        return True
    return called(call) not in ("setattr", "vars") and any(is_self(a.value) for a in call.args)


def _drops(getstate: Scope | None, name: str) -> bool:
    if not getstate:
        return False
    removals: list[cst.CSTNode] = [call for call in getstate.calls if method_name(call) == "pop"]
    removals += getstate.all(cst.Del)
    if any(_names(node, name) for removal in removals for node in walk(removal)):
        return True
    states = [origin for value in getstate.returned for origin in origins(value)]
    is_listed = bool(states) and all(
        isinstance(state, cst.Dict) and all(isinstance(e, cst.DictElement) for e in state.elements)
        for state in states
    )
    return is_listed and not any(_names(node, name) for node in getstate.all(cst.SimpleString))


def _names(node: cst.CSTNode, name: str) -> bool:
    return isinstance(node, cst.SimpleString) and string(node) == name


def _is_inherited(cls: Class, name: str) -> bool:
    if is_module(cls) and name in MODULE_METHODS:
        return True
    return any(hasattr(real, name) for real in filter(None, map(real_type, outside_bases(cls))))


def _settings(cls: Class, name: str) -> list[tuple[cst.CSTNode, cst.BaseExpression | None]]:
    """Each place that sets the attribute by its name, with the value."""
    found: list[tuple[cst.CSTNode, cst.BaseExpression | None]]
    found = [(store.target, store.value) for store in attribute_stores(cls, name)]
    for scope in methods_with(cls, Uses()):
        for store in scope.stores:
            target = store.target
            if isinstance(target, cst.Subscript) and any(_names(n, name) for n in walk(target)):
                found.append((target, store.value))
            elif scope.name == "__new__" and isinstance(target, cst.Attribute):
                found += [(target, store.value)] if target.attr.value == name else []
        for call in scope.calls:
            if method_name(call) in (*_REGISTERING, "__setattr__") or called(call) == "setattr":
                if any(_names(given.value, name) for given in call.args[:2]):
                    found.append((call, call.args[-1].value))
            elif method_name(call) == "update" and (value := argument(call, None, name)):
                found.append((call, value))
    return found


def _is_registered(cls: Class, place: cst.CSTNode, value: cst.BaseExpression | None) -> bool:
    """A child that was stashed in `__dict__` counts, for the next assignment registers it."""
    if method_name(place) in _REGISTERING:
        return True
    own_setter = method(cls, "__setattr__")
    if own_setter and not self_attribute(place):
        return False
    kind = kind_of(value) or (kind_of(place) if isinstance(place, cst.Attribute) else None)
    if kind or not value:
        return kind in (Kind.MODULE, Kind.PARAMETER)
    # A Module that forwards everything to an argument, and never looks at its children, wraps one.
    given = origins(value)
    is_bare_argument = all(
        isinstance(each, Binding)
        and isinstance(each.target, cst.Param)
        and not each.target.annotation
        for each in given
    )
    getter = method(cls, "__getattr__")
    text = getter.text if getter else ""
    looks_at_children = text.count("__getattr__") > 1 or "_modules" in text
    return is_bare_argument and not looks_at_children and "getattr(" in text


def _runs_in_init(cls: Class, scope: Scope) -> bool:
    starters = [
        method(each, name)
        for each in project_classes(cls)
        for name in ("__init__", "__post_init__")
    ]
    return any(each and scope.name in each.text for each in starters)


def _may_be_set_elsewhere(cls: Class, name: str) -> bool:
    """By a subclass, by outside code, or under a computed name."""
    classes = project_classes(cls)
    if any(_SETS_ANY_NAME.search(each.text) or name in each.declared for each in classes):
        return True
    if "abc.ABC" in outside_bases(cls) or re.search(r"abstractmethod|__slots__", cls.text):
        return True
    if not method(cls, "__init__") and not is_module(cls):
        return True  # a mixin
    binding = re.compile(rf"\b{name}\s*(:[^=\n]+)?=(?!=)|def {name}\b")
    return any(binding.search(each.outline.text) for each in classes)
