"""Whether new sizes keep the order of the old ones, as a reshape needs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence

from mlint.domains.axes.symbols import Shape, Size

_Powers = Counter[Hashable]


def moved_size(old: Shape, new: Sequence[Size]) -> Size | None:
    """One of `new` that is read from a shape, and has changed places with another size.

    A reshape keeps the order of the elements. So an axis is only kept if the sizes before it have
    the same product in both shapes, and likewise those after it.
    """
    sources, targets = [[s for s in sizes if not s.is_one] for sizes in (old.front, new)]
    if _repeats_a_size(sources, targets):
        return None
    sources = sources[_dropped_in_front(sources, targets) :]
    for place, size in enumerate(targets):
        for key in size.powers if size.label and min(size.powers.values(), default=0) > 0 else ():
            homes = [n for n, each in enumerate(sources) if each.powers[key]]
            is_single = sum(bool(each.powers[key]) for each in targets) == 1
            if len(homes) != 1 or not is_single or sources[homes[0]].powers != Counter([key]):
                continue
            was, now = _Sides(sources, homes[0], key), _Sides(targets, place, key)
            if _has_moved(was, now, is_whole=old.rank is not None):
                return size
    return None


def _repeats_a_size(old: Sequence[Size], new: Sequence[Size]) -> bool:
    """Then several axes are equally long, and a size does not tell which of them it stands for."""
    gained = +_difference(new, old)
    return any(key in gained for size in old if size.label for key in +size.powers)


def _dropped_in_front(old: Sequence[Size], new: Sequence[Size]) -> int:
    """How many leading axes the new sizes leave out, which is right if each of them is 1."""
    listed = {key for size in new for key in size.powers}
    count = next((n for n, size in enumerate(old) if not listed.isdisjoint(size.powers)), 0)
    is_rearranged = len(old) == len(new) and all(listed >= each.powers.keys() for each in old[1:])
    if not count or is_rearranged or old[count].powers.keys().isdisjoint(new[0].powers):
        return 0
    has_rest = not all(size.factors for size in new)  # A -1 takes in an axis that is known of.
    return 0 if has_rest and any(size.label or size.batch for size in old[:count]) else count


class _Sides:
    """The sizes around one symbol. Those that share its axis may lie on either side."""

    def __init__(self, sizes: Sequence[Size], place: int, key: Hashable) -> None:
        self.before, self.after = sizes[:place], sizes[place + 1 :]
        self.beside = sizes[place].powers - Counter([key])


def _has_moved(was: _Sides, now: _Sides, is_whole: bool) -> bool:
    if _is_overtaken(was.before, now.before, now.beside) and _has_room(now.after, was.after):
        return True
    if not is_whole:
        return bool(now.after or not was.before) and _has_gained(was.before, now.before, False)
    is_named = all(size.label or size.is_resized for size in was.after)
    if is_named and _is_overtaken(was.after, now.after, now.beside):
        return _has_room(now.before, was.before)
    is_inner = bool(was.before and now.after)
    return _has_gained(was.before, now.before, is_inner) and _has_room(was.after, now.after)


def _is_overtaken(old: Sequence[Size], new: Sequence[Size], beside: _Powers) -> bool:
    """Whether this side has lost a size, and has nothing that could stand for it."""
    if not all(size.factors for size in (*old, *new)):
        return False
    lost = _difference(old, new)
    is_part = all(power >= 0 for power in lost.values())
    return is_part and bool(+lost - beside) and not beside - lost


def _has_gained(old: Sequence[Size], new: Sequence[Size], counts_unknown: bool) -> bool:
    """Whether this side has all that it had, and more."""
    if not all(size.factors for size in old):
        return False
    gained = _difference(new, old)
    has_unknown = counts_unknown and not all(size.factors for size in new)
    return all(power >= 0 for power in gained.values()) and (bool(+gained) or has_unknown)


def _has_room(more: Sequence[Size], less: Sequence[Size]) -> bool:
    """Whether `more` holds anything beyond `less`. If not, what seems to have moved is 1."""
    return not all(size.factors for size in more) or bool(+_difference(more, less))


def _difference(ones: Sequence[Size], others: Sequence[Size]) -> _Powers:
    powers: _Powers = Counter()
    for size in ones:
        powers.update(size.powers)
    for size in others:
        powers.subtract(size.powers)
    return powers
