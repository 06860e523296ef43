"""`Rows`: a source's rows, and the steps that they have gone through."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from mlint.domains.rows.history import Fit, current_fits
from mlint.domains.rows.objects import components, estimators_of, given, maker_word
from mlint.syntax import cst
from mlint.values.constants import constant
from mlint.values.identity import is_same
from mlint.values.model import At, Instance, Result, Value, Values


@dataclass(frozen=True)
class Cut:
    """One side of a split."""

    split: Result | Instance
    is_held_out: bool
    splitter: str = ""  # the class that makes the folds, if it is one of them
    loop: cst.CSTNode | None = None  # over the folds

    @property
    def node(self) -> cst.CSTNode:
        assert self.split.node
        return self.split.node


@dataclass(frozen=True)
class Narrowing:
    """Some of the rows, perhaps. Equal keys pick the same ones."""

    key: Values


@dataclass(frozen=True)
class Copying:
    """Rows are repeated, or made up from their neighbours."""

    made: Result


@dataclass(frozen=True)
class Transform:
    """A transformer is applied, or the columns that it chose are picked."""

    at: At
    transformer: Values
    columns: frozenset[str] | None = None  # that it is written to, if they are known

    @property
    def fits(self) -> tuple[Fit, ...]:
        """Those of the model itself, for `SelectFromModel(model, prefit=True)`."""
        borrowers = [
            each for each in self.transformer if constant(given(each, None, "prefit")) is True
        ]
        fitted = (
            estimators_of(given(borrowers[0], 0, "estimator")) if borrowers else self.transformer
        )
        return current_fits(fitted, self.at)

    @property
    def classes(self) -> frozenset[str]:
        return frozenset(map(maker_word, self.transformer.each(components))) - {""}


@dataclass(frozen=True)
class Overwrite:
    """Some columns are assigned in a way that mlint does not follow."""


RowStep: TypeAlias = "Cut | Narrowing | Copying | Transform | Overwrite"
_Kind = TypeVar("_Kind")


@dataclass(frozen=True)
class Rows:
    source: Value
    steps: tuple[RowStep, ...] = ()

    def then(self, *steps: RowStep) -> Rows:
        """A loop takes a step only once, so that there are only so many."""
        return Rows(self.source, tuple(dict.fromkeys((*self.steps, *steps))))

    def all(self, kind: type[_Kind]) -> list[_Kind]:
        return [step for step in self.steps if isinstance(step, kind)]

    def until(self, step: RowStep) -> Rows:
        return Rows(self.source, self.steps[: self.steps.index(step)])

    def since(self, step: RowStep) -> Rows:
        return Rows(self.source, self.steps[self.steps.index(step) + 1 :])

    def within(self, whole: Rows) -> list[Cut | Narrowing] | None:
        """What picks these out of `whole`. None unless they are known to lie inside it."""
        # An index that both have is a list of columns, or a filter that may come first or last.
        shared = set(self.all(Narrowing)) & set(whole.all(Narrowing))
        own, theirs = ([p for p in rows._picks() if p not in shared] for rows in (self, whole))
        if len(theirs) > len(own) or not is_same(self.source, whole.source):
            return None
        return own[len(theirs) :] if all(map(_is_same_pick, own, theirs)) else None

    def are(self, other: Rows) -> bool:
        return self.within(other) == []

    def side_of(self, cut: Cut) -> Cut | None:
        """Their own side of the same split."""
        return next((own for own in self.all(Cut) if is_same(own.split, cut.split)), None)

    def _picks(self) -> list[Cut | Narrowing]:
        return [step for step in self.steps if isinstance(step, Cut | Narrowing)]


def _is_same_pick(one: Cut | Narrowing, other: Cut | Narrowing) -> bool:
    if isinstance(one, Cut) and isinstance(other, Cut):
        return one.is_held_out == other.is_held_out and is_same(one.split, other.split)
    return one == other
