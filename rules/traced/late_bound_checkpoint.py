"""A function given to `checkpoint` in a loop reads a variable that the loop rebinds.

`torch.utils.checkpoint.checkpoint` calls the function again during backward, after the loop is
over. A closure then sees the last layer, index or mask on every pass. With `use_reentrant=True`
only the last layer gets a gradient. Without, the gradients are wrong, and nothing need be raised.

The function may be a lambda, an inner function, or one from a factory. Quiet: a variable that is
bound by a default, by `partial` or by a parameter; one that is the same on every pass; `backward`
within the pass; and `jax.checkpoint`, which traces at once.

Bind the variable. The fix adds a keyword-only default, and is unsafe because it changes the
gradients.

The symptom is reported in pytorch/pytorch#11944.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.tracing.closures import Closure, bind_by_default, closures_of
from mlint.toolkit import (
    Calls,
    Construct,
    Fix,
    Has,
    Reaches,
    Report,
    Scope,
    Uses,
    ancestors,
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
    step_of,
    timeline,
)

_CHECKPOINTS = ("torch.utils.checkpoint.checkpoint", "deepspeed.checkpointing.checkpoint")
_STORED_CHECKPOINT = "_gradient_checkpointing_func"  # what transformers and diffusers call it
_BACKWARD = Reaches(Calls("backward", "manual_backward", "grad"))
_NAMED = Uses("checkpoint", _STORED_CHECKPOINT)


@rule("ML607", "late-bound-checkpoint", on=_NAMED & Has(Construct.LOOP), fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    for call in scope.calls:
        function = argument(call, 0, "function")
        if not function or not _is_checkpoint(call):
            continue
        loops = [loop for loop in loops_around(call) if _goes_on_before_backward(call, loop)]
        late = [
            closure
            for closure in (closures_of(function, scope) if loops else ())
            if any(closure.varies_in(loop) for loop in loops)
        ]
        if late and not _has_no_gradients(call):
            names = " and ".join(dict.fromkeys(f"`{each.read.value}`" for each in late))
            yield Report(
                call,
                f"backward calls this function after the loop, and then it reads {names} of the "
                "last pass, so the gradients are wrong",
                "bind each pass's value with a default or `functools.partial`",
                related=((late[0].read, "this is looked up when backward runs"),),
                fix=_binding(call, late),
            )


def _is_checkpoint(call: cst.Call) -> bool:
    if last_word(call.func) == _STORED_CHECKPOINT or called(call) in _CHECKPOINTS:
        return True
    is_variable = isinstance(call.func, cst.Name) and not called(call)
    return is_variable and any(each.operation in _CHECKPOINTS for each in operations(call))


def _goes_on_before_backward(call: cst.Call, loop: cst.CSTNode) -> bool:
    scope = step_of(call).scope
    if any(is_inside(each, loop) for each in scope.all(cst.Yield)) or not goes_round(call, loop):
        return False
    return not any(
        last_word(moment.call.func) in _BACKWARD.mark.words and is_inside(outer, loop)
        for moment in timeline(scope, _BACKWARD).calls
        if moment.call and (outer := moment.chain[-1].call)
    )


def _has_no_gradients(call: cst.Call) -> bool:
    blocks = (outer for outer in ancestors(call) if isinstance(outer, cst.With))
    managers = (called(each.item) for block in blocks for each in block.items)
    return any(name in ("torch.no_grad", "torch.inference_mode") for name in managers)


def _binding(call: cst.Call, late: list[Closure]) -> Fix | None:
    """With reentrancy, a captured result of the last pass would have its graph walked twice."""
    is_reentrant = constant(argument(call, None, "use_reentrant")) is not False
    if is_reentrant and any(each.comes_from(call) for each in late):
        return None
    edits = bind_by_default(late, call)
    return (
        Fix("Bind the variables with keyword-only defaults", edits, safe=False) if edits else None
    )
