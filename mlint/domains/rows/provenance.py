"""Which rows a value holds. Arithmetic, or a call that no table knows, starts a new source."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from mlint.domains.rows.history import TableWrite, rows_argument, writes_before
from mlint.domains.rows.indexing import choices, column_index, column_names, row_picks
from mlint.domains.rows.objects import components, estimators_of, given, maker_word
from mlint.domains.rows.steps import Copying, Cut, Narrowing, Overwrite, Rows, RowStep, Transform
from mlint.facts import estimators, frames
from mlint.semantic.memo import query
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.values.constants import constant
from mlint.values.containers import entries
from mlint.values.identity import before
from mlint.values.inference import infer
from mlint.values.model import (
    At,
    Constant,
    Container,
    Instance,
    Operand,
    Part,
    Result,
    Unknown,
    Value,
    invocations_of,
    only,
)

_TRANSFORMS = frozenset({".transform", ".fit_transform"})
_KEEPING_ROWS = frames.ROW_KEEPERS | frames.DATASET_KEEPERS | frames.CONCATENATIONS
_MAX_WAYS = 24  # by which rows reach one value; the first are kept


def rows_of(operand: Operand | None) -> tuple[Rows, ...]:
    """One for each way in which rows may reach it, on a branch or as a part of it."""
    return _rows_at(operand) if isinstance(operand, At) else ()


def held_out_from(rows: Rows, fitted: Sequence[Rows]) -> Cut | None:
    """The split that holds `rows` out, if a fit on `fitted` has seen them all the same."""
    for whole in fitted:
        for cut in rows.within(whole) or ():
            # Where one branch makes the split and the other does not, the fit follows suit.
            if isinstance(cut, Cut) and cut.is_held_out and not any(f.side_of(cut) for f in fitted):
                return cut
    return None


@query(start=())
def _rows_at(at: At) -> tuple[Rows, ...]:
    return _limited(rows for value in infer(at) for rows in _rows_in(value, at))


def _limited(found: Iterable[Rows]) -> tuple[Rows, ...]:
    return tuple(dict.fromkeys(found))[:_MAX_WAYS]


@query(start=())
def _rows_in(value: Value, at: At) -> tuple[Rows, ...]:
    """With what has been written into it by the time that `at` runs."""
    if isinstance(value, Unknown | Constant):
        return ()
    if isinstance(value, Container):
        return _limited(rows for entry in entries(value) for rows in _held(entry.operand, at))
    found: Iterable[Rows] | None = None
    if isinstance(value, Part):
        found = _of_part(value, at)
    elif isinstance(value, Result | Instance) and value.invocation:
        found = _of_call(value)
    written = [step for write in writes_before(value, at) for step in _written(write)]
    return _limited(rows.then(*written) for rows in _limited(found or ()) or [Rows(value)])


def _held(operand: Operand, at: At) -> Iterable[Rows]:
    if isinstance(operand, At):
        return _rows_at(operand)
    return (rows for value in infer(operand) for rows in _rows_in(value, at))


def _written(write: TableWrite) -> list[RowStep]:
    target, context = write.store.target, write.context
    if isinstance(target, cst.Attribute):
        columns: frozenset[str] | None = frozenset({target.attr.value})
    else:
        index = column_index(target)
        columns = column_names(At(index, context) if index else None)
    made = before(infer(write.store.value, context), frames.CONVERSIONS).made_by(_TRANSFORMS)
    steps: list[RowStep] = [_transform(each, columns) for each in made if isinstance(each, Result)]
    return steps or [Overwrite()]


def _transform(made: Result, columns: frozenset[str] | None = None) -> Transform:
    assert isinstance(made.node, cst.Call)
    return Transform(At(made.node, made.context), estimators_of(made.subject), columns)


def _of_call(made: Result | Instance) -> Iterable[Rows]:
    assert made.invocation
    operation = made.operation
    is_method = isinstance(made, Result) and operation.startswith(".")
    first = made.subject if isinstance(made, Result) and is_method else given(made, 0, "data")
    if operation in _KEEPING_ROWS:
        return rows_of(first)
    if not isinstance(made, Result):
        return ()
    if maker_word(made) in estimators.SPLIT_FUNCTIONS:
        return (*_side(made, 0), *_side(made, 1))
    if (
        operation == ".apply"
        and isinstance(f := given(made, 0), At)
        and isinstance(f.node, cst.Lambda)
    ):
        # As in `table.groupby("y").apply(lambda group: group.sample(n, replace=True))`.
        return (rows for rows in rows_of(At(f.node.body, f.context)) if rows.all(Copying))
    if operation == ".append":
        return (*rows_of(first), *rows_of(given(made, 0, "other")))
    if operation in _TRANSFORMS:
        inputs = rows_of(rows_argument(made.invocation.call, made.context))
        return (rows.then(_transform(made)) for rows in inputs)
    if operation == ".drop" and (dropped := _dropped_columns(made)) is not None:
        return (_without(rows, column_names(dropped)) for rows in rows_of(first))
    if operation in frames.ROW_PICKERS or maker_word(made) in ("resample", "shuffle"):
        return _resampled(made, first)
    return ()


def _dropped_columns(drop: Result) -> At | None:
    named = given(drop, None, "columns")
    if named is None and constant(given(drop, 1, "axis")) in (1, "columns"):
        named = given(drop, 0, "labels")
    return named if isinstance(named, At) else None


def _without(rows: Rows, dropped: frozenset[str] | None) -> Rows:
    gone = [t for t in rows.all(Transform) if t.columns and dropped and t.columns <= dropped]
    return Rows(rows.source, tuple(step for step in rows.steps if step not in gone))


def _only(rows: Rows, kept: frozenset[str] | None) -> Rows:
    gone = [t for t in rows.all(Transform) if t.columns and kept and not t.columns & kept]
    return Rows(rows.source, tuple(step for step in rows.steps if step not in gone))


def _resampled(made: Result, table: Operand | None) -> Iterator[Rows]:
    step = Copying(made) if _copies_rows(made) else Narrowing(only(made))
    return (rows.then(step) for rows in rows_of(table))


def _copies_rows(made: Result) -> bool:
    replaces = given(made, None, "replace")
    if made.operation == ".sample":
        return constant(replaces) is True
    if made.operation[1:] in estimators.RESAMPLING_METHODS:
        samplers = estimators_of(made.subject).each(components)
        return any(maker_word(each) in estimators.OVERSAMPLERS for each in samplers)
    if made.operation == "?.resample":  # Signal libraries have one too.
        return given(made, None, "n_samples") is not None and constant(replaces) is not False
    is_sklearn = made.operation == "sklearn.utils.resample"
    return is_sklearn and (replaces is None or constant(replaces) is True)


def _of_part(part: Part, at: At) -> Iterable[Rows]:
    whole = part.whole
    if isinstance(whole, Result) and isinstance(part.key, int) and whole.invocation:
        if maker_word(whole) in estimators.SPLIT_FUNCTIONS:
            return _side(whole, part.key)
        is_sampler = whole.operation[1:] in estimators.RESAMPLING_METHODS
        is_many = maker_word(whole) in ("resample", "shuffle") and given(whole, 1) is not None
        if is_sampler or is_many:
            return _resampled(whole, given(whole, part.key, "y" if part.key else "X"))
    node = part.node
    if not isinstance(node, cst.Attribute | cst.Subscript):
        return ()
    place = _place(node, at)
    inside = _rows_in(whole, place or at)
    if f".{part.attribute}" in frames.CONVERSIONS:
        return inside
    if part.attribute or isinstance(part.key, str):
        # Of something that nothing is known about, it may as well be a table of its own.
        name = frozenset({part.attribute or str(part.key)})
        return (_only(rows, name) for rows in inside if rows.steps)
    if isinstance(node, cst.Attribute) or isinstance(part.key, int):
        return ()
    return _indexed(inside, node, place)


def _place(node: cst.BaseExpression, reader: At) -> At | None:
    """`node` in its own context, if it lies in the reader's function or in one that called it."""
    ways = [reader, *(At(each.call, each.context) for each in invocations_of(reader.context))]
    return next(
        (At(node, way.context) for way in ways if scope_of(way.node) is scope_of(node)), None
    )


def _indexed(inside: Iterable[Rows], node: cst.Subscript, place: At | None) -> Iterator[Rows]:
    context = place.context if place else None
    index = column_index(node)
    chosen = choices(infer(index, context), context) if index else []
    names = column_names(At(index, context) if index else None)
    picks = row_picks(node, context)
    for rows in inside:
        kept = _only(rows, names).then(*chosen)
        yield from (kept.then(pick) for pick in picks if _is_new(pick, rows)) if picks else [kept]


def _side(split: Result, position: int) -> Iterator[Rows]:
    is_dataset = maker_word(split) == "random_split"
    table = given(split, 0, "dataset") if is_dataset else given(split, position // 2)
    cut = Cut(split, position != 0 if is_dataset else position % 2 == 1)
    inside = rows_of(table) if position >= 0 else ()
    return (rows.then(cut) for rows in inside if _is_new(cut, rows))


def _is_new(pick: Cut | Narrowing, rows: Rows) -> bool:
    """What a loop splits again lies on no one side of that split."""
    return not isinstance(pick, Cut) or not rows.side_of(pick)
