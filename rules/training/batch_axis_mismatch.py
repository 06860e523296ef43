"""A recurrent or attention layer gets the batch on the axis that it takes for the sequence.

torch's RNNs, `MultiheadAttention` and Transformer layers expect `(sequence, batch, features)`
unless they are built with `batch_first=True`. The other layout has the same rank, so it runs. But
the layer then reads across the batch: a sample's output depends on its neighbours, and not on its
own earlier steps.

mlint takes an axis for the batch if it is axis 0 of a convolution's output, or if its size is named
like `batch_size`. It also reports a sequence-first output that is pooled as if it were batch-first,
by `out[:, -1]`, `out.mean(1)`, a 1-d pooling or `bmm`. Quiet: a transpose that puts it right;
packed input; final states; a batch of 1 that is added to one sequence.

Correct `batch_first`, or transpose the input.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mlint.domains.axes.arguments import axis_given, batch_axis, sequence_input
from mlint.domains.axes.readings import integer
from mlint.domains.axes.shapes import known_shape
from mlint.domains.outputs.losses import setting
from mlint.domains.outputs.runs import is_ruled_out, leads_to, runs_from
from mlint.facts.axes import (
    BATCHED_PRODUCTS,
    LAYER_STACKS,
    RECURRENT_LAYERS,
    REDUCTIONS,
    SELECTIONS,
    SEQUENCE_LAYERS,
    SEQUENCE_POOLS,
)
from mlint.toolkit import (
    At,
    Frame,
    Operand,
    Reaches,
    Refers,
    Report,
    Result,
    Scope,
    calls_of,
    cst,
    is_target,
    quote,
    rule,
)

LAYERS = {*SEQUENCE_LAYERS, *LAYER_STACKS}
POOLINGS = REDUCTIONS | SELECTIONS | SEQUENCE_POOLS | BATCHED_PRODUCTS
HAS_LAYER = Reaches(Refers(LAYERS))


@rule("ML521", "batch-axis-mismatch", on=HAS_LAYER)
def check(scope: Scope) -> Iterator[Report]:
    for body, context in runs_from(scope, _is_given_a_batch):
        for applied in calls_of(body, LAYERS, context):
            if evidence := _misplaced_batch(applied):
                yield _report(applied, evidence, "this shows which axis is the batch")
    for pooling in _poolings(scope):
        if source := _pooled_over_batch(pooling):
            yield _report(source, pooling.node, "this takes axis 1 for the sequence")


def _is_given_a_batch(frame: Frame) -> bool:
    """Other helpers are judged where they stand."""
    given = frame.invocation.positional if frame.invocation and leads_to(HAS_LAYER, frame) else ()
    return any(size.batch for each in given for size in known_shape(each).front)


def _misplaced_batch(applied: Result) -> cst.CSTNode | None:
    axis = batch_axis(applied.layer)
    if axis is None or is_ruled_out(applied.node, applied.context):
        return None
    shape = known_shape(sequence_input(applied))
    sequence, batch = shape[1 - axis], shape[axis]
    if shape.rank not in (None, 3) or batch.batch or batch.is_one or sequence.is_one:
        return None
    return sequence.batch


class Pooling(NamedTuple):
    node: cst.CSTNode
    tensor: Operand | None
    axis: int = 1
    step: int | None = None  # if it picks one


def _poolings(scope: Scope) -> Iterator[Pooling]:
    """What takes an axis for the sequence, by picking from it or summing it up."""
    for node in scope.all(cst.Subscript):
        first, second, *_ = [*(each.slice for each in node.slice), None]
        takes_all = isinstance(first, cst.Slice) and not (first.lower or first.upper)
        index = integer(second.value) if takes_all and isinstance(second, cst.Index) else None
        if index in (0, -1) and not is_target(node):
            yield Pooling(node, At(node.value), step=index)
    for pooled in calls_of(scope, POOLINGS):
        if pooled.operation in BATCHED_PRODUCTS:
            yield Pooling(pooled.node, setting(pooled, "mat2", 0))
        if pooled.operation not in REDUCTIONS | SELECTIONS:
            yield Pooling(pooled.node, pooled.subject, 2)
        elif axis_given(pooled) == 1:
            yield Pooling(pooled.node, pooled.subject)


def _pooled_over_batch(pooling: Pooling) -> Result | None:
    """The sequence-first layer whose batch is pooled, unless its input is seen to be right."""
    shape = known_shape(pooling.tensor)
    size = shape[pooling.axis]
    applied = size.batch_of
    if not applied or batch_axis(applied.layer) != 1 or size.batch or size.is_one:
        return None
    # An RNN's first step has seen nothing, so `[:, 0]` rather unpacks a batch of one.
    is_unpacked = pooling.step == 0 and applied.operation in RECURRENT_LAYERS
    return applied if shape.rank in (None, 3) and not is_unpacked else None


def _report(applied: Result, evidence: cst.CSTNode, note: str) -> Report:
    assert applied.invocation and applied.layer and applied.layer.node
    is_batch_first = batch_axis(applied.layer) == 0
    return Report(
        applied.node,
        f"{quote(applied.invocation.call.func)} takes axis {int(is_batch_first)} for the sequence "
        "but gets the batch there, so it mixes the samples of a batch",
        f"build it with `batch_first={not is_batch_first}`, or transpose its input",
        ((applied.layer.node, "the layer is built here"), (evidence, note)),
        context=applied.context,
    )
