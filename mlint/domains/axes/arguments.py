"""The axes and sizes that a call is given."""

from __future__ import annotations

from mlint.domains.outputs.losses import setting
from mlint.facts.axes import LAYER_STACKS, SEQUENCE_KEYWORDS, SEQUENCE_LAYERS
from mlint.values.constants import UNKNOWN, constant
from mlint.values.frames import spread
from mlint.values.inference import infer
from mlint.values.model import Container, Instance, Operand, Result


def listed(result: Result, first: int | None = None) -> list[Operand] | None:
    """The numbers after the tensor, whether they are given one by one or in a tuple."""
    call = result.invocation
    if not call or call.is_open:
        return None
    start = int(not result.operation.startswith(".")) if first is None else first
    keywords = (each for name, each in call.keywords if name in ("shape", "size", "dims", "axes"))
    given = [*call.positional[start:], *keywords]
    values = infer(given[0]) if len(given) == 1 else ()
    if len(values) == 1 and isinstance(values[0], Container):
        held = spread(values[0])
        return None if held is None else [operand for _, operand in held]
    return given


def axis_given(result: Result, default: object = None, position: int = 0) -> object:
    """The constant that it is given as `dim` or `axis`, or UNKNOWN."""
    for keyword in ("dim", "axis"):
        if (given := setting(result, keyword, position)) is not None:
            return constant(given)
    call = result.layer.invocation if result.layer else result.invocation
    return UNKNOWN if not call or call.is_open else default


def sequence_input(applied: Result) -> Operand | None:
    call = applied.invocation
    given = (call.operand(0, keyword) for keyword in SEQUENCE_KEYWORDS) if call else ()
    return next((each for each in given if each is not None), None)


def batch_axis(layer: Instance | None) -> int | None:
    """The axis that a recurrent or attention layer takes for the batch, if that is certain."""
    built = layer.invocation if layer else None
    if not layer or not built:
        return None
    if layer.operation in LAYER_STACKS:
        inner = infer(built.operand(0, LAYER_STACKS[layer.operation]))
        is_plain = inner.all_made_by(SEQUENCE_LAYERS)
        axes = {batch_axis(each) for each in inner if is_plain and isinstance(each, Instance)}
        return axes.pop() if len(axes) == 1 else None
    if layer.operation not in SEQUENCE_LAYERS:
        return None
    given = built.operand(SEQUENCE_LAYERS[layer.operation], "batch_first")
    if given is None:
        return None if built.is_open else 1
    return None if (is_first := constant(given)) is UNKNOWN else int(not is_first)
