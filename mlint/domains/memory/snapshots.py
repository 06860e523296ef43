"""Views of a model's weights that are kept as if they were copies."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mlint.domains.memory.operations import ARRAY, TENSOR, view_call
from mlint.semantic.bindings import bindings_of, uses_of
from mlint.semantic.definitions import owner_of
from mlint.semantic.flow import (
    Binding,
    Step,
    ancestors,
    is_inside,
    loops_around,
    parent,
    step_of,
    steps_after,
)
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.syntax.trees import dotted
from mlint.values.calls import method_name, receiver, referenced_function
from mlint.values.classes import is_module
from mlint.values.kinds import Kind, kind_of
from mlint.values.names import alternatives, called, is_self, origins, self_attribute

_BEST = re.compile(r"(?<![a-z])best|Best|BEST")
_EPOCH_HOOK = re.compile(
    r"epoch_?(end|start|begin|complete)|(after|before|on)_\w*epoch|^on_(validation_end|evaluate)$"
)
_TRAINING_CALL = re.compile(r"(^|_)(train(ing)?|fit)(_|$)")
_MODEL_WORD = re.compile(
    r"model|net(work)?$|net[A-Z_]|module|coder$|policy|actor|critic|generator|discriminator|backbone|classifier|learner|student|teacher"
)
_OTHER_WORD = re.compile(
    r"optim|(^|_)opt($|_)|sched|scaler|loader|sampler|rng|engine|trainer|metric|meter|buffer|collector",
    re.I,
)
_WEIGHT_LISTS = ("parameters", "named_parameters", "state_dict")
_NAMES_WEIGHTS = r"\.(?:weight\b|bias\b|\w*parameters\s*\(|state_dict\b)"
_SAME_TENSORS = ("dict", "list", "tuple", "collections.OrderedDict", "copy.copy")


@dataclass(frozen=True)
class Snapshot:
    place: cst.CSTNode  # the target, or the call that appends
    value: cst.BaseExpression
    source: cst.Call  # `model.state_dict()` or `weight.numpy()`


def live_snapshots(scope: Scope) -> Iterator[Snapshot]:
    if _rebinds_weights(scope):
        return
    for store in scope.stores:
        source = None if store.path else _live_weights(store.value)
        if source and _is_kept_in(store.target, source):
            yield Snapshot(store.target, store.value, source)
    for bindings in scope.flow.bindings.values():
        for binding in bindings:
            is_plain = binding.kind == "assignment" and not binding.path
            source = _live_weights(binding.value) if is_plain and binding.value else None
            if source and binding.value and _is_kept_by(binding, source):
                yield Snapshot(binding.target, binding.value, source)
    for call in scope.calls:
        holder = receiver(call) if method_name(call) == "append" and len(call.args) == 1 else None
        source = _live_weights(call.args[0].value) if holder else None
        if holder and source and _is_kept_in(holder, source):
            yield Snapshot(call, call.args[0].value, source)


@query()
def _live_weights(node: cst.BaseExpression) -> cst.Call | None:
    """The call through which `node` is, or holds, the very memory of a model's weights."""
    parts: list[cst.BaseExpression | None] = list(alternatives(node))
    if isinstance(node, cst.Name):
        parts = [b.value for b in bindings_of(node) if _holds_weights(b)]
    elif isinstance(node, cst.Dict | cst.List | cst.Tuple):
        parts = [element.value for element in node.elements]
    elif isinstance(node, cst.ListComp | cst.DictComp | cst.GeneratorExp):
        parts = [node.value if isinstance(node, cst.DictComp) else node.elt]
    elif isinstance(node, cst.Subscript) or (
        isinstance(node, cst.Attribute) and node.attr.value == "data"
    ):
        parts = [node.value] if _is_state(node.value) or isinstance(node, cst.Attribute) else []
    elif isinstance(node, cst.Call):
        name, holder = method_name(node), receiver(node)
        if holder and name == "state_dict":
            return node if _is_model(holder) else None
        if holder and name == "numpy":
            return node if _is_weight(holder) or _live_weights(holder) else None
        if called(node) in _SAME_TENSORS:
            parts = [given.value for given in node.args]
        elif holder and (name in ("items", "values") or (name == "copy" and _is_state(holder))):
            parts = [holder]
        elif view := view_call(node, TENSOR) or view_call(node, ARRAY):
            parts = [view[0]]
    return next(filter(None, (_live_weights(part) for part in parts if part)), None)


