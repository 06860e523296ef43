"""A JAX random key is consumed twice, so the two results are not independent.

A sampler is a pure function of its key. Two `normal` draws from one key are equal, a `normal` and a
`uniform` have the same ranks, and two splits give the same leading keys. The key may be a name, an
attribute or a constant index, and may reach the sampler through the project's functions, if it is
named like a key or comes from `jax.random`.

Quiet: samplers that do not depend on each other, such as `normal` and `randint`; a draw and a
`split`; branches that exclude each other, those of `where` too; a method in between that advances
`self.key`; `choice` or `permutation` of two arrays that are to stay paired; splits and helpers in
two cells of a notebook; `randint` over a single number; and test files. It is a warning where the
harm is not certain: when one helper gets the key twice, for two splits whose keys are not seen to
feed draws that depend on each other, for draws in two cells, for a draw that its function never
reads, and for the example input of an `init`.

Split the key, and give each use a key of its own.

Reported in dunnolab/xland-minigrid#42.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.tracing.advancing import is_same_key, repeating_loop
from mlint.domains.tracing.dependence import is_spelled_alike
from mlint.domains.tracing.functions import lambda_around
from mlint.domains.tracing.keys import (
    CONSUMES_A_KEY,
    FLAX_STREAM,
    Consumption,
    consumptions,
    groups_fed,
    is_test_file,
)
from mlint.facts import jax_api
from mlint.toolkit import (
    SHALLOW,
    Report,
    Scope,
    Use,
    argument,
    called,
    can_follow,
    cst,
    derived_uses,
    exclude_each_other,
    influences,
    last_word,
    parent,
    quote,
    rule,
    scope_of,
    span_of,
    structure,
)


@rule("ML601", "reused-random-key", on=CONSUMES_A_KEY)
def check(scope: Scope) -> Iterator[Report]:
    if is_test_file(scope):
        return
    found = [c for c in consumptions(scope) if scope_of(c.key) is scope and c.group != FLAX_STREAM]
    for index, second in enumerate(found):
        if second.is_direct and repeating_loop(second):  # ML602 speaks.
            continue
        for first in (each for each in found[:index] if _repeats(each, second)):
            is_split, is_apart = second.group == "split", _lie_in_two_cells(first.call, second.call)
            if is_apart and (is_split or not second.is_direct):
                continue
            harm = (
                "split gives the same keys" if is_split else "draw is not independent of that one"
            )
            yield Report(
                second.call,
                f"the key {quote(second.key)} was already consumed by {quote(first.call.func)}, "
                f"so this {harm}",
                "split the key, and give each use its own",
                related=((first.call, "first consumed here"), *first.trail, *second.trail),
                level="warning" if is_apart or _may_be_harmless(first, second) else None,
            )


def _lie_in_two_cells(earlier: cst.Call, later: cst.Call) -> bool:
    """The cells of a notebook are often experiments of their own."""
    scope = scope_of(earlier)
    if scope.is_function:
        return False
    first, last = span_of(earlier).line, span_of(later).line
    return any(first < start <= last for start in scope.outline.cell_starts)


def _repeats(first: Consumption, second: Consumption) -> bool:
    if first.group != second.group or not is_spelled_alike(first.key, second.key):
        return False
    # Two lambdas are most often the branches of a `cond`.
    if first.call is second.call or lambda_around(first.call) is not lambda_around(second.call):
        return False
    if _is_paired(first.sampler, second.sampler) or exclude_each_other(first.call, second.call):
        return False
    if not can_follow(second.call, first.call) or not is_same_key(first.key, second.key):
        return False
    return not _are_alternatives(first.call, second.call)


def _are_alternatives(one: cst.Call, other: cst.Call) -> bool:
    """As in `where(flag, normal(key), uniform(key))`, which keeps only one of them."""
    mine, theirs = _offered(one), _offered(other)
    return any(a.node is b.node for a in mine - theirs for b in theirs - mine)


def _offered(call: cst.Call) -> set[Use]:
    """Where its result is one of the values, and not the condition, of a selection."""
    return {
        use
        for use in derived_uses(call, SHALLOW)
        if isinstance(use.node, cst.Call) and called(use.node) in jax_api.SELECTIONS
        if argument(use.node, 0) is not use.value.node
    }


def _is_paired(one: cst.Call, other: cst.Call) -> bool:
    """Both pick the same places, each of its own array."""
    keyword = jax_api.REORDERINGS.get(called(one))
    if not keyword or called(one) != called(other):
        return False
    arrays = [argument(call, 1, keyword) for call in (one, other)]
    if one is not other and arrays[0] and arrays[1] and is_spelled_alike(arrays[0], arrays[1]):
        return False
    options = [
        [structure(each) for each in call.args[1:] if each.value is not array]
        for call, array in zip((one, other), arrays, strict=True)
    ]
    return options[0] == options[1]


def _may_be_harmless(first: Consumption, second: Consumption) -> bool:
    if any(_is_example_input(each.call) or _is_unread(each) for each in (first, second)):
        return True
    is_direct = first.is_direct and second.is_direct
    if first.group == "split":
        return not is_direct or groups_fed(first.call).isdisjoint(groups_fed(second.call))
    return not is_direct and first.sampler is second.sampler


def _is_unread(use: Consumption) -> bool:
    """A helper may keep its draw, and another file may read a global."""
    if not use.is_direct or not scope_of(use.call).is_function:
        return False
    fate = influences(use.call, SHALLOW, lambda _: False)
    return all(each.role == "operand" and not isinstance(each.node, cst.AugAssign) for each in fate)


def _is_example_input(draw: cst.Call) -> bool:
    """As in `model.init(key, normal(...))`, where only the shape matters."""
    given = parent(draw)
    taker = parent(given) if isinstance(given, cst.Arg) else None
    return isinstance(taker, cst.Call) and last_word(taker.func).endswith(("init", "init_fn"))
