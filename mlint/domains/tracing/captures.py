"""Pairs what a compiled function captures with the untraced code that assigns to it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mlint.domains.tracing.dependence import Reassignment, is_only_sized, writes_in
from mlint.domains.tracing.runs import TracedRun, is_captured, is_under, runs_under
from mlint.domains.tracing.state import home_of, is_captured_variable, is_shadowed
from mlint.domains.tracing.traces import STARTS_A_TRACE, Trace, traces_in
from mlint.semantic.bindings import global_writes, is_target
from mlint.semantic.definitions import function_of
from mlint.semantic.flow import ancestors
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of, scope_of, top_level_of
from mlint.semantic.selection import matches
from mlint.syntax import cst
from mlint.syntax.outline import Assignment, Class, Function, Outline
from mlint.syntax.trees import last_word
from mlint.values.classes import all_methods, project_classes, setters
from mlint.values.identity import is_same, place_of
from mlint.values.inference import infer
from mlint.values.model import Context, Instance, Value
from mlint.values.names import called, is_self, qualified_name, self_attribute


class Capture(NamedTuple):
    read: cst.Name | cst.Attribute
    run: TracedRun

    @property
    def name(self) -> str:
        return last_word(self.read)


def captures_met_in(scope: Scope) -> Iterator[tuple[Capture, Reassignment]]:
    """Those of the traces that start in `scope`, and those in other files that it assigns to."""
    for trace in traces_in(scope):
        for capture in _captures(trace):
            yield from ((capture, write) for write in _writes_to(capture, scope.outline))
    for write in writes_in(scope):
        for capture in _captures_elsewhere(write, scope):
            if _assigns(write, capture):
                yield capture, write


@query(start=())
def _captures(trace: Trace) -> tuple[Capture, ...]:
    """The `lax` loops and `Dataset.map` are mostly traced anew each time that they are reached."""
    runs = runs_under(trace) if trace.kind in ("compiled", "keras") else ()
    found: list[Capture] = []
    for run in runs:
        reads: list[cst.Name | cst.Attribute] = [*run.scope.all(cst.Name)]
        reads += run.scope.all(cst.Attribute)
        found += (Capture(read, run) for read in reads if _may_be_assigned(read, run))
    return tuple(found)


def _may_be_assigned(read: cst.Name | cst.Attribute, run: TracedRun) -> bool:
    if is_target(read) or not run.holds(read):
        return False
    if isinstance(read, cst.Attribute):
        return not qualified_name(read)
    members = run.scope.outline.members.get(read.value, ())
    is_variable = any(isinstance(each, Assignment) for each in members)
    return (is_variable or bool(home_of(read))) and is_captured_variable(read, run)


def _writes_to(capture: Capture, checked: Outline) -> Iterator[Reassignment]:
    read, name = capture.read, capture.name
    if isinstance(read, cst.Name):
        scopes = _binders(read) if scope_of(read).outline is checked else []
    else:
        functions = [
            each for each in checked.mentioning.get(name, ()) if name in each.digest.stored
        ]
        for holder in _instances(read.value, capture.run.frame) if is_self(read.value) else ():
            functions += setters(holder.cls).get(name, ())  # type: ignore[arg-type]
        bodies = [body_of(each) for each in functions if each.name != "__init__"]
        bodies += [top_level_of(checked)] if name in checked.digest.stored else []
        scopes = [scope for body in bodies if body for scope in body.with_inner()]
    for scope in dict.fromkeys(scopes):
        yield from (write for write in writes_in(scope) if _assigns(write, capture))


def _binders(name: cst.Name) -> list[Scope]:
    """The scopes that can assign to this variable."""
    if home := home_of(name):
        return list(home.with_inner())
    outline = scope_of(name).outline
    top = [top_level_of(outline)] if name.value in outline.members else []
    return [*filter(None, top), *(each.step.scope for each in global_writes(outline, name.value))]


def _captures_elsewhere(write: Reassignment, scope: Scope) -> Iterator[Capture]:
    target = write.target
    if not isinstance(target, cst.Attribute) or scope.name == "__init__":
        return
    for holder in _instances(target.value, None):
        methods = all_methods(holder.cls)  # type: ignore[arg-type]
        foreign = [each for each in methods if each.outline is not scope.outline]
        if any(target.attr.value in each.digest.names for each in foreign):
            for trace in (trace for method in foreign for trace in _traces_of(method)):
                yield from (each for each in _captures(trace) if each.name == target.attr.value)


@query(start=())
def _traces_of(method: Function) -> tuple[Trace, ...]:
    body = body_of(method) if matches(STARTS_A_TRACE, method) else None
    return tuple(trace for scope in body.with_inner() for trace in traces_in(scope)) if body else ()


def _assigns(write: Reassignment, capture: Capture) -> bool:
    """Whether it gives another value to what is read, from outside the trace."""
    target, (read, run) = write.target, capture
    if type(target) is not type(read) or last_word(target) != capture.name:
        return False
    if is_under(target, run) or not run.runs(read) or not _is_value(read) or _is_traced(target):
        return False
    if isinstance(target, cst.Name) and isinstance(read, cst.Name):
        is_near = scope_of(target).outline is scope_of(read).outline
        return is_near and not is_shadowed(target) and home_of(target) is home_of(read)
    assert isinstance(target, cst.Attribute) and isinstance(read, cst.Attribute)
    if not is_captured(read, run) or _is_assigned_under(capture):
        return False
    is_callback = self_attribute(target.value) == "model" and scope_of(target).name.startswith(
        "on_"
    )
    if is_callback and run.trace.kind == "keras" and is_self(read.value):
        return True
    mine, theirs = infer(target.value), infer(read.value, run.frame)
    return any(_may_be_one(one, other) for one in mine for other in theirs)


def _may_be_one(one: Value, other: Value) -> bool:
    """A method's `self` is any instance of its class."""
    mine, theirs = (getattr(each, "cls", None) for each in (one, other))
    is_any = not (place_of(one) and place_of(other))
    if is_any and isinstance(mine, Class) and isinstance(theirs, Class):
        return mine in project_classes(theirs) or theirs in project_classes(mine)
    return is_same(one, other)


def _is_assigned_under(capture: Capture) -> bool:
    """The trace loads it for itself, or has the bug of a side effect."""
    return any(
        last_word(write.target) == capture.name and isinstance(write.target, cst.Attribute)
        for run in capture.run.family
        for write in writes_in(run.scope)
        if run.holds(write.target)
    )


def _is_traced(target: cst.CSTNode) -> bool:
    """It lies in a function that is itself compiled."""
    scope = scope_of(target)
    return any(trace.frame.code is function_of(scope) for trace in traces_in(scope))


def _is_value(read: cst.BaseExpression) -> bool:
    is_printed = any(called(outer) == "print" for outer in ancestors(read))
    return not is_printed and not is_only_sized(read)


def _instances(node: cst.BaseExpression, context: Context) -> list[Instance]:
    values = infer(node, context)
    return [each for each in values if isinstance(each, Instance) and isinstance(each.cls, Class)]
