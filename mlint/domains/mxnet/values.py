"""What stands for a value in a trace. Constants, lists, tuples and dicts stand for themselves."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any, TypeAlias

from mlint.syntax import cst
from mlint.syntax.outline import Class

if TYPE_CHECKING:
    from mlint.domains.mxnet.run import Frame

Value: TypeAlias = Any
MAX_ITEMS = 256  # A longer collection or loop is cut short.
OPEN = "**"  # This key says that a dict, or a call's keywords, may hold more than is known.
_MAX_LEAVES = 4 * MAX_ITEMS


@dataclass(eq=False)
class Opaque:
    """A value that is known only in part. It remembers answers, so that a path stays consistent."""

    parts: dict[Hashable, Value] = field(default_factory=dict, kw_only=True)
    answers: dict[Hashable, bool] = field(default_factory=dict, kw_only=True)
    equals: tuple[Value, ...] = field(default=(), kw_only=True)  # what this path took it to be

    def part(self, key: Hashable, make: Callable[[], Value]) -> Value:
        if key not in self.parts:
            self.parts[key] = make()
        return self.parts[key]


@dataclass(eq=False)
class Unknown(Opaque):
    name: str = ""  # qualified, for something outside the project
    is_member: bool = False  # of another unknown, so more likely a method than a layer
    tells_mode: bool = False  # may depend on whether the block is hybridized
    at_most: int = MAX_ITEMS

    def derived(self, key: Hashable, is_member: bool = False) -> Value:
        return self.part(key, lambda: Unknown(is_member=is_member, tells_mode=self.tells_mode))


@dataclass(eq=False)
class Layer(Unknown):
    """One of Gluon's own layers. Those with the same `behaviour` compute the same thing."""

    behaviour: Hashable = None


@dataclass(eq=False)
class Array(Opaque):
    """An NDArray, which a Symbol cannot be combined with."""

    origin: cst.CSTNode
    is_local: bool  # made by the forward pass, in the file that is being checked


@dataclass(eq=False)
class Instance(Opaque):
    """An object of one of the project's classes, or a Gluon container."""

    cls: Class | None = None
    container: str = ""  # the Gluon container that it is or derives from
    attributes: dict[str, Value] = field(default_factory=dict)
    children: list[Value] = field(default_factory=list)
    pending: Call | None = None  # its `__init__`, until something needs it


@dataclass(frozen=True, eq=False)
class Closure:
    node: cst.FunctionDef | cst.Lambda
    outer: Frame | None = None
    owner: Class | None = None


@dataclass(frozen=True, eq=False)
class Partial:
    """A bound method too."""

    function: Value
    args: tuple[Value, ...]
    keywords: dict[str, Value] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Method:
    """A method of a value whose class is not the project's."""

    receiver: Value
    name: str


@dataclass(frozen=True, eq=False)
class Super:
    instance: Instance
    after: Class


@dataclass(frozen=True)
class Call:
    node: cst.CSTNode
    args: list[Value]
    keywords: dict[str, Value] = field(default_factory=dict)

    def get(self, position: int, keyword: str = "", default: Value = None) -> Value:
        given = position < len(self.args)
        return self.args[position] if given else self.keywords.get(keyword, default)

    @property
    def values(self) -> list[Value]:
        return list(leaves([*self.args, *self.keywords.values()]))

    @property
    def symbols(self) -> list[Symbol]:
        return [value for value in self.values if isinstance(value, Symbol)]


class Kind(IntEnum):
    """How sure it is that a value is one tensor."""

    DERIVED = 0  # from graph values, by code that cannot be read: it may be anything
    ARGUMENT = 1  # a further argument: a parent block may pass a number or a flag
    GRAPH = 2  # the first argument, or what a block returns: a tensor or a list of them
    TENSOR = 3


@dataclass(eq=False)
class Symbol(Opaque):
    """A node of the graph."""

    kind: Kind
    operands: tuple[Use, ...] = ()
    is_add: bool = False
    is_listed: bool = False  # somewhere it is treated as a list
    length: int | None = None
    mention: cst.CSTNode | None = None  # the expression that last gave this value


@dataclass(frozen=True, eq=False)
class Use:
    """An edge of the graph."""

    value: Symbol
    has_gradient: bool
    mention: cst.CSTNode
    time: int
    loops: tuple[cst.CSTNode, ...]
    child: Call | None  # the call of the child block inside which it happens


def leaves(value: Value) -> Iterator[Value]:
    """What `value` holds, however nested. A list may hold itself, so this stops at some point."""
    pending = [value]
    for _ in range(_MAX_LEAVES):
        if not pending:
            return
        value = pending.pop()
        if isinstance(value, (list, tuple, dict)):
            pending += reversed(value.values() if isinstance(value, dict) else value)
        else:
            yield value


def key_of(value: Value) -> Hashable:
    """Equal for two values only when they are certainly the same."""
    if not isinstance(value, list | tuple | dict | slice):
        plain: Hashable = value
        return plain
    key: list[Hashable] = []
    pending: list[Value] = [value]
    while pending and len(key) < _MAX_LEAVES:
        value = pending.pop()
        if isinstance(value, slice):
            value = {"start": value.start, "stop": value.stop, "step": value.step}
        if isinstance(value, list | tuple | dict):
            key.append(("length", len(value)))
            pending += [*value, *value.values()] if isinstance(value, dict) else value
        else:
            key.append(value)
    return object() if pending else tuple(key)


def is_constant(value: Value) -> bool:
    return value is None or isinstance(value, int | float | str)
