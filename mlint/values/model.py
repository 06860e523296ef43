"""The values that `infer` gives, and the contexts in which they are worked out.

All are interned for the length of a check, so equal ones are the same object.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias

from mlint.base.lazy import lazy
from mlint.facts.names import canonical
from mlint.semantic.flow import Binding
from mlint.semantic.memo import memo, remembered
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function, Outline

MAX_VALUES = 48  # in one answer; more become ANYTHING
MAX_VALUES_ALONE = 400  # There they come from few helpers, but by many ways through them.
MAX_CALLS = 4  # that a context remembers
MAX_ENCLOSURE = 12  # of contexts and values within each other; this keeps their number finite

Key: TypeAlias = Hashable  # of an item
EACH: Key = ...  # stands for any key


if TYPE_CHECKING:
    from dataclasses import dataclass as record
else:

    def record(cls):
        """To a type checker, a dataclass. Its constructor is written out, as a dataclass's is."""
        cls.__match_args__ = names = tuple(cls.__annotations__)
        scope = {"_memo": memo, "_new": object.__new__}
        stores = "; ".join(f"_made.{name} = {name}" for name in names)
        exec(_CONSTRUCTOR.format(names=", ".join(names), stores=stores), scope)
        cls.__new__ = scope["__new__"]
        return cls


# Its own names have underscores, so that they hide no field.
_CONSTRUCTOR = """
def __new__(_kind, {names}):
    _interned, _key = _memo().interned, (_kind, {names})
    _made = _interned.get(_key)
    if _made is None:
        _interned[_key] = _made = _new(_kind)
        _made.fields = _key[1:]; {stores}
    return _made
"""


class Interned:
    """A subclass is a `record`."""

    __match_args__: ClassVar[tuple[str, ...]] = ()
    fields: tuple[Any, ...]

    @lazy
    def enclosure(self) -> int:
        return (type(self) in _ENCLOSING) + _enclosure(self.fields)

    @lazy
    def rank(self) -> str:
        """Puts values in an order that does not depend on how they were come by."""
        # Operands follow from the call and its context, which are fields too.
        own = [_rank(field) for field in self.fields if not isinstance(field, tuple)]
        return "".join(own) + type(self).__name__


def _enclosure(fields: tuple[Any, ...]) -> int:
    deepest = 0
    for field in fields:
        if isinstance(field, Interned):
            depth = field.enclosure
        elif type(field) is At:
            depth = field.context.enclosure if type(field.context) is Frame else 0
        elif field and isinstance(field, tuple):
            depth = _enclosure(field)
        else:
            continue
        if depth > deepest:
            deepest = depth
    return deepest


def _rank(field: Any) -> str:
    if isinstance(field, Interned):
        return field.rank[:200]
    if isinstance(field, cst.CSTNode) and field in memo().steps:
        return _node_rank(field)
    if isinstance(field, Binding):
        return _rank(field.target)
    if isinstance(field, (Function, Class)):
        place = f"{field.outline.path}:{field.first:08}{field.name},"
        return place + _rank(field.node) if field.node else place  # Inner ones have no line.
    if isinstance(field, Outline):
        return field.path
    return f"{field!r},"


@remembered
def _node_rank(node: cst.CSTNode) -> str:
    step = memo().steps[node]
    unit = step.scope.outermost.outlined
    place = f"{unit.first if unit else 0:08}{step.scope.name}{step.index:08}"
    return f"{step.scope.outline.path}:{place}{step.nodes.index(node):06},"


# Contexts


class At(NamedTuple):
    """An expression, in the context in which it runs."""

    node: cst.BaseExpression
    context: Context = None


@record
class Stage(Interned):
    """What the first `count` layers of a Sequential make of what `invocation` gives it."""

    sequential: Instance
    count: int
    invocation: Invocation


# What has values, which are worked out only when someone asks `infer` for them.
Operand: TypeAlias = "At | Stage | Values"


@record
class Invocation(Interned):
    """A call with its arguments, including those that a `partial` or a `*args` supplies."""

    call: cst.Call
    context: Context
    positional: tuple[Operand, ...]
    keywords: tuple[tuple[str, Operand], ...]
    is_open: bool  # An unpacking may supply more.

    def operand(self, position: int | None, keyword: str = "") -> Operand | None:
        if position is not None and position < len(self.positional):
            return self.positional[position]
        return next((given for name, given in self.keywords if name == keyword), None)


@record
class Frame(Interned):
    """One run of a function. With no invocation, any caller may have started it."""

    code: Function | cst.Lambda
    receiver: Value | None
    closure: Context
    invocation: Invocation | None

    @lazy
    def invocations(self) -> list[Invocation]:
        """The calls that led here, the latest first."""
        if not self.invocation:
            return []
        return [self.invocation, *invocations_of(self.invocation.context)]

    @lazy
    def is_alone(self) -> bool:
        return is_alone(self.invocation.context if self.invocation else self.closure)


class _Horizon:
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name


