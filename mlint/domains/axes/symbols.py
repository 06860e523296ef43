"""Sizes as products of symbols, and shapes of which only a part may be known."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple, TypeAlias

from mlint.syntax import cst
from mlint.values.model import Result

REACH = 6  # How many axes from either end are followed while the rank is unknown.

Factors: TypeAlias = "frozenset[tuple[Hashable, int]]"  # each symbol with its power


class Size(NamedTuple):
    """The length of an axis, and what is known of its part."""

    factors: Factors | None = None  # None if it is not known; empty for 1
    label: cst.CSTNode | None = None  # where the code reads it from a shape
    layer: Result | None = None  # It is the number of outputs of this.
    batch: cst.CSTNode | None = None  # This shows that it is the batch.
    batch_of: Result | None = None  # This sequence layer has taken it for the batch.
    is_resized: bool = False  # It is interpolated, which nobody does to get a single value.

    @property
    def is_one(self) -> bool:
        return self.factors is not None and not self.factors

    @property
    def powers(self) -> Counter[Hashable]:
        return Counter(dict(self.factors or ()))


ONE, ANY_SIZE = Size(frozenset()), Size()
_UNKNOWN = (ANY_SIZE,) * REACH
Axes: TypeAlias = list[Size]


def symbol(key: Hashable) -> Size:
    return Size(frozenset({(key, 1)}))


def product(sizes: Iterable[Size], divisor: Size = ONE) -> Size:
    sizes = [each for each in sizes if not each.is_one]
    if len(sizes) == 1 and divisor.is_one:
        return sizes[0]
    if any(each.factors is None for each in (*sizes, divisor)):
        return ANY_SIZE
    powers = {key: -power for key, power in divisor.factors or ()}
    for each in sizes:
        for key, power in each.factors or ():
            powers[key] = powers.get(key, 0) + power
    label = next((each.label for each in sizes if each.label), None)
    return Size(frozenset(item for item in powers.items() if item[1]), label)


@dataclass(slots=True)  # Never changed, but a frozen one is slow to make.
class Shape:
    """With no rank, `front` and `back` are the first and the last axes, and may overlap."""

    front: tuple[Size, ...] = ()
    back: tuple[Size, ...] = ()
    rank: int | None = None

    def __getitem__(self, axis: int) -> Size:
        side = self.front if axis >= 0 else self.back
        return side[axis] if -len(side) <= axis < len(side) else ANY_SIZE

    def with_rank(self, rank: int | None) -> Shape:
        if rank is None or self.rank is not None:
            return self
        pairs = ((self[n], self[n - rank]) for n in range(rank))
        return exactly(back if back.layer or front == ANY_SIZE else front for front, back in pairs)

    def with_last(self, size: Size) -> Shape:
        if self.rank:
            return exactly([*self.front[:-1], size])
        return Shape(self.front, (*self.back[:-1], size))

    def with_axis(self, axis: int, size: Size) -> Shape:
        if self.rank is not None:
            return self.edited([axis], lambda axes, at: axes.__setitem__(at, size))
        front, back = [self[n] for n in range(REACH)], [self[n] for n in range(-REACH, 0)]
        if -REACH <= axis < REACH:
            (front if axis >= 0 else back)[axis] = size
        return Shape(tuple(front), tuple(back))

    def edited(self, places: Sequence[int], edit: Callable[..., object]) -> Shape:
        """After `edit(axes, *places)`. With no rank, only the end that they count from is kept."""
        from_front = all(place >= 0 for place in places)
        if self.rank is not None:
            axes = list(self.front)
        elif from_front or all(place < 0 for place in places):
            axes = [self[n] for n in (range(REACH) if from_front else range(-REACH, 0))]
        else:
            return ANY_SHAPE
        if not all(-len(axes) <= place < len(axes) for place in places):
            return ANY_SHAPE
        edit(axes, *(place % len(axes) for place in places))
        if self.rank is not None:
            return exactly(axes)
        return Shape(front=tuple(axes)) if from_front else Shape(back=tuple(axes))

    def inserted(self, place: int, size: Size) -> Shape:
        if place == self.rank:
            return exactly([*self.front, size])
        if self.rank is not None and place == -self.rank - 1:
            return exactly([size, *self.front])
        shape = self.edited([place], lambda axes, at: axes.insert(at + (place < 0), size))
        return replace(shape, front=self.front[:1]) if place == -1 and not self.rank else shape

    def named(self, key: Hashable) -> Shape:
        """With a symbol of its own for each size that is not known."""

        def known(size: Size, axis: int) -> Size:
            return Size(frozenset((((key, axis), 1),)), *size[1:]) if size.factors is None else size

        if self.rank is not None:
            return exactly(map(known, self.front, count()))
        front, back = (self.front + _UNKNOWN)[:REACH], (_UNKNOWN + self.back)[-REACH:]
        return Shape(tuple(map(known, front, count())), tuple(map(known, back, count(-REACH))))


ANY_SHAPE = Shape()


def exactly(sizes: Iterable[Size]) -> Shape:
    axes = tuple(sizes)
    return Shape(axes, axes, len(axes))


def common(shapes: Sequence[Shape]) -> Shape:
    """What holds for each of them."""
    if len(shapes) == 1:
        return shapes[0]

    # A path that skips a layer, as a loop over layers may, says nothing against what that shows.
    taken = [shape for shape in shapes if any(each.batch_of for each in shape.front)]
    shown = [shape for shape in shapes if any(each.batch for each in shape.front)]

    def size(axis: int) -> Size:
        sizes = [shape[axis] for shape in shapes]
        first = sizes[0]
        if sizes.count(first) == len(sizes):
            return first
        return Size(
            first.factors if all(each.factors == first.factors for each in sizes) else None,
            first.label if all(each.label is first.label for each in sizes) else None,
            first.layer if all(each.layer for each in sizes) else None,
            shown[0][axis].batch if shown and all(s[axis].batch for s in shown) else None,
            taken[0][axis].batch_of if taken and all(s[axis].batch_of for s in taken) else None,
            all(each.is_resized for each in sizes),
        )

    rank = shapes[0].rank
    if rank is not None and all(shape.rank == rank for shape in shapes):
        return exactly(map(size, range(rank)))
    return Shape(tuple(map(size, range(REACH))), tuple(map(size, range(-REACH, 0))))
