"""A statement only makes an updated copy, and drops it.

JAX arrays, Flax states and `tf.data` datasets never change. `x.at[i].set(...)` and the other `.at`
updates, `optax.apply_updates`, `state.apply_gradients(grads=...)`, `state.replace(...)`, and a
dataset's `shuffle`, `batch`, `map` and their kin all return a new object. As a statement, each does
nothing.

Quiet: the body of a `try` or of `raises`; the last line of a notebook cell; `.block_until_ready()`;
`np.add.at`; Keras optimizers; and `replace(f=v)` where `v` was read from that very field.

Assign the result. The fix does so where the new value is then read, and is unsafe because the
update starts to take effect.

Reported in reservoirpy/reservoirpy#247 and tensorflow/models#4215.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.tracing.datasets import is_tf_dataset, pipeline_source
from mlint.domains.tracing.dependence import is_spelled_alike
from mlint.domains.tracing.rebinding import can_carry_on
from mlint.domains.tracing.traces import USES_A_FRAMEWORK
from mlint.facts import jax_api, tensorflow_api
from mlint.toolkit import (
    Discards,
    Fix,
    Function,
    Report,
    Scope,
    Uses,
    argument,
    body_of,
    called,
    cst,
    frames_of,
    imports_any,
    is_displayed,
    is_probe,
    last_word,
    method_name,
    origins,
    prepend,
    quote,
    receiver,
    rule,
    scope_of,
    source_of,
)

_OTHERS = Discards(
    jax_api.STATE_UPDATES, jax_api.UPDATING_FUNCTIONS, tensorflow_api.DATASET_TRANSFORMS
)
_SITE = (Discards(jax_api.AT_UPDATES) & Uses("at")) | (_OTHERS & USES_A_FRAMEWORK)


@rule("ML606", "discarded-update", on=_SITE, fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    for statement in scope.all(cst.Expr):
        call = statement.value
        original = _original(call) if isinstance(call, cst.Call) else None
        if not original or is_probe(statement) or is_displayed(statement):
            continue
        fix = None
        if can_carry_on(original, statement):
            edit = prepend(call, f"{source_of(original)} = ")
            fix = Fix(f"Assign the result to {quote(original)}", (edit,), safe=False)
        yield Report(
            call,
            f"`{last_word(getattr(call, 'func', None))}` returns an updated copy, which is "
            f"dropped, so {quote(original)} stays as it was",
            "assign the result",
            fix=fix,
        )


def _original(call: cst.Call) -> cst.BaseExpression | None:
    """What `call` makes an updated copy of, if that is all that it does."""
    if keyword := jax_api.UPDATING_FUNCTIONS.get(called(call)):
        return argument(call, 0, keyword)
    holder, name, outline = receiver(call), method_name(call), scope_of(call).outline
    if not holder or called(call):
        return None
    if array := _indexed_array(call):
        return array
    if name in tensorflow_api.DATASET_TRANSFORMS:
        is_known = imports_any(outline, tensorflow_api.PACKAGES) and (
            is_tf_dataset(holder) or (name == "shuffle" and argument(call, None, "buffer_size"))
        )
        return pipeline_source(holder) if is_known and not frames_of(call) else None
    if name not in jax_api.STATE_UPDATES or not imports_any(outline, jax_api.PACKAGES):
        return None
    return holder if _copies_state(call, holder) else None


def _indexed_array(call: cst.BaseExpression) -> cst.BaseExpression | None:
    """`x` for `x.at[i].set(...)`, and for a chain of such updates."""
    place = receiver(call) if isinstance(call, cst.Call) else None
    if not isinstance(place, cst.Subscript) or method_name(call) not in jax_api.AT_UPDATES:
        return None
    if not isinstance(place.value, cst.Attribute) or place.value.attr.value != "at":
        return None
    # A cell of a pandas frame, which `.at` picks by its labels, may hold a set.
    has_label = any(isinstance(getattr(i.slice, "value", 0), cst.SimpleString) for i in place.slice)
    is_jax = method_name(call) == "set" or imports_any(scope_of(call).outline, jax_api.PACKAGES)
    array = place.value.value
    return _indexed_array(array) or array if is_jax and not has_label else None


def _copies_state(call: cst.Call, state: cst.BaseExpression) -> bool:
    keywords = {last_word(each.keyword): each.value for each in call.args}
    is_positional = any(not each.keyword and each.star != "**" for each in call.args)
    if is_positional or not keywords or {"inplace", "to_replace", "target"} & keywords.keys():
        return False
    if any(_changes_in_place(frame.code) for frame in frames_of(call)):
        return False
    if method_name(call) == "apply_gradients":
        return "grads" in keywords
    return not all(_is_field(value, state, name) for name, value in keywords.items())


def _changes_in_place(method: Function | cst.Lambda) -> bool:
    body = body_of(method) if isinstance(method, Function) else None
    return not body or not body.returned or bool(body.stores)


def _is_field(value: cst.BaseExpression, state: cst.BaseExpression, name: str) -> bool:
    return all(
        isinstance(origin, cst.Attribute)
        and origin.attr.value == name
        and is_spelled_alike(origin.value, state)
        for origin in origins(value)
    )
