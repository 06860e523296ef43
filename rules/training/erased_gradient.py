"""`zero_grad` wipes out gradients before the step that should use them.

Straight between `backward()` and `step()`, it leaves the step nothing, and the weights never move.
In a loop that steps every nth batch, a `zero_grad()` on every batch leaves only the last of the n,
as it does in a loop over micro-batches.
The same happens when it comes before `backward` inside `accelerator.accumulate`: it takes effect on
the batch that steps, and so drops all the batches before it.

Where nothing says that a step on every nth batch is meant to accumulate, the finding is a warning.

Quiet: another optimizer's gradients; a further `backward()` before the step; a `backward()` under
the step's own condition, as with `n_critic`; clearing only after a loss that is not finite;
accumulation that is fixed at 1; a loop that only tries again after an exception.

Call `zero_grad()` right after the step.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.steps.clearing import out_of_sight, surely_clears
from mlint.domains.steps.events import Act, Event, Training, is_lightning_hook, training
from mlint.domains.steps.objects import is_one_object, name_words
from mlint.domains.steps.paths import closest, guards_in, is_retry, periods, shared_loops
from mlint.facts.steps import ACCUMULATION_WORDS, BACKWARDS
from mlint.toolkit import (
    At,
    Calls,
    Instance,
    Level,
    Moment,
    Reaches,
    Report,
    Runs,
    Scope,
    ancestors,
    cst,
    infer,
    method_name,
    number,
    origins,
    quote,
    receiver,
    rule,
    scope_of,
    structure,
    walk,
)

_SITE = Runs(Calls("zero_grad")) & Reaches(Calls(BACKWARDS)) & Reaches(Calls("step"))


@rule("ML517", "erased-gradient", on=_SITE)
def check(scope: Scope) -> Iterator[Report]:
    run = training(scope)
    backwards = run.by_moment(Act.BACKWARD)
    for step in run.all(Act.STEP) if backwards else ():
        optimizer = step.subject
        if not optimizer or step.has_closure:
            continue
        zeros = {e.moment: e for e in run.all(Act.ZERO) if surely_clears(run, e, optimizer)}
        fills = {*run.by_moment(Act.FOREIGN_BACKWARD, Act.OVERWRITE), *out_of_sight(run, optimizer)}
        before = closest(step.moment, {*zeros, *backwards, *fills}, forward=False)
        if before and zeros.keys() >= set(before):
            yield from _always_erased(run, step, [zeros[each] for each in before])
        elif fills.isdisjoint(before):
            for backward in filter(None, map(backwards.get, before)):
                for zero in closest(backward.moment, _own_events(run, step, zeros), forward=False):
                    if zero in zeros:
                        yield from _not_accumulated(run, zeros[zero], backward, step)


def _own_events(run: Training, step: Event, zeros: dict[Moment, Event]) -> set[Moment]:
    steps = (e for e in run.all(Act.STEP) if e.subject and step.subject)
    return {*zeros, *(e.moment for e in steps if is_one_object(e.subject, step.subject))}  # type: ignore[arg-type]


def _always_erased(run: Training, step: Event, zeros: list[Event]) -> Iterator[Report]:
    backwards = run.by_moment(Act.BACKWARD)
    for zero in zeros:
        earlier = closest(zero.moment, {*backwards, step.moment}, forward=False)
        if backward := next(filter(None, map(backwards.get, earlier)), None):
            problem = "erases the gradients before the step uses them, so the step learns nothing"
            yield _report(zero, backward, step, problem)
            return


def _not_accumulated(run: Training, zero: Event, backward: Event, step: Event) -> Iterator[Report]:
    """`zero`, `backward` and `step` follow each other."""
    problem = "runs on every batch, so only the last batch before each step counts"
    loops = shared_loops(zero.moment, backward.moment)
    if not loops and not is_lightning_hook(run.line.start.step.scope, "training_step"):
        return
    if loops != backward.moment.loops:
        return  # An inner loop accumulates.
    loop = loops[0] if loops else None
    if loop and loop not in step.moment.loops:
        is_idle = not any(loop in e.moment.loops for e in run.all(Act.STEP, Act.OTHER_STEP))
        if is_idle and not guards_in(zero.moment, loop) and not is_retry(loop):
            yield _report(
                zero, backward, step, problem, "error" if _is_share(backward) else "warning"
            )
        return
    guards = [guards_in(each.moment, loop) for each in (zero, backward, step)]
    of_zero, of_backward, of_step = ({structure(g.node) for g in each} for each in guards)
    if not of_zero <= of_backward & of_step or not of_backward <= of_step:
        return
    is_early = zero.moment.index < backward.moment.index and not _follows_own_step(run, zero, step)
    if is_early and _accelerate_accumulates(zero):
        problem = "erases the earlier batches' gradients on the batch that steps, so only it counts"
        yield _report(zero, backward, step, problem)
    own = (guard for guard in guards[2] if structure(guard.node) not in of_backward)
    for period in (each for guard in own for each in periods(guard)):
        if number(period) != 1:
            yield _report(zero, backward, step, problem, _level(period, backward))
            return


def _follows_own_step(run: Training, zero: Event, step: Event) -> bool:
    """Then it only clears what an earlier step of the same batch has used."""
    last = closest(zero.moment, _own_events(run, step, {}), forward=False)
    return bool(last) and all(each.index < zero.moment.index for each in last)


def _accelerate_accumulates(zero: Event) -> bool:
    for link in zero.moment.chain:
        blocks = (each for each in ancestors(link.node or zero.node) if isinstance(each, cst.With))
        for call in (each.item for block in blocks for each in block.items):
            if isinstance(call, cst.Call) and method_name(call) == "accumulate":
                return not all(map(_steps_each_batch, infer(receiver(call), link.context)))
    return False


def _steps_each_batch(accelerator: object) -> bool:
    built = accelerator.invocation if isinstance(accelerator, Instance) else None
    if not built or built.is_open or built.operand(None, "gradient_accumulation_plugin"):
        return False
    count = built.operand(None, "gradient_accumulation_steps")
    return count is None or number(count) == 1


def _is_share(backward: Event) -> bool:
    """Whether the loss is divided, as that of a micro-batch is."""
    made = origins(backward.subject.node) if backward.subject else ()
    return any(isinstance(getattr(each, "operator", None), cst.Divide) for each in made)


def _level(period: At, backward: Event) -> Level:
    """An error if its name, or a loss that is divided by it, shows that it is to accumulate."""
    words = {word for node in walk(period.node) for word in name_words(node)}
    scope = scope_of(backward.node)
    divisors = [n.right for n in scope.all(cst.BinaryOperation) if type(n.operator) is cst.Divide]
    divisors += [n.value for n in scope.all(cst.AugAssign) if type(n.operator) is cst.DivideAssign]
    is_averaged = structure(period.node) in map(structure, divisors)
    return "error" if is_averaged or any(map(ACCUMULATION_WORDS.match, words)) else "warning"


def _report(
    zero: Event, backward: Event, step: Event, problem: str, level: Level = "error"
) -> Report:
    return Report(
        zero.node,
        f"{quote(zero.node)} {problem}",
        "call it right after the step",
        related=((backward.node, "this computes the gradients"), (step.node, "this is the step")),
        level=level,
        context=zero.moment.context,
    )
