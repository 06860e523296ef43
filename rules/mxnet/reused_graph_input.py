"""A value starts a sum in `hybrid_forward`, and is used eight times or more.

The block works eagerly, and its first hybridized call raises MXNetError, usually "control dep not
found in graph". From 8 gradients of one value on, MXNet chains them with control dependencies. `+`
has no backward node of its own, so when later terms of the sum read the value too, the chain closes
a cycle. `acc = x` followed by `acc = acc + layer(x)` fails from 7 layers on, and so do
`F.elemwise_add`, `sum(terms, x)` and the same code unrolled. Concatenating or summing several
`x + layer(x)` fails from 4.

Counts come from literals and from `__init__`. Where one is unknown, as with a constructor argument,
the message says from how many iterations the block fails.

Reuse alone is harmless. `layer(x) + acc`, `acc + layer(acc)`, `relu(acc + layer(x))`, a start from
zero or from a projection, `x` added last, `F.add_n`, `F.broadcast_add` and NumPy mode are quiet. So
is a repeat of the very same computation, which MXNet 1.9 merges into one use.

Start the sum from `F.identity(x)`, and let the terms go on reading `x`. The fix, which is safe,
does so where one copy is enough. A copy of each term, or of `x` for all its uses, is no cure.

Reported in apache/mxnet#16736. Seen on MXNet 1.3.1 to 1.9.1.
"""

from collections.abc import Iterator

from mlint.domains.mxnet.reuse import Reuse, reuses
from mlint.toolkit import Defines, Fix, Report, Scope, quote, rule, wrap


@rule("ML401", "reused-graph-input", on=Defines("hybrid_forward"), fixes="safe")
def check(scope: Scope) -> Iterator[Report]:
    for reuse in reuses(scope):
        if reuse.iterations is None:
            often, when = f"at least {reuse.count} times", ""
        else:
            often, when = "in a loop", f"with {reuse.iterations} iterations or more "
        yield Report(
            reuse.use,
            f"{quote(reuse.use)} starts a sum and is used {often}, so {when}the first hybridized "
            "call raises MXNetError",
            f"start the sum from a copy made with `{reuse.api}.identity`"
            if reuse.start
            else "wherever it is an operand of `+`, child blocks included, use `F.identity` of it",
            related=((reuse.start, "the value enters the sum here"),) if reuse.start else (),
            fix=_start_from_a_copy(reuse),
        )


def _start_from_a_copy(reuse: Reuse) -> Fix | None:
    if not reuse.start:
        return None
    edits = wrap(reuse.start, f"{reuse.api}.identity(", ")")
    return Fix(f"Start the sum from `{reuse.api}.identity`", edits, safe=True)
