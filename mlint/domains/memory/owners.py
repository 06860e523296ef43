"""A piece of memory that a tensor or an array lies in, and who else can reach it."""

from __future__ import annotations

from enum import IntEnum, auto
from typing import NamedTuple

from mlint.domains.memory.operations import ARRAY, TENSOR, Form, option
from mlint.facts import sharing as facts
from mlint.facts.sharing import Sharing
from mlint.semantic.flow import Binding, parent
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Function
from mlint.syntax.trees import dotted
from mlint.values.constants import constant
from mlint.values.identity import place_of
from mlint.values.model import Frame, Instance, Part, Result, Value, invocations_of, is_alone


class Owner(IntEnum):
    BORROWED = auto()  # Someone else can reach it.
    PRIVATE = auto()  # It is known to be newly made.
    UNKNOWN = auto()

    __hash__ = int.__hash__  # Enum's own is written in Python.


class Alias(NamedTuple):
    owner: Owner
    root: Value  # what names the memory, or makes it
    parameter: Binding | None = None  # when the memory is, or is part of, an argument
    bridge: Result | None = None  # where it crossed between NumPy and torch
    array: Value | None = None  # what the bridge made a tensor of
    dtype: str = ""  # that it must have, or else a cast on the way has copied it
    is_guess: bool = False  # It shares only if the root happens to be an array.
    is_certain: bool = True
    is_cast: bool = False
    is_whole: bool = True
    is_global: bool = False  # or cached
    is_mapped: bool = False
    is_frame: bool = False
    is_leaf: bool = False  # It was told to require a gradient on the way.

    def through(self, sharing: Sharing) -> Alias:
        is_certain = self.is_certain and sharing is Sharing.ALWAYS
        return self._replace(is_certain=is_certain, is_cast=self.is_cast or sharing is Sharing.CAST)

    @property
    def memory(self) -> object:
        """The same for all aliases of one array."""
        return (isinstance(self.root, Part) and dotted(self.root.node)) or way_to(self.root)

    @property
    def origin(self) -> cst.CSTNode:
        """Where the root is spelled, or the call of the helper that makes it."""
        return way_to(self.root)[-1]

    @property
    def entry(self) -> cst.CSTNode | None:
        """The bridge, or the call of the helper that has it."""
        return way_to(self.bridge)[-1] if self.bridge else None

    @property
    def original_form(self) -> Form:
        """What it was before it crossed."""
        name = self.bridge.operation if self.bridge else ""
        return TENSOR if name == ".numpy" or name in facts.TENSOR_READERS else ARRAY

    @property
    def culprit(self) -> cst.CSTNode:
        """What to call it: by its variable, if it has one."""
        node = self.origin
        if self.root is self.bridge and isinstance(node, cst.Call) and node.args:
            return node.args[0].value
        while isinstance(outer := parent(node), cst.Attribute | cst.Call):
            node = outer  # such as `np.zeros(4).reshape(2, 2)`
        if isinstance(outer, cst.Assign) and isinstance(self.root, Result | Instance):
            target = outer.targets[0].target
            return (
                target if isinstance(target, cst.Name) and node is not self.entry else self.origin
            )
        return node.name if isinstance(node, cst.Param) else self.origin

    @property
    def may_be_array(self) -> bool:
        """False for what is computed on the spot, and so is more likely a list or a number."""
        name = self.root.operation if isinstance(self.root, Result) else ""
        is_plain = name in (".tolist", ".item", "int", "len", "range") or name.startswith("torch.")
        return self.owner is not Owner.PRIVATE and not is_plain


def way_to(value: Value) -> tuple[cst.CSTNode, ...]:
    """The code that makes it, and then each call that hands it back."""
    node = place_of(value)
    assert node
    return (node, *(each.call for each in invocations_of(getattr(value, "context", None))))


def own_memory(value: Result | Instance) -> Alias:
    """For a value that is no view of another."""
    if isinstance(value, Result) and _is_mapped(value):
        return Alias(Owner.BORROWED, value, is_mapped=True)
    if _is_global(value):
        return Alias(Owner.BORROWED, value, is_global=True)
    is_new = isinstance(value, Result) and is_alone(value.context) and _makes_new(value)
    return Alias(Owner.PRIVATE if is_new else Owner.UNKNOWN, value)


def part_of_another(attribute: Part, whole: Alias) -> Alias:
    owner = Owner.BORROWED if whole.owner is Owner.BORROWED else Owner.UNKNOWN
    return Alias(owner, attribute, whole.parameter, is_whole=False, is_global=whole.is_global)


def _is_mapped(result: Result) -> bool:
    mode = option(result, "mmap_mode", 1) if result.operation == "numpy.load" else None
    return result.operation in facts.MAPPED_FILES or not (mode is None or constant(mode) is None)


def _is_global(value: Result | Instance) -> bool:
    frames = [value.context, *(each.context for each in invocations_of(value.context))]
    functions = (each.code for each in frames if isinstance(each, Frame))
    if any(isinstance(f, Function) and f.is_decorated("cache", "lru_cache") for f in functions):
        return True
    scope = scope_of(way_to(value)[-1])
    return frames[-1] is None and (not scope.is_function or bool(scope.flow.outer_names))


def _makes_new(result: Result) -> bool:
    name, given = result.operation, result.invocation
    if not given:
        return isinstance(result.node, cst.BinaryOperation | cst.UnaryOperation | cst.Comparison)
    is_listed = (
        name in facts.NEW_ARRAYS
        or name.removeprefix(".") in facts.ARRAY_COPIES
        or len(given.positional) <= facts.COMPUTED_ARRAYS.get(name, -1)
    )
    is_redirected = any(keyword in ("out", "copy") for keyword, _ in given.keywords)
    is_open = any(each.star == "**" for each in given.call.args)
    return name == "copy.deepcopy" or (is_listed and not is_redirected and not is_open)
