"""What stands for a value in a trace. Constants, lists, tuples and dicts stand for themselves."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any, TypeAlias

from mlint.syntax import cst
from mlint.syntax.outline import Class

if TYPE_CHECKING:
    from mlint.domains.mxnet.run import Locals

Traced: TypeAlias = Any
MAX_ITEMS = 256  # A longer collection or loop is cut short.
OPEN = "**"  # This key says that a dict, or a call's keywords, may hold more than is known.
_MAX_LEAVES = 4 * MAX_ITEMS


@dataclass(eq=False)
class Opaque:
    """A value that is known only in part. It remembers answers, so that a path stays consistent."""

    parts: dict[Hashable, Traced] = field(default_factory=dict, kw_only=True)
    answers: dict[Hashable, bool] = field(default_factory=dict, kw_only=True)
    equals: tuple[Traced, ...] = field(default=(), kw_only=True)  # what this path took it to be

    def part(self, key: Hashable, make: Callable[[], Traced]) -> Traced:
        if key not in self.parts:
            self.parts[key] = make()
        return self.parts[key]


@dataclass(eq=False)
class Unseen(Opaque):
    name: str = ""  # qualified, for something outside the project
    is_member: bool = False  # of another unknown, so more likely a method than a layer
    tells_mode: bool = False  # may depend on whether the block is hybridized
    at_most: int = MAX_ITEMS

    def derived(self, key: Hashable, is_member: bool = False) -> Traced:
        return self.part(key, lambda: Unseen(is_member=is_member, tells_mode=self.tells_mode))


@dataclass(eq=False)
class GluonLayer(Unseen):
    """One of Gluon's own layers. Those with the same `behaviour` compute the same thing."""

    behaviour: Hashable = None


@dataclass(eq=False)
class EagerArray(Opaque):
    """An NDArray, which a Symbol cannot be combined with."""

    origin: cst.CSTNode
    is_local: bool  # made by the forward pass, in the file that is being checked


@dataclass(eq=False)
class TracedObject(Opaque):
    """An object of one of the project's classes, or a Gluon container."""

    cls: Class | None = None
    container: str = ""  # the Gluon container that it is or derives from
    attributes: dict[str, Traced] = field(default_factory=dict)
    children: list[Traced] = field(default_factory=list)
    pending: TracedCall | None = None  # its `__init__`, until something needs it


@dataclass(frozen=True, eq=False)
class TracedFunction:
    node: cst.FunctionDef | cst.Lambda
    outer: Locals | None = None
    owner: Class | None = None


@dataclass(frozen=True, eq=False)
class Curried:
    """A bound method too."""

    function: Traced
    args: tuple[Traced, ...]
    keywords: dict[str, Traced] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class OutsideMethod:
    """A method of a value whose class is not the project's."""

    receiver: Traced
    name: str


@dataclass(frozen=True, eq=False)
class Super:
    instance: TracedObject
    after: Class


@dataclass(frozen=True)
class TracedCall:
    node: cst.CSTNode
    args: list[Traced]
    keywords: dict[str, Traced] = field(default_factory=dict)

    def get(self, position: int, keyword: str = "", default: Traced = None) -> Traced:
        given = position < len(self.args)
        return self.args[position] if given else self.keywords.get(keyword, default)

    @property
    def values(self) -> list[Traced]:
        return list(leaves([*self.args, *self.keywords.values()]))

    @property
    def symbols(self) -> list[GraphNode]:
        return [value for value in self.values if isinstance(value, GraphNode)]


class Certainty(IntEnum):
    """How sure it is that a value is one tensor."""

    DERIVED = 0  # from graph values, by code that cannot be read: it may be anything
    ARGUMENT = 1  # a further argument: a parent block may pass a number or a flag
    GRAPH = 2  # the first argument, or what a block returns: a tensor or a list of them
    TENSOR = 3


@dataclass(eq=False)
class GraphNode(Opaque):
    """A node of the graph."""

    kind: Certainty
    operands: tuple[GraphEdge, ...] = ()
    is_add: bool = False
    is_listed: bool = False  # somewhere it is treated as a list
    length: int | None = None
    mention: cst.CSTNode | None = None  # the expression that last gave this value


@dataclass(frozen=True, eq=False)
class GraphEdge:
    """An edge of the graph."""

    value: GraphNode
    has_gradient: bool
    mention: cst.CSTNode
    time: int
    loops: tuple[cst.CSTNode, ...]
    child: TracedCall | None  # the call of the child block inside which it happens


def leaves(value: Traced) -> Iterator[Traced]:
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


def fingerprint(value: Traced) -> Hashable:
    """Equal for two values only when they are certainly the same."""
    if not isinstance(value, list | tuple | dict | slice):
        plain: Hashable = value
        return plain
    key: list[Hashable] = []
    pending: list[Traced] = [value]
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


def is_constant(value: Traced) -> bool:
    return value is None or isinstance(value, int | float | str)
