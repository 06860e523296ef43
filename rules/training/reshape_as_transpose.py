"""`view` or `reshape` lists a tensor's own sizes in another order.

A reshape moves no data: it reads the same elements in the same order into new axes. So
`(b, c, h, w)` reshaped to `(b, h * w, c)` has the right shape, but each token holds several pixels
of one channel. `(b, length, width)` viewed as `(b, heads, length, -1)` gives each head other
tokens, not other features. Nothing raises, and the model still learns something.

Sizes are followed through layers and products. Quiet: axes that are moved first; a moved axis that
is known to be 1; neighbours that are merged or split, in either order of the factors; a function
that is named as a shift, since attention's relative shift mixes positions on purpose.

Move the axes with `permute` or `transpose`, and reshape only to merge or split neighbours.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.axes.order import moved_size
from mlint.domains.axes.rearranging import new_sizes
from mlint.domains.axes.shapes import known_shape, size_of
from mlint.domains.outputs.runs import branch_tests
from mlint.facts.axes import MOVES_AXIS, PERMUTATIONS, RESHAPES, SWAPS
from mlint.toolkit import (
    At,
    Construct,
    Has,
    Report,
    Result,
    Scope,
    before,
    cst,
    infer,
    is_inside,
    last_word,
    number,
    operations,
    quote,
    rule,
)

TRANSPOSITIONS = PERMUTATIONS | SWAPS | MOVES_AXIS
COPIES = frozenset({".contiguous"})


@rule("ML522", "reshape-as-transpose", on=Has(Construct.DISPLACED_SIZE))
def check(scope: Scope) -> Iterator[Report]:
    for call in () if "shift" in scope.name.lower() else scope.calls:
        for reshape in operations(call) if last_word(call.func) in ("view", "reshape") else ():
            sizes = new_sizes(reshape) if reshape.operation in RESHAPES else None
            if not sizes or _is_chained_to_transposition(reshape) or _is_case_of_one(call):
                continue
            if (moved := moved_size(known_shape(reshape.subject), sizes)) and moved.label:
                yield Report(
                    call,
                    f"`{last_word(call.func)}` gives the size {quote(moved.label)} another place "
                    "but moves no data, so values from different axes are mixed",
                    "move the axes with `permute`, and reshape only to merge or split neighbours",
                    ((moved.label, "the size is read here"),),
                )


def _is_case_of_one(call: cst.Call) -> bool:
    """Under `if batch == 1`, that axis may go anywhere."""
    for test, outcome in branch_tests(call):
        if isinstance(test, cst.Comparison) and number(test.comparisons[0].comparator) == 1:
            is_equal = isinstance(test.comparisons[0].operator, cst.Equal)
            if is_equal == outcome and size_of(At(test.left)).label:
                return True
    return False


def _is_chained_to_transposition(reshape: Result) -> bool:
    """Whoever writes `x.permute(...).reshape(...)` has chosen the order."""
    sources = before(infer(reshape.subject), COPIES).made_by(TRANSPOSITIONS)
    return any(each.node and is_inside(each.node, reshape.node) for each in sources)
