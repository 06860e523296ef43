"""A function given to `checkpoint` in a loop reads a variable that the loop rebinds.

`torch.utils.checkpoint.checkpoint` calls the function again during backward, after the loop is
over. A closure then sees the last layer, index or mask on every pass. With `use_reentrant=True`
only the last layer gets a gradient. Without, the gradients are wrong, and nothing need be raised.

The function may be a lambda, an inner function, or one from a factory, and a helper may make the
call. Quiet: a variable that is bound by a default, by `partial` or by a parameter; one that is the
same on every pass; `backward` within the pass; and `jax.checkpoint`, which traces at once.

Bind the variable. The fix adds a keyword-only default, and is unsafe because it changes the
gradients.

The symptom is reported in pytorch/pytorch#11944.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.steps.switches import tracks_gradients
from mlint.domains.tracing.closures import Closure, bind_by_default, closures_of
from mlint.toolkit import (
    At,
    Calls,
    Construct,
    Context,
    Fix,
    Has,
    Invokes,
    Moment,
    Reaches,
    Report,
    Scope,
    Uses,
    argument,
    called,
    constant,
    cst,
    goes_round,
    is_inside,
    last_word,
    loops_around,
    operations,
    rule,
    scope_of,
    timeline,
)

_CHECKPOINTS = ("torch.utils.checkpoint.checkpoint", "deepspeed.checkpointing.checkpoint")
_STORED_CHECKPOINT = "_gradient_checkpointing_func"  # what transformers and diffusers call it
_BACKWARDS = ("backward", "manual_backward", "grad")
_NAMES_IT = Uses(_CHECKPOINTS, _STORED_CHECKPOINT)
_INTEREST = Reaches(Calls(_BACKWARDS, _CHECKPOINTS, _STORED_CHECKPOINT))
_SITE = Has(Construct.LOOP) & (
    Calls(_CHECKPOINTS, _STORED_CHECKPOINT)
    | (Has(Construct.INNER_FUNCTION) & (_NAMES_IT | Invokes(_NAMES_IT)))
)


@rule("ML607", "late-bound-checkpoint", on=_SITE, fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    if scope.is_function and not (scope.inner or scope.all(cst.Lambda)):
        return
    line = timeline(scope, _INTEREST)
    for moment in line.calls:
        inner, call = moment.call, moment.chain[-1].call
        if (
            not inner
            or not call
            or not loops_around(call)
            or not _is_checkpoint(inner, moment.context)
        ):
            continue
        function = argument(inner, 0, "function")
        loops = [
            loop for loop in loops_around(call) if _ends_before_backward(loop, call, line.calls)
        ]
        closures = closures_of(At(function, moment.context), scope) if function and loops else []
        late = [each for each in closures if any(map(each.varies_in, loops))]
        if late and tracks_gradients(moment):
            names = " and ".join(dict.fromkeys(f"`{each.read.value}`" for each in late))
            yield Report(
                call,
                f"backward calls the checkpointed function after the loop, when it reads {names} "
                "of the last pass, so the gradients are wrong",
                "bind each pass's value with a default or `functools.partial`",
                related=((late[0].read, "this is looked up when backward runs"),),
                fix=_binding(call, late),
            )


def _is_checkpoint(call: cst.Call, context: Context) -> bool:
    if last_word(call.func) == _STORED_CHECKPOINT or called(call) in _CHECKPOINTS:
        return True
    is_variable = isinstance(call.func, cst.Name) and not called(call)
    return is_variable and any(each.operation in _CHECKPOINTS for each in operations(call, context))


def _ends_before_backward(loop: cst.CSTNode, call: cst.Call, moments: list[Moment]) -> bool:
    """A `yield` hands each result to code that may well call backward at once."""
    yields = scope_of(call).all(cst.Yield)
    backwards = (
        m.chain[-1].call for m in moments if m.call and last_word(m.call.func) in _BACKWARDS
    )
    is_broken = any(each and is_inside(each, loop) for each in (*yields, *backwards))
    return goes_round(call, loop) and not is_broken


def _binding(call: cst.Call, late: list[Closure]) -> Fix | None:
    """With reentrancy, a captured result of the last pass would have its graph walked twice."""
    is_reentrant = constant(argument(call, None, "use_reentrant")) is not False
    if is_reentrant and any(each.comes_from(call) for each in late):
        return None
    edits = bind_by_default(late, call)
    return (
        Fix("Bind the variables with keyword-only defaults", edits, safe=False) if edits else None
    )