def _holds_weights(binding: Binding) -> bool:
    if binding.kind == "element":
        return (
            binding.path == (1,)
            if method_name(binding.value) == "items"
            else method_name(binding.value) == "values"
        )
    return binding.kind == "assignment" and not binding.path and not _is_refilled(binding)


def _is_refilled(binding: Binding) -> bool:
    """Whether the entries of the dict are replaced, as when they are cloned one by one."""
    targets = {
        store.target.value for store in binding.step.scope.stores if loops_around(store.target)
    }
    return not targets.isdisjoint(uses_of(binding))


def _is_state(node: cst.BaseExpression) -> bool:
    """A dict of tensors, whose `.copy()` is shallow, as an array's is not."""
    return any(method_name(o) == "state_dict" or isinstance(o, cst.DictComp) for o in origins(node))


@query(start=False)
def _is_weight(node: cst.BaseExpression) -> bool:
    if kind_of(node) is Kind.PARAMETER:
        return True
    for origin in origins(node):
        if isinstance(origin, cst.Attribute):
            name = origin.attr.value
            if name in ("weight", "bias") or (name == "data" and _is_weight(origin.value)):
                return True
        elif isinstance(origin, cst.Call) and (view := view_call(origin, TENSOR)):
            return _is_weight(view[0])
        elif isinstance(origin, Binding) and origin.kind == "element":
            return method_name(origin.value) in _WEIGHT_LISTS
    return False


def _is_model(node: cst.BaseExpression) -> bool:
    """By its type where that is known; else unless its use or its name says otherwise."""
    if is_self(node):
        return is_module(owner_of(scope_of(node)))
    if kind := kind_of(node):
        return kind is Kind.MODULE
    made = [c for o in origins(node) if isinstance(o, cst.Call) for c in origins(o.func)]
    if any(isinstance(each, Class) and "state_dict" in each.members for each in made):
        return False
    spelling = dotted(node) or ""
    if any(
        dotted(receiver(c)) == spelling and method_name(c) == "step" for c in scope_of(node).calls
    ):
        return False
    name = spelling.rpartition(".")[2]
    is_called = any(dotted(call.func) == spelling for call in scope_of(node).calls)
    is_likely = is_called or isinstance(node, cst.Name) or _MODEL_WORD.search(name)
    return bool(name and is_likely and not _OTHER_WORD.search(name))


def _is_kept_in(holder: cst.BaseExpression, source: cst.Call) -> bool:
    """Whether an attribute or a container outlives some training."""
    scope = scope_of(holder)
    root = holder
    while isinstance(root, cst.Attribute | cst.Subscript):
        root = root.value
    if not isinstance(root, cst.Name):
        return False
    is_best = bool(_BEST.search(scope.tree.module.code_for_node(holder)))
    if is_self(root):
        is_early = bool(_training_after(step_of(holder), source))
        return (is_best or is_early or bool(_EPOCH_HOOK.search(scope.name))) and _is_read_later(
            holder
        )
    made = bindings_of(root)
    if any(_live_weights(b.value) for b in made if b.value and b.kind == "assignment"):
        return False  # One entry of a live dict is being filled.
    later = _training_after(step_of(holder), source, any_call=is_best, unless_rebound=made)
    is_overwritten = isinstance(parent(holder), cst.AssignTarget) and _is_saved_next(root, holder)
    return bool(later) and not is_overwritten


def _is_saved_next(root: cst.Name, holder: cst.BaseExpression) -> bool:
    """Whether the container is written out in the same pass of the loop."""
    following = steps_after(step_of(holder), same_pass=True)
    loops = loops_around(holder)
    return any(
        step_of(use) in following and _is_handed_on(use) and (not loops or is_inside(use, loops[0]))
        for binding in bindings_of(root)
        for use in uses_of(binding)
    )


def _is_read_later(holder: cst.BaseExpression) -> bool:
    """False for an attribute that only this method reads, and hands on at once."""
    scope, name = scope_of(holder), self_attribute(holder)
    cls = owner_of(scope)
    reads = [n for n in scope.all(cst.Attribute) if n is not holder and self_attribute(n) == name]
    if not name or not cls or not reads or cls.text.count(f".{name}") > len(reads) + 2:
        return True
    following = steps_after(step_of(holder), same_pass=True, stop=lambda step: _trains(step, False))
    is_elsewhere = any(
        f".{name}" in m.text for m in cls.methods if m.name not in (scope.name, "__init__")
    )
    return is_elsewhere or not all(step_of(read) in following for read in reads)


