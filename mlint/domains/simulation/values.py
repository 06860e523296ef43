"""The values that a simulation handles, and what builtins do with them.

Strings, numbers, None and tuples stand for themselves.
"""

from __future__ import annotations

import builtins
import collections.abc
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mlint.facts.names import table
from mlint.values.constants import UNKNOWN


@dataclass(frozen=True)
class Box:
    """A list, set, iterator or dict. A dict has `keys`, and its values in `items`."""

    kind: type
    items: tuple[Any, ...]
    keys: tuple[Any, ...] = ()


@dataclass(frozen=True)
class TypeOf:
    value: Any


@dataclass(frozen=True)
class SampleObject:
    """An object of no known class. It keeps its attributes in `storage`."""

    storage: str = "__dict__"
    is_cyclic: bool = False  # Its one attribute is itself.
    is_empty: bool = False
    methods: frozenset[str] = frozenset()

    @property
    def attributes(self) -> Any:
        if self.is_cyclic:
            return Box(dict, (self,), (LINK,))
        return Box(dict, ()) if self.is_empty else OPAQUE


OPAQUE: Any = object()  # unknown, and computed from the sample
LINK = "link"
_METHOD = id  # stands for any
ITERATOR = type(iter(()))


def is_known(value: Any) -> bool:
    return value is not UNKNOWN and value is not OPAQUE


def is_sample(value: Any) -> bool:
    """False for the flags and counts that are tracked beside a sample."""
    return not (value is None or value is UNKNOWN or isinstance(value, int | float))


def stand_in(value: Any) -> Any:
    """A real object of the same type."""
    if isinstance(value, Box):
        return iter(()) if value.kind is ITERATOR else value.kind()
    return object() if isinstance(value, SampleObject) else value


def real_type(qualified: str) -> type | None:
    """The builtin or abstract type of that name."""
    home, _, name = qualified.rpartition(".")
    module = {"": builtins, "collections.abc": collections.abc}.get(home)
    found = type(None) if qualified == "None" else getattr(module, name, None) if module else None
    return found if isinstance(found, type) else None


def elements(value: Any) -> tuple[Any, ...] | None:
    """What iterating `value` gives."""
    if isinstance(value, Box):
        return value.keys if value.kind is dict else value.items
    return tuple(value) if isinstance(value, str | tuple) else None


def truth_of(value: Any) -> bool | None:
    if isinstance(value, Box):
        return bool(value.items)
    return bool(value) if is_known(value) else None


def item(value: Any, index: Any) -> Any:
    if isinstance(value, Box) and value.kind is dict:
        return value.items[0] if value.items else UNKNOWN
    parts = elements(value)
    if not parts or not (isinstance(index, int) or not is_known(index)):
        return UNKNOWN
    if not isinstance(index, int):
        return parts[0] if len(set(parts)) == 1 else UNKNOWN
    return parts[index] if -len(parts) <= index < len(parts) else UNKNOWN


def attribute(value: Any, name: Any) -> Any:
    if not is_known(value):
        return UNKNOWN
    if name == "__class__":
        return TypeOf(value)
    if isinstance(value, TypeOf) and isinstance(value.value, str):
        return {"__name__": "str", "__module__": "builtins"}.get(name, UNKNOWN)
    if isinstance(value, SampleObject) and name in value.methods:
        return _METHOD
    holder = value.value if isinstance(value, TypeOf) and name == "__slots__" else value
    if isinstance(holder, SampleObject) and name == holder.storage:
        return holder.attributes if name == "__dict__" else (LINK,)
    return (
        value if isinstance(value, SampleObject) and value.is_cyclic and name == LINK else UNKNOWN
    )


def has_attribute(value: Any, name: Any) -> Any:
    if not isinstance(name, str) or not is_known(value):
        return UNKNOWN
    if is_known(attribute(value, name)):
        return True
    holder = value.value if isinstance(value, TypeOf) else value
    if isinstance(holder, SampleObject):
        return False if holder.is_cyclic or value is not holder else UNKNOWN
    return hasattr(stand_in(holder), name)


def _getattr(value: Any, name: Any, default: Any = UNKNOWN) -> Any:
    return default if has_attribute(value, name) is False else attribute(value, name)


def _collect(kind: type) -> Callable[..., Any]:
    def collect(value: Any) -> Any:
        parts = elements(value)
        return UNKNOWN if parts is None else parts if kind is tuple else Box(kind, parts)

    return collect


def _zip(*values: Any) -> Any:
    columns = [elements(value) or (UNKNOWN,) for value in values]
    if not any(map(elements, values)):
        return UNKNOWN
    return Box(ITERATOR, tuple(zip(*columns, strict=False)))


def _chain(*values: Any) -> Any:
    parts = tuple(part for value in values for part in elements(value) or ())
    return Box(ITERATOR, parts) if parts else UNKNOWN


