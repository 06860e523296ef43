"""The variables that an assignment, a pattern or a signature binds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlint.syntax import cst
from mlint.syntax.trees import children

Path = tuple[int | None, ...]  # indexes into the value; None stands for `*rest`


def unpacked(
    target: cst.BaseExpression, value: cst.BaseExpression | None, pair_up: bool = False
) -> list[tuple[cst.BaseExpression, cst.BaseExpression | None, Path]]:
    """Each single target, with the value and the path into it that it receives.

    With `pair_up`, `a, b = x, y` is read as two plain assignments.
    """
    if type(target) is not cst.Tuple and type(target) is not cst.List:
        return [(target, value, ())]
    pending: list[tuple[cst.BaseExpression, cst.BaseExpression | None, Path]]
    pending, found = [(target, value, ())], []
    while pending:
        target, value, path = pending.pop()
        if not isinstance(target, (cst.Tuple, cst.List)):
            found.append((target, value, path))
            continue
        indexes = _indexes(target.elements)
        parts = value.elements if isinstance(value, cst.Tuple | cst.List) else ()
        is_paired = pair_up and None not in indexes and _indexes(parts) == indexes
        for place in reversed(range(len(indexes))):
            inner = target.elements[place].value
            if is_paired:
                pending.append((inner, parts[place].value, ()))
            else:
                pending.append((inner, value, (*path, indexes[place])))
    return found


def captures(pattern: cst.CSTNode) -> Iterator[tuple[cst.Name, Path | None]]:
    """The names in a `case`, each with its path into the subject if it has a simple one."""
    pending: list[tuple[cst.CSTNode, Path | None]] = [(pattern, ())]
    while pending:
        node, path = pending.pop()
        if isinstance(node, cst.MatchAs | cst.MatchStar) and node.name:
            yield node.name, path
        elif isinstance(node, cst.MatchMapping) and node.rest:
            yield node.rest, None
        if isinstance(node, cst.MatchList | cst.MatchTuple) and path is not None:
            indexes = _indexes(node.patterns)
            pending += zip(node.patterns, ((*path, index) for index in indexes), strict=True)
        else:
            is_opened = isinstance(node, cst.MatchClass | cst.MatchMapping)
            pending += ((child, None if is_opened else path) for child in children(node))


def parameters_of(signature: cst.Parameters) -> list[cst.Param]:
    named = (
        *signature.posonly_params,
        *signature.params,
        signature.star_arg,
        *signature.kwonly_params,
        signature.star_kwarg,
    )
    return [parameter for parameter in named if isinstance(parameter, cst.Param)]


def _indexes(elements: Sequence[cst.CSTNode]) -> list[int | None]:
    indexes: list[int | None] = []
    offset = 0
    for place, element in enumerate(elements):
        if isinstance(element, cst.StarredElement | cst.MatchStar):
            indexes.append(None)
            offset = len(elements)
        else:
            indexes.append(place - offset)
    return indexes