def _is_kept_by(binding: Binding, source: cst.Call) -> bool:
    """Whether a variable is read after training that comes after its assignment."""
    if "#" in binding.variable or _is_refilled(binding):
        return False
    scope, is_best = binding.step.scope, bool(_BEST.search(binding.name))
    rivals = scope.flow.bindings[binding.variable]
    later = _training_after(binding.step, source, any_call=is_best, unless_rebound=rivals)
    uses = uses_of(binding)
    if is_best and (not uses or binding.variable in scope.flow.outer_names):
        is_shared = not scope.is_function or binding.variable in scope.flow.outer_names
        return is_shared and (bool(later) or scope.is_function)
    is_in_loop = any(_trains_in(loop) for loop in loops_around(binding.target))
    return any(
        step_of(use) in later and (is_best or is_in_loop or _is_restored(use)) for use in uses
    )


def _trains_in(loop: cst.CSTNode) -> bool:
    return any(_is_training(call) and is_inside(call, loop) for call in scope_of(loop).calls)


def _is_restored(use: cst.Name) -> bool:
    return any(method_name(outer) == "load_state_dict" for outer in ancestors(use))


def _is_handed_on(use: cst.Name) -> bool:
    return isinstance(parent(use), cst.Arg)


def _training_after(
    start: Step,
    source: cst.Call,
    any_call: bool = False,
    unless_rebound: tuple[Binding, ...] | list[Binding] = (),
) -> set[Step]:
    """The steps that come after some training of the same model, which comes after `start`."""
    model: cst.BaseExpression | None = receiver(source)
    while isinstance(model, cst.Attribute | cst.Call):
        model = model.value if isinstance(model, cst.Attribute) else model.func
    rebuilt = start.scope.flow.bindings.get(dotted(model) or "", [])
    fresh = [
        b for b in rebuilt if method_name(b.value) not in ("to", "cuda", "cpu", "train", "eval")
    ]
    ends = {binding.step for binding in (*unless_rebound, *fresh) if binding.kind != "parameter"}
    is_repeated = any_call and start in steps_after(start)
    for step in sorted(steps_after(start, stop=ends.__contains__), key=lambda each: each.index):
        if _trains(step, is_repeated and step.index < start.index):
            return {step, *steps_after(step, stop=ends.__contains__)}
    return set()


def _trains(step: Step, any_call: bool) -> bool:
    calls = [node for node in step.nodes if isinstance(node, cst.Call)]
    return any(_is_training(call) or (any_call and _may_be_training(call)) for call in calls)


def _may_be_training(call: cst.Call) -> bool:
    """A call whose result is dropped or that cannot be read: an epoch could hide in it."""
    is_unread = called(call).startswith("?") or any(
        isinstance(o, Binding) for o in origins(call.func)
    )
    return is_unread and isinstance(parent(call), cst.Expr)


@query(start=False)
def _is_training(call: cst.Call) -> bool:
    name = (dotted(call.func) or method_name(call)).rpartition(".")[2]
    if method_name(call) == "step":
        return kind_of(receiver(call)) is not Kind.SCHEDULER and len(call.args) < 2
    if method_name(call) == "backward":
        return True
    if helper := referenced_function(call.func):
        return helper.name != "__init__" and (_steps(helper) or _is_named_training(helper.name))
    return _is_named_training(name) and not (
        name == "train" and method_name(call) and len(call.args) < 1
    )


def _is_named_training(name: str) -> bool:
    return bool(_TRAINING_CALL.search(name)) and not re.search(
        "load|data|get_|set_|is_|log|state", name
    )


@query(start=False)
def _steps(helper: Function) -> bool:
    if ".backward(" in helper.text or re.search(r"\.step\(\w*\)", helper.text):
        return True
    body = body_of(helper)
    inner = filter(None, (referenced_function(call.func) for call in body.calls)) if body else ()
    return any(
        "backward" in each.digest.called and each.outline is helper.outline for each in inner
    )


def _rebinds_weights(scope: Scope) -> bool:
    """After `p.data = ...` the old memory is the snapshot's alone."""
    cls = owner_of(scope)
    targets = [store.target for store in scope.stores]
    is_here = any(
        isinstance(t, cst.Attribute) and t.attr.value == "data" and not is_self(t.value)
        for t in targets
    )
    return is_here or bool(cls and re.search(r"(?<!self)\.data\s*=(?!=)", cls.text))