def _length(value: Any) -> Any:
    parts = elements(value)
    return UNKNOWN if parts is None else len(parts)


def _names(value: Any) -> Any:
    return Box(list, (LINK,)) if isinstance(value, SampleObject) and value.is_cyclic else UNKNOWN


def _members(value: Any) -> Any:
    return Box(list, ((LINK, value),)) if is_known(_names(value)) else UNKNOWN


def _mapping(value: Any) -> Any:
    if not isinstance(value, Box):
        return UNKNOWN
    keys, items = (tuple(item(pair, place) for pair in value.items) for place in (0, 1))
    return value if value.kind is dict else Box(dict, items, keys)


def _never(value: Any) -> Any:
    return False if is_known(value) else UNKNOWN


def _is_iterable(value: Any) -> Any:
    return elements(value) is not None if is_known(value) else UNKNOWN


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _collect(list) for name in ("list", "sorted")},
    **{name: _collect(set) for name in ("set", "frozenset")},
    **{name: _collect(ITERATOR) for name in ("iter", "reversed")},
    **dict.fromkeys(("copy.copy", "copy.deepcopy"), lambda value: value),
    **dict.fromkeys(("zip", "itertools.zip_longest"), _zip),
    **dict.fromkeys(("torch.is_tensor", "tensorflow.is_tensor", "scipy.sparse.issparse"), _never),
    **dict.fromkeys(("dataclasses.is_dataclass", "inspect.isclass"), _never),
    **dict.fromkeys(("inspect.isfunction", "inspect.ismodule", "inspect.isgenerator"), _never),
    "all": lambda value: _quantified(all, value),
    "any": lambda value: _quantified(any, value),
    "bool": lambda value: UNKNOWN if truth_of(value) is None else truth_of(value),
    "callable": lambda value: value is _METHOD or _never(value),
    "dict": _mapping,
    "dir": _names,
    "enumerate": lambda value, start=0: _zip(UNKNOWN, value),
    "getattr": _getattr,
    "hasattr": has_attribute,
    "inspect.getmembers": _members,
    "itertools.chain": _chain,
    "len": _length,
    "next": lambda value, default=None: item(value, 0),
    "numpy.isscalar": lambda value: isinstance(value, str) if is_known(value) else UNKNOWN,
    "numpy.iterable": _is_iterable,
    "str": lambda value: value if isinstance(value, str) else UNKNOWN,
    "tuple": _collect(tuple),
    "type": lambda value: TypeOf(value) if is_known(value) else UNKNOWN,
    "vars": lambda value: attribute(value, "__dict__"),
}

_STRING_METHODS = table(
    """startswith endswith lower upper strip lstrip rstrip removeprefix removesuffix isdigit isalpha
    isupper islower isidentifier isnumeric find count split"""
)


def _quantified(quantifier: Callable[[Any], bool], value: Any) -> Any:
    truths = [truth_of(part) for part in elements(value) or (UNKNOWN,)]
    return UNKNOWN if None in truths else quantifier(truths)


def method_result(value: Any, name: str, *arguments: Any) -> Any:
    if isinstance(value, str) and name in _STRING_METHODS and all(map(is_known, arguments)):
        result = getattr(value, name)(*arguments)
        return Box(list, tuple(result)) if isinstance(result, list) else result
    if not isinstance(value, Box):
        return UNKNOWN
    if name == "copy":
        return value
    if name == "get" and not value.items:
        return arguments[1] if len(arguments) > 1 else None
    if name in ("get", "pop"):
        return item(value, 0)
    pairs = tuple(zip(value.keys, value.items, strict=False))
    views = {"keys": value.keys, "values": value.items, "items": pairs}
    return Box(ITERATOR, views[name]) if value.kind is dict and name in views else UNKNOWN


_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "Equal": operator.eq,
    "Is": operator.eq,
    "LessThan": operator.lt,
    "LessThanEqual": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanEqual": operator.ge,
}
NEGATIONS = {"NotEqual": "Equal", "IsNot": "Is", "NotIn": "In"}


def compare(relation: str, left: Any, right: Any) -> bool | None:
    """`relation` is the name of a libcst operator that is not one of the NEGATIONS."""
    if relation == "In" and isinstance(right, Box) and not right.items:
        return False
    if relation == "Is" and UNKNOWN in (left, right):
        other = right if left is UNKNOWN else left
        # What does not come from the sample, such as a sentinel, is not the sample.
        return False if isinstance(other, str | Box | SampleObject) else None
    if not is_known(left) or not is_known(right):
        return None
    if relation != "In" and isinstance(left, SampleObject) and left.is_cyclic:
        return False  # It stands for each of a ring of objects, however long.
    if relation != "In":
        return bool(_COMPARISONS[relation](left, right))
    if isinstance(right, str):
        return left in right
    parts = elements(right)
    if parts is None or (left not in parts and not all(map(is_known, parts))):
        return None
    return left in parts
