"""Views of a model's weights that are kept as if they were copies."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mlint.domains.memory.epochs import training_after, training_calls
from mlint.domains.memory.owners import way_to
from mlint.domains.memory.placeholders import Odds, compares_scores, is_guarded_by_score, odds_of
from mlint.domains.memory.sites import SETS_DATA
from mlint.domains.memory.weights import live_weights
from mlint.semantic.bindings import bindings_of, global_reads, uses_of
from mlint.semantic.definitions import owner_of
from mlint.semantic.flow import (
    Binding,
    Step,
    ancestors,
    can_follow,
    is_inside,
    loops_around,
    parent,
    step_of,
    steps_after,
)
from mlint.semantic.scopes import Scope, scope_of
from mlint.semantic.selection import run_by
from mlint.syntax import cst
from mlint.syntax.sites import Calls, Defines
from mlint.syntax.trees import dotted, last_word, walk
from mlint.values.calls import method_name, receiver
from mlint.values.classes import attribute_reads, attribute_stores, methods_with
from mlint.values.inference import infer
from mlint.values.model import ALONE, At, Result
from mlint.values.names import is_self, self_attribute

_BEST = re.compile(r"(?<![a-z])best|Best|BEST")
_LATEST = re.compile(r"(last|latest|final)_")
_EPOCH_HOOK = re.compile(
    r"epoch_?(end|start|begin|complete)|(after|before|on)_\w*epoch|^on_(validation_end|evaluate)$"
)
_TRAINS = Calls("backward", "fit", "step", "train")
_SAME_MODEL = ("to", "cuda", "cpu", "train", "eval")

_Later = tuple["cst.Call", set[Step]]


@dataclass(frozen=True)
class Snapshot:
    place: cst.CSTNode  # the target, or the call that appends
    value: cst.BaseExpression
    source: Result  # `model.state_dict()` or `weight.numpy()`
    is_likely_replaced: bool  # by a real copy
    is_likely_harmless: bool  # It is unread, named as the latest, or restored with no training.


def live_snapshots(scope: Scope) -> Iterator[Snapshot]:
    for place, value, keeper in _assignments(scope):
        source = _live(value)
        if not source or _rebinds_weights(scope):
            continue
        if (
            _is_kept_by(keeper, source)
            if isinstance(keeper, Binding)
            else _is_kept_in(keeper, source)
        ):
            odds = max((odds_of(each, place) for each in _real_copies(keeper)), default=Odds.OPEN)
            if odds is not Odds.SURE:
                is_harmless = _is_idle(keeper) or _is_restored_untrained(keeper, source)
                yield Snapshot(place, value, source, odds is Odds.LIKELY, is_harmless)


def _is_idle(keeper: Binding | cst.BaseExpression) -> bool:
    if not isinstance(keeper, Binding):
        return False
    scope = keeper.step.scope
    is_read = scope.is_function or uses_of(keeper) or global_reads(scope.outline, keeper.name)
    return not is_read or bool(_LATEST.match(keeper.name))


def _is_restored_untrained(keeper: Binding | cst.BaseExpression, source: Result) -> bool:
    """Whether the method that takes it also has it loaded again, and is not seen to train."""
    if isinstance(keeper, Binding) or not (name := self_attribute(keeper)):
        return False
    scope = scope_of(keeper)
    cls = owner_of(scope)
    if not cls or is_guarded_by_score(keeper) or _training_after(keeper, source):
        return False
    run = run_by(cls, Defines(scope.name))
    loaders = {scope_of(read).name for read in attribute_reads(cls, name) if _restoring(read)}
    trainers = {each.name for each in methods_with(cls, _TRAINS)}
    return bool(loaders) and loaders <= run and run.isdisjoint(trainers)


def _assignments(
    scope: Scope,
) -> Iterator[tuple[cst.CSTNode, cst.BaseExpression, Binding | cst.BaseExpression]]:
    """Each place that keeps a value, with the variable, attribute or container that it goes to."""
    yield from ((each.target, each.value, each.target) for each in scope.stores if not each.path)
    for binding in scope.bound.values():
        if binding.kind == "assignment" and binding.value and not binding.path:
            yield binding.target, binding.value, binding
    for call in scope.calls:
        if method_name(call) == "append" and len(call.args) == 1 and (holder := receiver(call)):
            yield call, call.args[0].value, holder


def _live(node: cst.BaseExpression | None) -> Result | None:
    return live_weights(At(node, ALONE)) if node else None


def _real_copies(keeper: Binding | cst.BaseExpression) -> Iterator[cst.CSTNode]:
    """Where a first value is replaced by a real copy: in a later loop, or another method."""
    if isinstance(keeper, Binding):
        for rival in keeper.step.scope.flow.bindings[keeper.variable]:
            loops = loops_around(rival.target)
            is_later = rival.step.index > keeper.step.index and rival.kind == "assignment"
            is_in_later_loop = is_later and any(
                not is_inside(keeper.target, each) for each in loops
            )
            if is_in_later_loop and _is_real_copy(rival.value):
                yield rival.target
    elif (name := self_attribute(keeper)) and (cls := owner_of(scope_of(keeper))):
        for store in attribute_stores(cls, name):
            is_own = scope_of(store.target) is scope_of(keeper)
            is_repeated = is_own and bool(loops_around(store.target))
            is_later = is_repeated and can_follow(store.target, keeper)
            is_first = scope_of(keeper).name == "__init__" and is_guarded_by_score(store.target)
            if (is_later or is_first) and not loops_around(keeper) and _is_real_copy(store.value):
                yield store.target


def _is_real_copy(value: cst.BaseExpression | None) -> bool:
    return bool(value and infer(value, ALONE).present and not _live(value))


def _is_kept_in(holder: cst.BaseExpression, source: Result) -> bool:
    """Whether an attribute or a container outlives some training."""
    root = holder
    while isinstance(root, cst.Attribute | cst.Subscript):
        root = root.value
    if not isinstance(root, cst.Name):
        return False
    words = (e.value if isinstance(e, cst.SimpleString) else last_word(e) for e in walk(holder))
    is_best = any(map(_BEST.search, words))
    if is_self(root):
        is_hook = _EPOCH_HOOK.search(scope_of(holder).name)
        is_kept = is_best or is_hook or _is_rewound_to(holder, source)
        return bool(is_kept or _training_after(holder, source)) and _is_read_later(holder)
    made = bindings_of(root)
    if any(_live(each.value) for each in made if each.kind == "assignment"):
        return False  # One entry of a live dict is being filled.
    is_overwritten = isinstance(parent(holder), cst.AssignTarget) and _is_saved_next(root, holder)
    later = None if is_overwritten else _training_after(holder, source, is_best, made)
    return bool(later and (is_best or not made or not all(_is_done_with(b, later) for b in made)))


def _is_done_with(container: Binding, later: _Later) -> bool:
    """Whether it is made and handed to `load_state_dict` here, and not read after the training."""
    reads, (_, steps) = uses_of(container), later
    is_loaded = isinstance(container.value, cst.Dict | cst.Call) and any(map(_restoring, reads))
    return is_loaded and steps.isdisjoint(map(step_of, reads))


def _is_rewound_to(holder: cst.BaseExpression, source: Result) -> bool:
    """Whether another method loads it: into the same model, or as the winner of a comparison."""
    scope, name = scope_of(holder), self_attribute(holder)
    cls = owner_of(scope)
    reads = attribute_reads(cls, name) if cls and name else ()
    loads = [call for read in reads if (call := _restoring(read))]
    if is_guarded_by_score(holder):
        return bool(loads) or (not reads and _keeps_score_too(holder))
    model = source.subject.node if isinstance(source.subject, At) else None
    is_own_model = is_self(model) or self_attribute(model)
    elsewhere = [call for call in loads if scope_of(call) is not scope]
    callers = map(scope_of, attribute_reads(cls, scope.name)) if cls and elsewhere else ()
    is_chosen = scope.name != "__init__" and any(map(compares_scores, (scope, *callers)))
    return bool(is_own_model or is_chosen) and any(
        dotted(receiver(c)) == dotted(model) for c in elsewhere
    )


def _keeps_score_too(holder: cst.BaseExpression) -> bool:
    """As `if loss < self.lowest: self.lowest = loss` does."""
    branch = next(each for each in ancestors(holder) if isinstance(each, cst.If))
    compared = {self_attribute(each) for each in walk(branch.test)} - {""}
    stores = (each.target for each in scope_of(holder).stores)
    return any(self_attribute(each) in compared and is_inside(each, branch) for each in stores)


def _is_saved_next(root: cst.Name, holder: cst.BaseExpression) -> bool:
    """Whether the container is written out in the same pass of the loop that makes it anew."""
    loops = loops_around(holder)
    made = [each.target for each in bindings_of(root)]
    loops = [loop for loop in loops if any(is_inside(each, loop) for each in made)] or loops
    return any(
        isinstance(parent(use), cst.Arg)
        and (can_follow(use, holder, same_pass=True) or _is_just_after_loop(use, holder))
        and (not loops or is_inside(use, loops[0]))
        for binding in bindings_of(root)
        for use in uses_of(binding)
    )


def _is_just_after_loop(use: cst.Name, holder: cst.BaseExpression) -> bool:
    """Whether `holder` is filled in a loop that does not train, and `use` comes after that loop."""
    inner, trains = loops_around(holder)[:1], training_calls(scope_of(holder)).values()
    return any(
        can_follow(use, loop, same_pass=True) and not any(is_inside(c, loop) for c in trains)
        for loop in inner
    )


def _is_read_later(holder: cst.BaseExpression) -> bool:
    """False for an attribute that only this method reads, and hands on at once."""
    scope, name = scope_of(holder), self_attribute(holder)
    cls = owner_of(scope)
    reads = attribute_reads(cls, name) if cls and name else ()
    start, trains = step_of(holder), training_calls(scope)
    following = {start, *steps_after(start, same_pass=True, stop=trains.__contains__)}
    return not reads or start in trains or any(step_of(read) not in following for read in reads)


def _is_kept_by(binding: Binding, source: Result) -> bool:
    """Whether a variable is read after training that comes after its assignment."""
    if "#" in binding.variable:
        return False
    scope, is_best = binding.step.scope, bool(_BEST.search(binding.name))
    later = _training_after(binding.target, source, is_best, scope.flow.bindings[binding.variable])
    reads, is_outer = uses_of(binding), binding.variable in scope.flow.outer_names
    if is_best and (not reads or is_outer):
        return is_outer if scope.is_function else bool(later)
    if not later:
        return False
    loops = loops_around(binding.target)
    is_in_loop = any(is_inside(c, loop) for loop in loops for c in training_calls(scope).values())
    call, steps = later
    return any(
        step_of(read) in steps
        and (step_of(read) is not step_of(call) or can_follow(read, call))
        and (is_best or is_in_loop or _restoring(read))
        for read in reads
    )


def _restoring(read: cst.CSTNode) -> cst.Call | None:
    calls = (each for each in ancestors(read) if isinstance(each, cst.Call))
    return next((call for call in calls if method_name(call) == "load_state_dict"), None)


def _training_after(
    start: cst.CSTNode, source: Result, any_call: bool = False, rivals: Sequence[Binding] = ()
) -> _Later | None:
    """Training of the same model, before the variable or the model is replaced."""
    names = {name for each in walk(way_to(source)[-1]) if (name := dotted(each))}
    rebuilt = (b for name in names for b in scope_of(start).flow.bindings.get(name, ()))
    fresh = (each for each in rebuilt if method_name(each.value) not in _SAME_MODEL)
    ends = {each.step for each in (*rivals, *fresh) if each.kind != "parameter"}
    return training_after(start, ends, any_call)


def _rebinds_weights(scope: Scope) -> bool:
    """After `p.data = ...` the old memory is the snapshot's alone."""
    cls = owner_of(scope)
    scopes = (scope, *(methods_with(cls, SETS_DATA) if cls else ()))
    stores = (store for each in scopes for store in each.stores_by_attribute.get("data", ()))
    return any(not is_self(store.target.value) for store in stores)
