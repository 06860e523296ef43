"""Gradients are clipped at a point where that cannot do what was meant.

Clipping belongs between `backward()` and `step()`. Before the one or after the other it never
touches the gradients that the step uses. With a `GradScaler` it also has to follow `unscale_`:
otherwise gradients that are 65,536 times too large are clipped and then divided by that scale, and
the model hardly moves.

Quiet: the branch that runs without the scaler; clipping for a second optimizer that steps later; a
step that is split over helpers; a limit that is infinite, or multiplied by the scale.

Order the step as `backward()`, `scaler.unscale_(optimizer)`, clip, `step()`.

Reported in pytorch/examples#1196.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.training.updates import (
    is_backward,
    may_do,
    nearest,
    optimizer_steps,
    scaler_of,
    spelled_name,
    stepped,
)
from mlint.facts.torch_api import CLIPPERS
from mlint.toolkit import (
    Calls,
    Kind,
    Report,
    Scope,
    argument,
    called,
    constant,
    cst,
    dotted,
    kind_of,
    method_name,
    number,
    origins,
    quote,
    receiver,
    rule,
    tests_passed,
    walk,
)


@rule("ML506", "misplaced-grad-clip", on=Calls(CLIPPERS))
def check(scope: Scope) -> Iterator[Report]:
    clips = [c for c in scope.calls if spelled_name(c) in CLIPPERS and not _only_measures(c)]
    steps = optimizer_steps(scope) if clips else frozenset()
    backwards = {call for call in scope.calls if steps and spelled_name(call).endswith("backward")}
    if not backwards:
        return
    optimizers = {dotted(stepped(step)) for step in steps} - {None}
    others = set(scope.calls) - steps - backwards - set(clips)
    helpers = {
        call
        for call in others
        if _is_given(call, optimizers) or may_do(call, r"backward|\.step\b|_step$")
    }
    events = backwards | steps | helpers
    unscaling = {call for call in others if may_do(call, "unscale")}
    for clip in clips:
        before, after = (set(nearest(clip, events, forward=way)) for way in (False, True))
        if before <= steps and after <= backwards and (before or after):
            just_before = nearest(clip, events, forward=False, same_pass=True)
            place, event = ("after", just_before) if just_before else ("before", list(after))
            if event:
                yield Report(
                    clip,
                    f"{quote(clip.func)} runs {place} {quote(event[0].func)}, so the step uses "
                    "unclipped gradients",
                    "clip between `backward()` and `step()`",
                )
        elif scaler := _pending_scaler(clip, events | unscaling, backwards, steps):
            yield Report(
                clip,
                f"{quote(clip.func)} clips gradients that {quote(scaler)} has scaled up, so the "
                "step is far too small",
                f"call `{dotted(scaler)}.unscale_(optimizer)` first",
            )


def _only_measures(clip: cst.Call) -> bool:
    return (number(argument(clip, 1, "max_norm")) or 0) >= 1e9


def _is_given(call: cst.Call, spellings: set[str | None]) -> bool:
    is_unscaling = method_name(call) == "unscale_"
    return not is_unscaling and any(dotted(given.value) in spellings for given in call.args)


def _pending_scaler(
    clip: cst.Call, events: set[cst.Call], backwards: set[cst.Call], steps: frozenset[cst.Call]
) -> cst.BaseExpression | None:
    """The scaler that scaled the loss, if only its own `step` will unscale the gradients."""
    before = nearest(clip, events, forward=False, same_pass=True)
    if not called(clip).startswith("torch.") or not backwards.issuperset(before):
        return None
    limits = (o for given in clip.args[1:] for node in walk(given.value) for o in _seen(node))
    if any(method_name(node) == "get_scale" for node in limits):
        return None
    after = nearest(clip, backwards | steps, forward=True, same_pass=True)
    for backward in filter(is_backward, before):
        scaler = scaler_of(backward)
        if not scaler or not dotted(scaler) or not _is_enabled(scaler):
            continue
        own_steps = [step for step in after if dotted(receiver(step)) == dotted(scaler)]
        if any(_run_together(clip, backward) and _run_together(clip, step) for step in own_steps):
            return scaler
    return None


def _seen(node: cst.CSTNode) -> list[cst.CSTNode]:
    """`node`, and the code that computes it if it is a variable."""
    made = origins(node) if isinstance(node, cst.Name) else ()
    return [node, *(part for each in made if isinstance(each, cst.CSTNode) for part in walk(each))]


def _is_enabled(scaler: cst.BaseExpression) -> bool:
    made = [origin for origin in origins(scaler) if isinstance(origin, cst.Call)]
    is_off = any(constant(argument(call, None, "enabled")) is False for call in made)
    return not is_off and kind_of(scaler) in (Kind.SCALER, None)


def _run_together(one: cst.Call, other: cst.Call) -> bool:
    """False if they are under different tests of the same thing, which may exclude each other."""
    mine, theirs = (set(tests_passed(call)) for call in (one, other))
    return not any(
        a.test
        and b.test
        and _subjects(a.test) & _subjects(b.test)
        and not (a.outcome == b.outcome and a.test.deep_equals(b.test))
        for a in mine - theirs
        for b in theirs - mine
    )


def _subjects(test: cst.CSTNode) -> set[str]:
    """The whole variables and attributes that it reads: `args.amp`, but not `args`."""
    nodes = list(walk(test))
    parts = {node.value for node in nodes if isinstance(node, cst.Attribute)}
    return {dotted(node) or "" for node in nodes if node not in parts} - {"", "None"}
