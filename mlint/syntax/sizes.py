"""Two marks for the rules about axes, as reshapes and softmaxes are everywhere."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from itertools import chain
from typing import Any

_RESHAPING = frozenset({"view", "reshape"})
_TRANSPOSING = frozenset({"permute", "transpose", "swapaxes", "movedim", "moveaxis", "T"})
_SECOND_IS_OUTPUTS = ("Linear", "Conv")
_COUNTS_OUTPUTS = re.compile(r"out|cla|cls|unit|filter|label|target|action|_nc$", re.I)

_Place = tuple[int, int | None]  # an axis, and the rank if that is known


def displaces_a_size(
    nodes: dict[type, list[Any]], names: frozenset[str], aliases: Mapping[str, str]
) -> bool:
    """Whether a reshape that is not chained to a transposition lists a size that the code reads
    from a shape, either at another place than it is read from, or after axes have been moved."""
    calls = [node for node in nodes[ast.Call] if _callee(node, aliases) in _RESHAPING]
    calls = [call for call in calls if not _is_transposed(getattr(call.func, "value", None))]
    places = _named_places(nodes[ast.Assign]) if calls else {}
    moves = [_start(node) for node in nodes[ast.Call] if _callee(node, aliases) in _TRANSPOSING]
    moves += [(0, 0)] * ("T" in names)
    for call in calls:
        axes = [[_places_in(f, places) for f in _factors(size)] for size in _listed_sizes(call)]
        is_moved = any(start < _start(call) for start in moves) and not _is_projected(call)
        for position, factors in enumerate(axes if len(axes) > 1 else ()):
            for place in (place for factor in factors for place in factor):
                if is_moved or not _is_in_place(place, axes, position):
                    return True
    return False


def _is_in_place(place: _Place, axes: list[list[list[_Place]]], position: int) -> bool:
    """As many factors precede it as axes did, or only the last of the old axes follow it."""
    (axis, rank), spread = place, len(axes[position])
    before, after = sum(map(len, axes[:position])), list(chain(*axes[position + 1 :]))
    from_end = axis if axis < 0 else axis - rank if rank else None
    if from_end is not None and all(after) and 0 <= -from_end - 1 - len(after) < spread:
        return True
    return 0 <= axis - before < spread


def _factors(size: Any) -> list[Any]:
    if type(size) is ast.BinOp and type(size.op) is ast.Mult:
        return [*_factors(size.left), *_factors(size.right)]
    return [] if _is_one(size) else [size]


def _listed_sizes(call: ast.Call) -> list[Any]:
    given = [*call.args, *(each.value for each in call.keywords if each.arg in ("shape", "size"))]
    return given[-1].elts if given and isinstance(given[-1], ast.Tuple | ast.List) else given


def _named_places(assignments: list[Any]) -> dict[str, list[_Place]]:
    places: dict[str, list[_Place]] = {}
    for node in sorted(assignments, key=_start):
        target, value = node.targets[0], node.value
        names = getattr(target, "elts", [target])
        values = getattr(value, "elts", [value]) if type(target) is ast.Tuple else [value]
        for position, name in enumerate(names):
            if len(values) == len(names):
                found = [p for f in _factors(values[position]) for p in _places_in(f, places)]
            else:
                found = _unpacked(value, position, len(names))
            if found and type(name) is ast.Name:
                places.setdefault(name.id, []).extend(found[:8])
    return places


def _unpacked(value: Any, position: int, count: int) -> list[_Place]:
    if type(value) is ast.Subscript and type(value.slice) is ast.Slice:
        return [((_number(value.slice.lower) or 0) + position, None)] * _is_shape(value.value)
    return [(position, count)] * _is_shape(value)


def _places_in(size: Any, named: dict[str, list[_Place]]) -> list[_Place]:
    kind, axis = type(size), None
    if kind is ast.Name:
        return named.get(size.id, [])
    if kind is ast.Subscript and _is_shape(size.value):
        axis = _number(size.slice)
    elif kind is ast.Call and _word(size.func) == "size" and size.args:
        axis = _number(size.args[0])
    return [] if axis is None else [(axis, None)]


def _is_shape(node: Any) -> bool:
    if type(node) is ast.Call:
        return _word(node.func) == "size"
    word = _word(node)
    return word == "shape" or (type(node) is ast.Name and ("shape" in word or "size" in word))


def _is_transposed(node: Any) -> bool:
    while type(node) is ast.Call and _word(node.func) == "contiguous":
        node = getattr(node.func, "value", None)
    return type(node) is ast.Call and _word(node.func) in _TRANSPOSING


def _is_projected(call: ast.Call) -> bool:
    """`self.query(x).view(...)` is how heads are split."""
    inner = getattr(call.func, "value", None)
    holder = getattr(getattr(inner, "func", None), "value", None)
    return type(inner) is ast.Call and _word(holder) == "self"


def has_single_output(nodes: dict[type, list[Any]], aliases: Mapping[str, str]) -> bool:
    """Whether an argument, an attribute or a default is a 1 that may be a number of outputs."""
    named: list[tuple[str | None, Any]] = []
    for call in nodes[ast.Call]:
        if call.keywords:
            named += [(each.arg, each.value) for each in call.keywords]
        if call.args and (word := _callee(call, aliases)) < "_" and _builds_one_output(call, word):
            return True
    for signature in nodes[ast.arguments]:
        names = [each.arg for each in reversed(signature.args)]
        named += zip(names, reversed(signature.defaults), strict=False)
    named += [(getattr(each.targets[0], "attr", ""), each.value) for each in nodes[ast.Assign]]
    ones = [name for name, value in named if type(value) is ast.Constant and value.value == 1]
    return any(_COUNTS_OUTPUTS.search(name or "") for name in ones)


def _builds_one_output(call: Any, word: str) -> bool:
    if word == "Parameter" and call.args:
        made = (node for node in ast.walk(call.args[0]) if type(node) is ast.Call and node.args)
        return any(_is_one(size) for each in made for size in _listed_sizes(each)[1:][-1:])
    if any(part in word for part in _SECOND_IS_OUTPUTS):
        return any(map(_is_one, call.args[1 if word[-1] == "d" else 0 : 2]))
    is_torchs = _word(getattr(call.func, "value", None)) == "nn"
    return word[:1].isupper() and not is_torchs and any(map(_is_one, call.args))


def _is_one(node: Any) -> bool:
    return type(node) is ast.Constant and node.value == 1 and type(node.value) is int


def _number(node: Any) -> int | None:
    if type(node) is ast.UnaryOp and type(node.op) is ast.USub:
        return -(_number(node.operand) or 0)
    return node.value if type(node) is ast.Constant and type(node.value) is int else None


def _start(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _callee(call: Any, aliases: Mapping[str, str]) -> str:
    function = call.func
    return aliases.get(function.id, function.id) if type(function) is ast.Name else _word(function)


def _word(node: Any) -> str:
    return getattr(node, "attr", None) or getattr(node, "id", "")
