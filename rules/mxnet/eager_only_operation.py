"""An operation in `hybrid_forward` exists only for an NDArray, and raises once hybridized.

`hybridize()` calls the method with Symbols, which have no values and no shapes yet. These raise:

- `.shape`, `.ndim`, `.size`, `.dtype`, `.context`, `.T`, `.asnumpy()`, `.asscalar()`, `.detach()`,
  `.copy()`, `.as_in_context()` and the other members that only an NDArray has;
- a truth test, `+=`, `-=`, `*=`, `/=`, item assignment, and a tuple, list or tensor as an index;
- `nd.*` applied to a graph value, or an NDArray combined with one;
- functions that `F` has only when it is `mxnet.ndarray`, such as `F.array`.

Helpers that are handed graph values are followed. Quiet behind a test of `F` or of the value's
type, inside `try`, on what may be a list or a number, and in NumPy mode.

It is an error where the file is seen to hybridize or export the block, or one that holds it.
Otherwise it is a warning, since the block may only ever run eagerly.

Each message names the operator of `F` that does the same in both modes. Seen on MXNet 1.9.1.
"""

from collections.abc import Iterator

from mlint.domains.mxnet.hybridizing import hybridized_at
from mlint.domains.mxnet.operations import EAGER_OPERATORS
from mlint.domains.mxnet.run import EagerUse
from mlint.domains.mxnet.traces import traces
from mlint.toolkit import Defines, Report, Scope, owner_of, quote, rule, statement_of

_OUTSIDE = "do this outside the block"
_SHAPES = "use the special codes of `reshape`, an `F.*_like` operator or `F.shape_array`"
_MEMBER_REMEDIES = {
    **dict.fromkeys(("shape", "ndim", "size"), _SHAPES),
    **dict.fromkeys(("context", "ctx", "as_in_context"), "leave it out: a graph has one context"),
    **dict.fromkeys(("asnumpy", "asscalar"), f"compute with operators of `F`, or {_OUTSIDE}"),
    "dtype": "give the dtype to `__init__`",
    "T": "use `.transpose()`",
    "detach": "use `F.stop_gradient`",
    "copy": "use `F.identity`",
}
_OPERATIONS = {
    "truth": ("the truth test of {}", "select with `F.where` or `F.contrib.cond`"),
    "index": ("this index into {}", "use `F.slice_axis`, `F.take` or `F.expand_dims`"),
    "item assignment": ("assigning to an item of {}", "build it with `F.where` or `F.concat`"),
    "nd function": ("{} on a graph value", "call the operator through `F`"),
    "missing function": ("{}, which `mxnet.symbol` lacks,", "use an operator of both APIs"),
    "array": ("the NDArray from {}", "make it with `F`, or pass it in as a constant parameter"),
    **{
        operator: (f"`{operator}` on {{}}", f"write `a = a {operator[0]} b`")
        for operator in EAGER_OPERATORS.values()
    },
}


@rule("ML403", "eager-only-operation", on=Defines("hybrid_forward"), level="warning")
def check(scope: Scope) -> Iterator[Report]:
    once: dict[object, EagerUse] = {}
    for run in traces(scope):
        for use in run.eager_uses:
            if use.is_certain():
                once.setdefault((statement_of(use.place), use.operation), use)
    for use in once.values():
        member = f"`.{use.operation}` of {{}}", _MEMBER_REMEDIES.get(use.operation, _OUTSIDE)
        what, remedy = _OPERATIONS.get(use.operation, member)
        cause = hybridized_at(owner_of(scope))
        inside = () if use.place is use.node else ((use.node, "it happens here"),)
        yield Report(
            use.place,
            f"{what.format(quote(use.culprit))} works only eagerly, and raises "
            f"{'once' if cause else 'if'} the block is hybridized",
            remedy,
            related=(*inside, (cause, "the block is hybridized here")) if cause else inside,
            level="error" if cause else "warning",
        )
