"""The code that a Module runs for every batch."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlint.facts.layers import PER_BATCH_METHODS
from mlint.semantic.definitions import function_of, owner_of
from mlint.semantic.reach import may_lead_to
from mlint.semantic.scopes import Scope, body_of, scope_of
from mlint.semantic.selection import run_by
from mlint.syntax import cst
from mlint.syntax.outline import Function
from mlint.syntax.sites import Defines, Runs
from mlint.syntax.trees import walk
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


def calls_run_by(scope: Scope, site: Runs) -> Iterator[tuple[cst.Call, Context]]:
    """Its own calls, and those in the free functions that it runs and that match `site`."""
    pending: list[tuple[Sequence[cst.Call], Context]] = [(scope.calls, None)]
    for calls, context in pending:
        for call in calls:
            yield call, context
            if len(invocations_of(context)) < MAX_CALLS - 1:
                frames = (each for each in frames_of(call, context) if each.invocation)
                pending += ((_calls_in(each.code, site), each) for each in frames)


def _calls_in(code: Function | cst.Lambda, site: Runs) -> Sequence[cst.Call]:
    """Nothing for code that runs per batch in its own right."""
    if not isinstance(code, Function):
        inner = () if runs_per_batch(scope_of(code)) else walk(code.body)
        return [node for node in inner if isinstance(node, cst.Call)]
    body = body_of(code) if not code.owner and may_lead_to(code, site) else None
    return body.calls if body and not runs_per_batch(body) else ()
