"""The code that a Module runs for every batch."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.facts.layers import PER_BATCH_METHODS
from mlint.semantic.definitions import function_of, owner_of
from mlint.semantic.scopes import Scope, body_of
from mlint.semantic.selection import may_run, run_by
from mlint.syntax.outline import Function
from mlint.syntax.sites import Defines, Runs
from mlint.values.classes import is_module
from mlint.values.frames import frames_of
from mlint.values.model import MAX_CALLS, Context, invocations_of

PER_BATCH = Defines(PER_BATCH_METHODS)


def method_around(scope: Scope) -> Scope:
    """The method that `scope` is, or lies in."""
    while scope.parent and not ((function := function_of(scope)) and function.owner):
        scope = scope.parent
    return scope


def runs_per_batch(scope: Scope) -> bool:
    """Whether it is a Module's `forward` or step method, or a method that those call."""
    cls, name = owner_of(scope), method_around(scope).name
    if not cls or not is_module(cls) or name == "__init__":
        return False
    return name in run_by(cls, PER_BATCH)


def helpers_of(
    scope: Scope, site: Runs, context: Context = None
) -> Iterator[tuple[Scope, Context]]:
    """Each run that `scope` starts of a function that matches `site` and belongs to no Module."""
    if len(invocations_of(context)) >= MAX_CALLS - 1:
        return
    for frame in (frame for call in scope.calls for frame in frames_of(call, context)):
        function = frame.code
        if not isinstance(function, Function) or not frame.invocation or is_module(function.owner):
            continue
        body = body_of(function) if may_run(function, site) else None
        if body and not is_module(owner_of(body)):
            yield body, frame
            yield from helpers_of(body, site, frame)
