"""How the rows that a model is run on were prepared, against those that it learned from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlint.domains.rows.history import Fit
from mlint.domains.rows.objects import given
from mlint.domains.rows.provenance import rows_of
from mlint.domains.rows.steps import Cut, Overwrite, Rows, Transform
from mlint.facts.estimators import SCALERS, STATEFUL
from mlint.values.constants import constant


class Refit(NamedTuple):
    step: Transform  # of the rows that the model is run on
    again: Fit  # on those rows
    firsts: list[Fit]  # that the training rows went through instead


class HalfScaling(NamedTuple):
    cut: Cut
    step: Transform
    is_training_scaled: bool


def refits(learned: Sequence[Rows], asked: Sequence[Rows]) -> Iterator[Refit]:
    """The transformers that were fitted apart for each of the two."""
    theirs = [step for rows in learned for step in _stateful(rows)]
    known = {fit for step in theirs for fit in step.fits}
    for rows in asked if known else ():
        shared = {fit for step in _stateful(rows) for fit in step.fits}
        for step in _stateful(rows):
            if _runs_for_each(step, rows, learned):
                yield Refit(step, step.fits[0], list(step.fits))
            alike = (other for other in theirs if _does_the_same(step, other))
            firsts = [fit for other in alike for fit in other.fits if fit not in shared]
            if not firsts or len(step.fits) != 1 or (again := step.fits[0]) in known:
                continue
            inputs = rows_of(again.rows)
            is_own = step.at.node is again.call or any(map(rows.are, inputs))
            earlier = [each for fit in firsts for each in rows_of(fit.rows)]
            if is_own and not any(one.are(other) for one in inputs for other in earlier):
                yield Refit(step, again, firsts)


def _runs_for_each(step: Transform, asked: Rows, learned: Sequence[Rows]) -> bool:
    """As `fit_transform` does under `for table in (train, test)`."""
    if [fit.call for fit in step.fits] != [step.at.node] or not step.fits[0].moment.loops:
        return False
    theirs = [rows.until(step) for rows in learned if step in rows.steps]
    return bool(theirs) and not any(map(asked.until(step).are, theirs))


def _stateful(rows: Rows) -> list[Transform]:
    return [step for step in rows.all(Transform) if step.classes & STATEFUL]


def _does_the_same(one: Transform, other: Transform) -> bool:
    is_apart = one.columns and other.columns and one.columns.isdisjoint(other.columns)
    return one.classes == other.classes and not is_apart


def half_scaling(learned: Sequence[Rows], asked: Sequence[Rows]) -> HalfScaling | None:
    """Since a split that both come from, one is scaled on every way and the other on none."""
    cuts = (cut for rows in asked for cut in reversed(rows.all(Cut)))
    cut = next((c for c in cuts if all(rows.side_of(c) for rows in (*learned, *asked))), None)
    if not cut or not learned:
        return None
    training, other = ([r.since(r.side_of(cut) or cut) for r in side] for side in (learned, asked))
    for scaled, raw in ((training, other), (other, training)):
        scalings = [list(filter(_scales_a_copy, rows.all(Transform))) for rows in scaled]
        if all(scalings) and not any(rows.all(Transform) or rows.all(Overwrite) for rows in raw):
            return HalfScaling(cut, scalings[0][0], scaled is training)
    return None


def _scales_a_copy(step: Transform) -> bool:
    is_in_place = any(constant(given(each, None, "copy")) is False for each in step.transformer)
    return bool(step.classes & SCALERS) and not is_in_place
