"""The shapes that indexing, reshaping, transposing and reducing give."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps

from mlint.domains.axes.arguments import axis_given, listed
from mlint.domains.axes.readings import integer
from mlint.domains.axes.shapes import Transfer, shape_of, size_of, transfer
from mlint.domains.axes.symbols import (
    ANY_SHAPE,
    ANY_SIZE,
    ONE,
    Axes,
    Shape,
    Size,
    exactly,
    product,
)
from mlint.domains.outputs.losses import setting
from mlint.facts import axes as facts
from mlint.facts.losses import operation_table
from mlint.syntax import cst
from mlint.syntax.trees import last_word
from mlint.values.constants import constant
from mlint.values.containers import entries
from mlint.values.inference import infer
from mlint.values.model import Container, Result


def of_input(function: Callable[[Result, Shape], Shape]) -> Transfer:
    """For a transfer that starts from the shape of its subject."""

    @wraps(function)
    def given_shape(result: Result) -> Shape | None:
        shape = shape_of(result.subject)
        return function(result, shape) if shape else None

    return given_shape


def new_sizes(reshape: Result) -> list[Size] | None:
    """What a `view` or `reshape` lists. A single argument may be a whole shape."""
    given = listed(reshape)
    if not given or setting(reshape, "order") is not None:
        return None
    return list(map(size_of, given)) if len(given) > 1 or constant(given[0]) == -1 else None


@transfer(facts.RESHAPES)
@of_input
def _reshaped(result: Result, shape: Shape) -> Shape:
    sizes = new_sizes(result)
    if sizes is None:
        return ANY_SHAPE
    kept = {each.factors: each for each in shape.front if each.factors}
    same = ((size, kept.get(size.factors or frozenset(), ANY_SIZE)) for size in sizes)
    return exactly(
        new._replace(layer=None, batch=new.batch or old.batch, batch_of=old.batch_of)
        for new, old in same
    )


@transfer(facts.PERMUTATIONS, facts.SWAPS, facts.MOVES_AXIS)
@of_input
def _transposed(result: Result, shape: Shape) -> Shape:
    order = [constant(each) for each in listed(result) or ()]
    if not order or any(type(each) is not int for each in order):
        return ANY_SHAPE
    if result.operation in facts.PERMUTATIONS or len(order) != 2:
        whole = shape.with_rank(len(order))
        return exactly(whole[axis] for axis in order) if whole.rank == len(order) else ANY_SHAPE
    if result.operation in facts.MOVES_AXIS:
        return shape.edited(order, lambda axes, old, new: axes.insert(new, axes.pop(old)))
    return shape.edited(order, _swap)


def _swap(axes: Axes, one: int, other: int) -> None:
    axes[one], axes[other] = axes[other], axes[one]


@transfer(operation_table("flatten"), ["torch.nn.Flatten"])
@of_input
def _flattened(result: Result, shape: Shape) -> Shape:
    given = setting(result, "start_dim", 0), setting(result, "end_dim", 1)
    start = int(bool(result.layer)) if given[0] is None else constant(given[0])
    end = -1 if given[1] is None else constant(given[1])
    if type(start) is not int or type(end) is not int:
        return ANY_SHAPE
    if shape.rank is None and end == -1 and start >= 0:
        return exactly([*(shape[axis] for axis in range(start)), ANY_SIZE])

    def merge(axes: Axes, first: int, last: int) -> None:
        axes[first : last + 1] = [product(axes[first : last + 1])]

    return shape.edited([start, end], merge)


@transfer(operation_table("unsqueeze"), ["numpy.expand_dims"])
@of_input
def _unsqueezed(result: Result, shape: Shape) -> Shape:
    axis = axis_given(result)
    return shape.inserted(axis, ONE) if type(axis) is int else ANY_SHAPE


@transfer(operation_table("squeeze"))
@of_input
def _squeezed(result: Result, shape: Shape) -> Shape:
    axis = axis_given(result)
    return shape.edited([axis], list.pop) if type(axis) is int else ANY_SHAPE


@transfer(facts.REDUCTIONS)
@of_input
def reduced(result: Result, shape: Shape) -> Shape:
    given, keeps = axis_given(result), setting(result, "keepdim", 1) or setting(result, "keepdims")
    places = list(given) if isinstance(given, tuple) else [given]
    is_kept = keeps is not None and constant(keeps)
    if any(type(each) is not int for each in places) or type(is_kept) is not bool:
        return ANY_SHAPE

    def drop(axes: Axes, *dropped: int) -> None:
        for place in sorted(dropped, reverse=True):
            axes[place : place + 1] = [ONE] if is_kept else []

    return shape.edited(places, drop)  # type: ignore[arg-type]


@transfer(["torch.cat", "torch.concat", "torch.stack"])
def _joined(result: Result) -> Shape | None:
    """The parts agree on the other axes, so the best known of them speaks for all."""
    axis, lists = axis_given(result, 0), infer(result.subject)
    boxes = [each for each in lists if isinstance(each, Container)]
    if type(axis) is not int or not boxes:
        return ANY_SHAPE
    parts = [shape_of(entry.operand) for each in boxes for entry in entries(each)]
    if not any(parts):
        return None if parts else ANY_SHAPE
    best = max(filter(None, parts), key=knowledge)
    if result.operation == "torch.stack":
        return best.inserted(axis, ANY_SIZE)
    return best.edited([axis], lambda axes, at: axes.__setitem__(at, ANY_SIZE))


def knowledge(shape: Shape) -> tuple[bool, bool, int]:
    has_part = any(each.batch or each.batch_of for each in shape.front)
    return shape.rank is not None, has_part, shape.rank or 0


def indexed(shape: Shape, subscript: cst.Subscript) -> Shape:
    """Only for plain slices, whole numbers, None and a leading `...`."""
    items = [each.slice for each in subscript.slice]
    is_from_end = isinstance(getattr(items[0], "value", None), cst.Ellipsis)
    items = items[:0:-1] if is_from_end else items
    place = -1 if is_from_end else 0
    onward = -1 if is_from_end else 1
    for item in items:
        if isinstance(item, cst.Slice):
            if item.lower or item.upper or item.step:
                shape = shape.edited([place], lambda axes, at: axes.__setitem__(at, ANY_SIZE))
            place += onward
        elif isinstance(item, cst.Index) and last_word(item.value) == "None":
            shape, place = shape.inserted(place, ONE), place + onward
        elif isinstance(item, cst.Index) and integer(item.value) is not None:
            shape = shape.edited([place], list.pop)
        else:
            return ANY_SHAPE
    return shape
