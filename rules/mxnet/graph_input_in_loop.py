"""A loop in `hybrid_forward` feeds the same graph value to a layer on each pass.

This block runs. But each pass is one more use of the value, and with eight uses it is one
edit away from ML401: adding the value to the results is enough. Loops that ML401 reports are quiet
here, as are NumPy mode and a value of which the block already takes `F.identity`.

Where the layers are alike, one wider layer reads the value once. Otherwise join the results with
`F.concat` or `F.add_n`, and start any sum from `F.identity(x)`.

See apache/mxnet#16736.
"""

from collections import Counter
from collections.abc import Iterator

from mlint.domains.mxnet.reuse import reuses
from mlint.domains.mxnet.traces import traces
from mlint.toolkit import Defines, Report, Scope, quote, rule


@rule("ML402", "graph-input-in-loop", on=Defines("hybrid_forward"), opt_in=True)
def check(scope: Scope) -> Iterator[Report]:
    failing = {mention for reuse in reuses(scope) for mention in reuse.mentions}
    for run in traces(scope):
        passes = Counter((use.value, use.mention) for use in run.layer_inputs)
        for (value, mention), count in passes.items():
            if count > 1 and mention not in failing and value not in run.copied:
                yield Report(
                    mention,
                    f"{quote(mention)} feeds a layer on each pass, and from 8 uses on a sum that "
                    "starts from it cannot be hybridized",
                    "use one wider layer, or start any such sum from `F.identity`",
                )
