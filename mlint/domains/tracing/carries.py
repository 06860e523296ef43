"""What the body of a `lax` loop hands from one pass to the next."""

from __future__ import annotations

from mlint.domains.tracing.advancing import is_same_key, replacements
from mlint.domains.tracing.dependence import holders_of, ingredients
from mlint.domains.tracing.functions import parameters_run_with
from mlint.domains.tracing.keys import source_of_key
from mlint.domains.tracing.runs import TracedRun, is_captured
from mlint.domains.tracing.traces import is_static
from mlint.facts import jax_api
from mlint.semantic.bindings import bindings_of
from mlint.semantic.flow import Binding
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.syntax.trees import last_word
from mlint.values.calls import argument, has_unpacking, method_name, receiver
from mlint.values.names import origins


def advances_the_carry(call: cst.Call, body: TracedRun) -> bool:
    """Whether it is given a part of the carry, and its result goes into the next one."""
    is_fed = any(_variables(read) == _carry_of(body) != () for read in ingredients(call))
    return is_fed and any(call.func in ingredients(each) for each in _carried_by(body))


def _carry_of(body: TracedRun) -> tuple[Binding, ...]:
    free = [each for each in parameters_run_with(body.frame) if not is_static(body.trace, each)]
    return tuple(free[jax_api.LOOPS[body.trace.tracer][2] :][:1])


def _variables(node: cst.BaseExpression) -> tuple[Binding, ...]:
    return bindings_of(node) if isinstance(node, cst.Name) else ()


def stays_the_same(key: cst.BaseExpression, body: TracedRun) -> bool:
    """Whether the key is closed over, or comes out of the carry and goes back as it was."""
    if is_captured(key, body):
        return not any(map(body.holds, replacements(key, body.scope)))
    unpacked_from = [each.value for each in _variables(holders_of(key)[-1]) if each.path]
    roots = (holders_of(each)[-1] for each in (key, *unpacked_from) if each)
    if not any(_variables(root) == _carry_of(body) != () for root in roots):
        return False
    carried = _carried_by(body)
    return bool(carried) and all(_holds_unchanged(each, key) for each in carried)


def _carried_by(body: TracedRun) -> list[cst.BaseExpression]:
    """What each pass hands to the next. The body of `scan` returns that and an output."""
    code = body.frame.code
    returned = [code.body] if isinstance(code, cst.Lambda) else body.scope.returned
    if not body.trace.tracer.endswith("scan"):
        return returned
    return [each.elements[0].value if isinstance(each, cst.Tuple) else each for each in returned]


def _holds_unchanged(carried: cst.BaseExpression, key: cst.BaseExpression) -> bool:
    if isinstance(carried, cst.Tuple | cst.List | cst.Dict):
        return any(_holds_unchanged(each.value, key) for each in carried.elements)
    if isinstance(carried, cst.Call):
        holder = receiver(carried) if method_name(carried) in ("replace", "_replace") else None
        is_kept = holder and not has_unpacking(carried) and isinstance(key, cst.Attribute)
        return bool(
            holder
            and is_kept
            and not argument(carried, None, last_word(key))
            and _holds_unchanged(holder, key)
        )
    for place in holders_of(key):
        if is_same_key(source_of_key(carried), place):
            is_only = _variables(holders_of(source_of_key(carried))[-1]) == _variables(
                holders_of(key)[-1]
            )
            return is_only and (place is key or not replacements(key, scope_of(key)))
    made = origins(carried) if isinstance(carried, cst.Name) else ()
    built = [each for each in made if isinstance(each, cst.Tuple | cst.Dict | cst.Call)]
    return len(built) == len(made) == 1 and _holds_unchanged(built[0], key)
