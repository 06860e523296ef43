"""`view` or `reshape` lists a tensor's own sizes in another order.

A reshape moves no data: it reads the same elements in the same order into new axes. So
`(b, c, h, w)` reshaped to `(b, h * w, c)` has the right shape, but each token holds several pixels
of one channel. `(b, length, width)` viewed as `(b, heads, length, -1)` gives each head other
tokens, not other features. Nothing raises, and the model still learns something.

Sizes are followed within the function, through torch's layers and products. Quiet: axes that are
moved first; a moved axis that is known to be 1; leading axes that are only dropped, as they may be
1; neighbours that are merged or split, in either order of the factors; a size that is listed twice;
a function that is named as a shift, since attention's relative shift mixes positions on purpose.

Move the axes with `permute` or `transpose`, and reshape only to merge or split neighbours.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.axes.order import moved_size
from mlint.domains.axes.rearranging import new_sizes
from mlint.domains.axes.shapes import known_shape, size_of
from mlint.domains.outputs.runs import branch_tests
from mlint.facts.axes import MOVES_AXIS, PERMUTATIONS, RESHAPES, SWAPS
from mlint.facts.names import last_words
from mlint.toolkit import (
    NEARBY,
    At,
    Construct,
    Context,
    Has,
    Report,
    Result,
    Scope,
    called_word,
    cst,
    last_word,
    method_name,
    number,
    operations,
    quote,
    receiver,
    rule,
)

TRANSPOSITIONS = last_words(PERMUTATIONS | SWAPS | MOVES_AXIS)


@rule("ML522", "reshape-as-transpose", on=Has(Construct.DISPLACED_SIZE))
def check(scope: Scope) -> Iterator[Report]:
    for call in () if "shift" in scope.name.lower() else scope.calls:
        # Callers and helpers are dear to follow, so it has to look wrong here first.
        is_reshape = called_word(call) in ("view", "reshape")
        is_suspect = is_reshape and (_moved_by(call, NEARBY) or _lists_batch_second(call))
        if is_suspect and (moved := _moved_by(call, None)) and not _is_case_of_one(call):
            yield Report(
                call,
                f"`{last_word(call.func)}` gives the size {quote(moved)} another place "
                "but moves no data, so values from different axes are mixed",
                "move the axes with `permute`, and reshape only to merge or split neighbours",
                ((moved, "the size is read here"),),
            )


def _moved_by(call: cst.Call, context: Context) -> cst.CSTNode | None:
    """Where the code reads a size to which this call gives another place."""
    for reshape in operations(call, context):
        if reshape.operation not in RESHAPES or _is_chained_to_transposition(reshape):
            continue
        sizes = new_sizes(reshape) or []
        is_read = any(size.label for size in sizes)
        if is_read and (moved := moved_size(known_shape(reshape.subject), sizes)):
            return moved.label
    return None


def _lists_batch_second(call: cst.Call) -> bool:
    listed = (new_sizes(each) or [] for each in operations(call, NEARBY))
    return any(size.batch and size.label for sizes in listed for size in sizes[1:2])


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
    node = reshape.subject.node if isinstance(reshape.subject, At) else None
    while isinstance(node, cst.Call) and method_name(node) == "contiguous":
        node = receiver(node)
    return isinstance(node, cst.Call) and called_word(node) in TRANSPOSITIONS
