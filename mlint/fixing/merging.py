"""Choose fixes that can be applied together."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable

from mlint.base.findings import Edit, Fix

Position = tuple[int, int, int]


def merge(fixes: Iterable[Fix]) -> tuple[list[Edit], int]:
    """The edits of each fix that clashes with no earlier one, and how many fixes that is.

    An edit that two fixes share, such as an added import, is made once.
    """
    taken: dict[Edit, None] = {}
    ranges: list[tuple[Position, Position]] = []
    count = 0
    for fix in fixes:
        new = [edit for edit in fix.edits if edit not in taken]
        if not any(_clashes(_range(edit), ranges) for edit in new):
            count += 1
            for edit in new:
                taken[edit] = None
                ranges.insert(bisect_left(ranges, _range(edit)), _range(edit))
    return list(taken), count


def _range(edit: Edit) -> tuple[Position, Position]:
    cell, span = edit.cell or 0, edit.span
    return (cell, span.line, span.column), (cell, span.end_line, span.end_column)


def _clashes(new: tuple[Position, Position], ranges: list[tuple[Position, Position]]) -> bool:
    # Edits that only touch clash too, since their order would be a guess.
    index = bisect_left(ranges, new)
    neighbours = ranges[max(index - 1, 0) : index + 1]
    return any(start <= new[1] and new[0] <= end for start, end in neighbours)
