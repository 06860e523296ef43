"""What a subscript picks out of a table."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.rows.objects import estimators_of, maker_word
from mlint.domains.rows.steps import Cut, Narrowing, Transform
from mlint.facts import estimators, frames
from mlint.semantic.flow import ancestors
from mlint.semantic.memo import query
from mlint.syntax import cst
from mlint.syntax.trees import last_word
from mlint.values.constants import constants
from mlint.values.containers import contents
from mlint.values.identity import before
from mlint.values.inference import infer
from mlint.values.model import (
    EACH,
    At,
    Constant,
    Container,
    Context,
    Instance,
    Part,
    Result,
    Value,
    Values,
    only,
)


def row_picks(node: cst.Subscript, context: Context) -> list[Cut | Narrowing]:
    """Each way in which it may narrow the rows. There is none if it picks only columns."""
    first = node.slice[0].slice
    if not isinstance(first, cst.Index):
        is_whole = isinstance(first, cst.Slice) and not (first.lower or first.upper or first.step)
        return [] if is_whole else [Narrowing(only(Part(node, Constant(node, None), "", EACH)))]
    keys = infer(first.value, context)
    folds: list[Cut | Narrowing] = [cut for key in keys if (cut := _fold(key))]
    is_label = column_index(node) is first.value and keys and all(map(_names_columns, keys))
    return folds or ([] if is_label or isinstance(first.value, cst.Ellipsis) else [Narrowing(keys)])


def column_index(node: cst.Subscript) -> cst.BaseExpression | None:
    """The part of it that may name columns."""
    last = node.slice[-1].slice
    is_rows = len(node.slice) == 1 and last_word(node.value) in ("loc", "iloc")
    return last.value if isinstance(last, cst.Index) and not is_rows else None


def column_names(index: At | None) -> frozenset[str] | None:
    """None unless all are known."""
    found = constants(index) if index else ()
    names = [name for each in found for name in (each if isinstance(each, tuple) else [each])]
    return frozenset(names) if names and all(isinstance(name, str) for name in names) else None


def _names_columns(key: Value) -> bool:
    if isinstance(key, Container):
        return all(map(_names_columns, contents(only(key))))
    if isinstance(key, Constant):
        return isinstance(key.value, str)
    sources = before(only(key), frames.CONVERSIONS | {"[]", ".drop", ".difference"})
    is_listed = all(isinstance(each, Part) and each.attribute == "columns" for each in sources)
    return is_listed or bool(choices(only(key), None))


def _fold(key: Value) -> Cut | None:
    """`train` and `test` in `for train, test in folds.split(X)`, or a split's row numbers."""
    if isinstance(key, Part) and isinstance(key.whole, Result) and key.key in (0, 1):
        is_split = maker_word(key.whole) == "train_test_split"
        return Cut(key.whole, key.key == 1) if is_split else None
    pair = key.whole if isinstance(key, Part) and key.key in (0, 1) else None
    if not isinstance(key, Part) or not isinstance(pair, Part) or pair.attribute:
        return None
    folds = pair.whole
    if not isinstance(folds, Result | Instance):
        return None
    splitters = infer(folds.subject) if isinstance(folds, Result) else only(folds)
    is_split = isinstance(folds, Instance) or folds.operation == ".split"
    words = [word for word in map(maker_word, splitters) if word in estimators.SPLITTERS]
    loop = next((outer for outer in ancestors(key.node) if isinstance(outer, cst.For)), None)
    return Cut(folds, key.key == 1, words[0], loop) if is_split and words else None


def choices(keys: Values, context: Context) -> list[Transform]:
    """The selectors that chose these columns, as in `X.columns[selector.get_support()]`."""
    return [each for key in keys for each in _choices(key, context)]


@query(start=())
def _choices(key: Value, context: Context) -> tuple[Transform, ...]:
    return tuple(dict.fromkeys(_chosen(key, context)))


def _chosen(key: Value, context: Context) -> Iterator[Transform]:
    if isinstance(key, Container) and key.maker == "list":
        yield from choices(contents(only(key)), context)
    elif isinstance(key, Result) and isinstance(key.node, cst.Call):
        if key.operation[1:] in estimators.SELECTED_COLUMNS:
            yield from _by_selector(At(key.node, key.context), estimators_of(key.subject))
        elif key.operation in frames.CONVERSIONS:
            yield from choices(infer(key.subject), key.context)
    elif isinstance(key, Part) and isinstance(key.node, cst.BaseExpression):
        if key.attribute in estimators.SELECTED_COLUMNS:
            yield from _by_selector(At(key.node, context), estimators_of(only(key.whole)))
            return
        yield from _choices(key.whole, context)
        last = key.node.slice[-1].slice if isinstance(key.node, cst.Subscript) else None
        if isinstance(last, cst.Index):
            yield from choices(infer(last.value), context)


def _by_selector(at: At, selector: Values) -> Iterator[Transform]:
    if any(maker_word(each) in estimators.SELECTORS for each in selector):
        yield Transform(at, selector)
