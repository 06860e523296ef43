"""A tf.data dataset that reshuffles on every pass is split with `take` and `skip`.

Each of the two parts runs the shuffle again, and so does each epoch. So `take(n)` is other rows
every time, and within a few epochs the model has trained on all of the "held-out" ones. Neither a
seed nor caching the two parts cures it.

A dataset reshuffles after `shuffle`, and when it comes from `list_files` or
`image_dataset_from_directory` and its kin without `shuffle=False`.

Quiet: shuffling after the cut; `reshuffle_each_iteration=False`; `cache()` between the shuffle and
the cut; a `take` or `skip` without its other half; a look at a few batches; other libraries'
`shuffle`.

It is a warning when the code spells out `reshuffle_each_iteration` both ways, as a lesson that
compares the two does.

Cut first, and shuffle the training part. Where one `shuffle` is the only cause, the fix gives it
`reshuffle_each_iteration=False`. That is unsafe: the parts change, and the training part comes in
the same order in every epoch unless it is shuffled again.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.rows.objects import given
from mlint.domains.rows.shuffling import reshuffles
from mlint.toolkit import (
    Calls,
    Context,
    Fix,
    Reaches,
    Report,
    Result,
    Scope,
    append,
    argument,
    constant,
    cst,
    infer,
    method_name,
    number,
    parent,
    quote,
    receiver,
    replace,
    rule,
    scope_of,
    structure,
    timeline,
    trail,
)

_OPTION = "reshuffle_each_iteration"
_CUTS = Reaches(Calls("skip"))


@rule("ML705", "reshuffled-split", on=_CUTS & Reaches(Calls("take")), fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    reported: set[Result] = set()
    for take, skip, context in _cuts(scope):
        causes = reshuffles(infer(receiver(skip), context))
        if reported.issuperset(causes):
            continue
        reported.update(causes)
        is_shuffle = all(cause.operation == ".shuffle" for cause in causes)
        yield Report(
            skip,
            f"{quote(skip)} and {quote(take)} cut a dataset that is reshuffled on every pass, so "
            "the two parts share rows",
            f"shuffle after the cut, or pass `{_OPTION}=False`"
            if is_shuffle
            else "load it with `shuffle=False`, or load each part by itself",
            related=(*trail(causes[0], "it is reshuffled here"), (take, "the other part")),
            fix=_shuffle_once(causes[0].node, scope) if is_shuffle and len(causes) == 1 else None,
            level="warning" if _is_contrasted(causes[0], scope) else None,
            context=context,
        )


def _cuts(scope: Scope) -> Iterator[tuple[cst.Call, cst.Call, Context]]:
    for moment in timeline(scope, _CUTS).calls:
        if not moment.call or method_name(moment.call) != "skip":
            continue
        for take in moment.step.scope.calls:
            is_half = method_name(take) == "take" and _are_halves(take, moment.call, moment.context)
            if is_half and not _is_a_look(take):
                yield take, moment.call, moment.context


def _is_a_look(take: cst.Call) -> bool:
    is_looped_over = isinstance(parent(take), cst.For | cst.CompFor)
    return is_looped_over and number(argument(take, 0, "count")) is not None


def _are_halves(take: cst.Call, skip: cst.Call, context: Context) -> bool:
    one, other = (argument(call, 0, "count") for call in (take, skip))
    taken, skipped = (set(infer(receiver(call), context)) for call in (take, skip))
    if not one or not other or taken.isdisjoint(skipped):
        return False
    is_same_name = isinstance(one, cst.Name) and infer(one, context) == infer(other, context)
    is_same_number = number(one) is not None and number(one) == number(other)
    return is_same_name or is_same_number or structure(one) == structure(other)


def _is_contrasted(cause: Result, scope: Scope) -> bool:
    """The option is spelled out as True here, and as False for another `shuffle`."""
    options = [argument(call, 2, _OPTION) for call in scope.calls if method_name(call) == "shuffle"]
    is_asked_for = constant(given(cause, 2, _OPTION)) is True
    return is_asked_for and any(constant(option) is False for option in options)


def _shuffle_once(shuffle: cst.CSTNode, scope: Scope) -> Fix | None:
    if not isinstance(shuffle, cst.Call) or scope_of(shuffle).outline is not scope.outline:
        return None
    option = argument(shuffle, 2, _OPTION)
    if option and not isinstance(option, cst.Name):
        return None
    last = shuffle.args[-1].value
    edit = replace(option, "False") if option else append(last, f", {_OPTION}=False")
    return Fix("Draw the order only once", (edit,), safe=False)