# Follow names only: enter no call, open no container or instance, and look for no caller.
SHALLOW = _Horizon("SHALLOW")
# Enter the functions that are named, but open no object and look for no caller. So what a function
# gets from outside stays an Argument or a Part, and can be told from what it makes.
ALONE = _Horizon("ALONE")
# Enter no call and look for no caller, but open containers and see what `self` holds.
NEARBY = _Horizon("NEARBY")
# With None, a function is taken as its own file calls it.
Context: TypeAlias = "Frame | _Horizon | None"


def invocations_of(context: Context) -> list[Invocation]:
    return context.invocations if isinstance(context, Frame) else []


def is_alone(context: Context) -> bool:
    """Whether it is ALONE, or was entered from there."""
    return context.is_alone if type(context) is Frame else context is ALONE


# Values


class Value(Interned):
    pass


class Unknown(Value):
    pass


@record
class Constant(Value):
    """A literal, None, True or False."""

    node: cst.CSTNode
    value: Any


@record
class Outside(Value):
    """A module, function, class or constant outside the project."""

    spelling: str

    @lazy
    def name(self) -> str:
        return canonical(self.spelling)


@record
class Definition(Value):
    """A class or a module of the project."""

    symbol: Class | Outline


@record
class Routine(Value):
    """A function, a bound method or a lambda of the project."""

    code: Function | cst.Lambda
    receiver: Value | None
    closure: Context


@record
class Partial(Value):
    function: Value
    invocation: Invocation  # of `partial` itself


@record
class Argument(Value):
    """Whatever a caller that is out of sight gives for a parameter."""

    binding: Binding


@record
class Instance(Value):
    """An object of a project's class, or from the outside class or builder of this name."""

    cls: Class | str
    node: cst.CSTNode | None  # the call that built or copied it, or a parameter; None for `self`
    invocation: Invocation | None  # of the constructor

    @property
    def operation(self) -> str:
        return self.cls if isinstance(self.cls, str) else ""

    @property
    def context(self) -> Context:
        return self.invocation.context if self.invocation else None


@record
class Result(Value):
    """What an operator, or code that mlint does not read, gives.

    `operation` is a function (`torch.softmax`), a method (`.softmax`), the class of the `layer`
    that is called (`torch.nn.Softmax`), a libcst operator or node (`Add`, `Comparison`), or "".
    """

    operation: str
    node: cst.CSTNode
    context: Context
    subject: Operand | None  # the receiver of a method, else the first argument or operand
    invocation: Invocation | None
    layer: Instance | None


@record
class Part(Value):
    """An attribute or an item of something that mlint cannot look into."""

    node: cst.CSTNode
    whole: Value
    attribute: str
    key: Key  # if it is no attribute


@record
class Container(Value):
    """A list, tuple, set or dict, or an iterator. `entries` says what is in it."""

    maker: str  # "display", or the function, method or operator that makes it
    node: cst.CSTNode
    context: Context


class Values(tuple[Value, ...]):
    """All that an expression can be. It is empty for one that never gives a value."""

    __slots__ = ()

    def each(self, function: Callable[[Value], Values]) -> Values:
        """All that `function` makes of any of them."""
        if self is ANYTHING:
            return self
        return function(self[0]) if len(self) == 1 else union(map(function, self))

    @property
    def present(self) -> Values:
        """Without None, which mostly stands for "not set yet"."""
        for value in self:
            if type(value) is Constant and value.value is None:
                return Values(value for value in self if not is_none(value))
        return self

    def made_by(self, operations: Collection[str]) -> list[Result | Instance]:
        return [v for v in self if isinstance(v, Result | Instance) and v.operation in operations]

    def all_made_by(self, operations: Collection[str]) -> bool:
        return 0 < len(self.made_by(operations)) == len(self.present)


def only(value: Value) -> Values:
    return Values((value,))


def union(groups: Iterable[Values]) -> Values:
    filled = [*filter(None, groups)]
    if len(filled) < 2:
        return filled[0] if filled else NOTHING
    found: set[Value] = set().union(*filled)
    if UNKNOWN_VALUE in found and any(group is ANYTHING for group in filled):
        return ANYTHING
    if len(found) == len(filled[0]):
        return filled[0]
    is_too_many = len(found) > MAX_VALUES and not _may_be_many(found)
    return ANYTHING if is_too_many else Values(sorted(found, key=_BY_RANK))


def _may_be_many(values: Collection[Value]) -> bool:
    contexts = (getattr(_whole_of(each), "context", None) for each in values)
    return len(values) <= MAX_VALUES_ALONE and any(map(is_alone, contexts))


def _whole_of(value: Value) -> Value:
    return _whole_of(value.whole) if isinstance(value, Part) else value


def is_none(value: Value) -> bool:
    return isinstance(value, Constant) and value.value is None


_BY_RANK = attrgetter("rank")
_ENCLOSING = (Frame, Part, Partial, Stage)
UNKNOWN_VALUE: Value = object.__new__(Unknown)
UNKNOWN_VALUE.fields = ()
NOTHING = Values()
SOMETHING = only(UNKNOWN_VALUE)
ANYTHING = only(UNKNOWN_VALUE)  # Too many to list. It swallows whatever it is joined with.
