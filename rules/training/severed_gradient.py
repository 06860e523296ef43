"""A loss, or a term of it, has been cut off from the parameters.

`.item()`, `.detach()`, `.data`, NumPy, `argmax`, a comparison, `torch.tensor(...)` and
`Variable(...)` keep the value and drop the graph. If that were the whole loss, `backward` would
raise. But another term, or a new `requires_grad=True`, keeps it quiet. The term then shows in the
logged loss and trains nothing: a penalty weight of 1000 gives the same gradient as 0.

Quiet: targets, factors and logging; `(hard - soft).detach()` beside `soft`; a zero accumulator; a
new leaf whose own gradient is used; `torch.as_tensor`, which keeps the graph of a tensor.

Stay in torch from the model to the loss, and join a list of losses with `torch.stack`.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.outputs.terms import DIFFERENTIATES, Loss, Term, differentiated, terms
from mlint.toolkit import Part, Report, Result, Scope, infer, only, quote, rule


@rule("ML516", "severed-gradient", on=DIFFERENTIATES)
def check(scope: Scope) -> Iterator[Report]:
    for loss in differentiated(scope):
        whole, *parts = found = terms(loss.values)
        state = whole.dependence
        if not (state.is_tracked or state.is_unknown or state.is_revived):
            continue  # `backward` raises.
        cuts = {cut for term in found if term.dependence.is_severed for cut in term.dependence.cuts}
        if not any(_corrects_value(cut, parts) for cut in cuts):
            for term in found:
                if term.dependence.is_severed:
                    first = min(term.dependence.cuts, key=lambda cut: cut.rank)
                    yield _report(first, loss, is_whole=state.is_severed)


def _corrects_value(cut: Result | Part, others: list[Term]) -> bool:
    """Whether what it cuts is also in the loss with its gradient, as in a straight-through step."""
    before = infer(cut.subject) if isinstance(cut, Result) else only(cut.whole)
    inner = {value for term in terms(before) if term.dependence.is_tracked for value in term.values}
    return any(term.dependence.is_tracked and inner.intersection(term.values) for term in others)


def _report(cut: Result | Part, loss: Loss, is_whole: bool) -> Report:
    made = cut if isinstance(cut, Result) else cut.whole
    harm = "no parameter gets a gradient" if is_whole else "this term of the loss trains nothing"
    return Report(
        cut.node,
        f"{quote(cut.node)} drops the graph on the way to the loss, so {harm}",
        "stay in torch, and use `torch.stack` for a list"
        if getattr(cut, "operation", "").lower().endswith("tensor")
        else "compute it with differentiable torch operations",
        ((loss.node, "the loss is differentiated here"),),
        context=getattr(made, "context", None),
    )
