"""What has happened to an object by the time that an expression runs: its fits and its writes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from mlint.domains.rows.naming import words_in
from mlint.domains.rows.objects import estimators_of, given, is_network
from mlint.facts import estimators
from mlint.semantic.definitions import owner_of
from mlint.semantic.flow import Step, step_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, Store, body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.sites import Calls, Reaches, Uses
from mlint.syntax.trees import last_word
from mlint.values.frames import frames_of, invocation_of
from mlint.values.identity import may_be_same
from mlint.values.inference import infer
from mlint.values.model import At, Context, Operand, Value, Values, invocations_of
from mlint.values.results import operations
from mlint.values.timeline import Moment, Timeline, nearest, reachable, timeline

SPLITS_ROWS = Reaches(Uses(estimators.SPLITTING))
_USES_ESTIMATOR = Reaches(
    Calls(
        estimators.FITTING_METHODS | estimators.SCORING_METHODS | estimators.PREDICTING_METHODS,
        estimators.CROSS_VALIDATIONS | estimators.WEIGHT_RESETS,
        "transform",
        "train",
        "DataLoader",
    )
)


@dataclass(frozen=True, eq=False)
class Fit:
    moment: Moment
    call: cst.Call
    estimator: Values
    rows: Operand

    @property
    def has_labels(self) -> bool:
        """A booster's rows, and a network's, may bring their own."""
        labels = invocation_of(self.call, self.moment.context).operand(1, "y")
        return (
            labels is not None
            or last_word(self.call.func) == "train"
            or any(map(is_network, self.estimator))
        )


class TableWrite(NamedTuple):
    """An assignment to a column or to some items of a table."""

    store: Store
    context: Context


def story_of(scope: Scope, context: Context = None) -> Timeline:
    return timeline(scope, _USES_ESTIMATOR, context)


def _story_around(at: At) -> Timeline:
    first = _way_to(at)[0]
    return story_of(scope_of(first.node), first.context)


def _way_to(at: At) -> list[At]:
    """The calls that lead to it, outermost first, and then itself."""
    return [*(At(each.call, each.context) for each in reversed(invocations_of(at.context))), at]


def _position(node: cst.CSTNode) -> tuple[int, int]:
    step = step_of(node)
    return step.index, step.nodes.index(node) if node in step.nodes else -1


@query()
def fit_at(moment: Moment) -> Fit | None:
    call, context = moment.call, moment.context
    word = last_word(call.func) if call else ""
    if not call or word not in (*estimators.FITTING_METHODS, "train") or frames_of(call, context):
        return None
    if word == "train":
        made = [r for r in operations(call, context) if r.operation in estimators.BOOSTER_TRAINERS]
        rows = given(made[0], 1, "dtrain", "train_set") if made else None
        return None if rows is None else Fit(moment, call, infer(call, context), rows)
    rows = rows_argument(call, context)
    if rows is None or not isinstance(call.func, cst.Attribute):
        return None
    return Fit(moment, call, estimators_of(At(call.func.value, context)), rows)


def rows_argument(call: cst.Call, context: Context, position: int = 0) -> Operand | None:
    invocation = invocation_of(call, context)
    found = (invocation.operand(position, keyword) for keyword in ("X", "x", "raw_documents"))
    return next((each for each in found if each is not None), None)


@query(start=())
def current_fits(estimator: Values, at: At) -> tuple[Fit, ...]:
    """The fits that it may rest on once `at` has run. Keras adds each to those before it."""
    fits_it, resets_it = partial(_fits, estimator), partial(resets_weights, estimator)
    if not (start := _moment_of(at)):
        return ()
    if estimator and all(map(is_network, estimator)):
        earlier = reachable(start, forward=False, stop=resets_it, same_pass=True)
        found = sorted(filter(fits_it, {start, *earlier}), key=lambda moment: moment.index)
    elif fits_it(start):
        found = [start]
    else:
        found = nearest(start, partial(_may_fit, estimator), forward=False, same_pass=True)
        # A path that skips a loop, or a fit under `if`, is hardly the one that is meant.
        replaced = {
            earlier
            for moment in (found if len(found) > 1 else ())
            for earlier in nearest(moment, fits_it, forward=False, same_pass=True)
            if earlier.index < moment.index
        }
        found = [moment for moment in found if moment not in replaced]
    return tuple(filter(None, map(fit_at, found)))


def fits_in_other_methods(estimator: Values, scope: Scope) -> list[Fit]:
    """For an estimator that one method of a class fits and another runs."""
    cls = owner_of(scope)
    methods = (m for m in (cls.methods if cls else ()) if "fit" in m.digest.called)
    bodies = (body for body in map(body_of, methods) if body and body is not scope)
    moments = (m for body in bodies for m in story_of(body).calls if _fits(estimator, m))
    return list(filter(None, map(fit_at, moments)))


def previous_fits(fit: Fit) -> tuple[Fit, ...]:
    """Those that it replaces."""
    found = nearest(fit.moment, partial(_fits, fit.estimator), forward=False, same_pass=True)
    return tuple(filter(None, map(fit_at, found)))


def _fits(estimator: Values, moment: Moment) -> bool:
    fit = fit_at(moment)
    return fit is not None and may_be_same(fit.estimator, estimator)


def _may_fit(estimator: Values, moment: Moment) -> bool:
    """So may a `retrain(model, ...)` that mlint cannot read."""
    call = moment.call
    if not call or fit_at(moment) or moment.is_opened:
        return _fits(estimator, moment)
    is_named_so = any(word.endswith(("train", "fit")) for word in words_in(last_word(call.func)))
    handed = (infer(each.value, moment.context) for each in call.args)
    return is_named_so and any(may_be_same(each, estimator) for each in handed)


def resets_weights(network: Values, moment: Moment) -> bool:
    function = moment.call.func if moment.call else None
    if not isinstance(function, cst.Attribute):
        return False
    is_reset = function.attr.value in estimators.WEIGHT_RESETS
    return is_reset and may_be_same(infer(function.value, moment.context), network)


def _moment_of(at: At) -> Moment | None:
    """That of the call, or of the last call before any other expression."""
    moments = _moments_by_step(_story_around(at)).get((step_of(at.node), at.context), ())
    past = [m for m in moments if not m.call or _position(m.call) <= _position(at.node)]
    return past[-1] if past else None


@query()
def _moments_by_step(story: Timeline) -> dict[tuple[Step, Context], list[Moment]]:
    found: dict[tuple[Step, Context], list[Moment]] = {}
    for moment in story.moments:
        found.setdefault((moment.step, moment.context), []).append(moment)
    return found


def writes_before(table: Value, at: At) -> list[TableWrite]:
    """In the order in which they run."""
    writes = _writes(_story_around(at)).get(table, ())
    now = _order(at) if writes else ()
    return [write for order, write in writes if order < now]


def _order(at: At) -> tuple[tuple[int, int], ...]:
    return tuple(_position(each.node) for each in _way_to(at))


@query(start={})
def _writes(story: Timeline) -> dict[Value, list[tuple[tuple[tuple[int, int], ...], TableWrite]]]:
    found: dict[Value, list[tuple[tuple[tuple[int, int], ...], TableWrite]]] = {}
    for scope, context in dict.fromkeys((m.step.scope, m.context) for m in story.moments):
        for store in scope.stores:
            for table in _written_tables(store, context):
                order = _order(At(store.target, context))
                found.setdefault(table, []).append((order, TableWrite(store, context)))
    return {table: sorted(writes, key=lambda each: each[0]) for table, writes in found.items()}


def _written_tables(store: Store, context: Context) -> Iterator[Value]:
    holder = store.target.value
    if isinstance(holder, cst.Attribute) and holder.attr.value in ("loc", "iloc"):
        holder = holder.value
    if last_word(store.target) not in ("columns", "index"):
        yield from infer(holder, context)
