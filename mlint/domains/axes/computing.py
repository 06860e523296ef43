"""The shapes that layers, factories and arithmetic give."""

from __future__ import annotations

from mlint.domains.axes.arguments import axis_given, batch_axis, listed, sequence_input
from mlint.domains.axes.readings import reading_at
from mlint.domains.axes.rearranging import indexed, knowledge, of_input, reduced
from mlint.domains.axes.shapes import shape_of, shape_of_part, size_of, transfer
from mlint.domains.axes.symbols import ANY_SHAPE, ANY_SIZE, ONE, Shape, Size, exactly
from mlint.domains.outputs.losses import setting
from mlint.facts import axes as facts
from mlint.facts.losses import keras_name, operation_table
from mlint.semantic.memo import query
from mlint.syntax import cst
from mlint.values.constants import constant
from mlint.values.identity import before
from mlint.values.inference import infer, operator_operands
from mlint.values.model import Argument, At, Constant, Operand, Part, Result, Value


@transfer(facts.KEEPS_SHAPE)
def _kept(result: Result) -> Shape | None:
    return shape_of(result.subject)


@transfer(facts.FACTORIES)
def _made(result: Result) -> Shape:
    given = listed(result, first=0) or []
    return exactly(map(size_of, given)) if len(given) > 1 else ANY_SHAPE


@transfer(facts.LAST_AXIS_LAYERS)
@of_input
def _projected(result: Result, shape: Shape) -> Shape:
    keyword = facts.LAST_AXIS_LAYERS[keras_name(result.operation)][1]
    if setting(result, "data_format") is not None:
        return ANY_SHAPE
    return (shape if keyword != "filters" else ANY_SHAPE).with_last(_outputs(result))


def _outputs(layer: Result) -> Size:
    position, keyword = facts.LAST_AXIS_LAYERS.get(keras_name(layer.operation), (1, "out_channels"))
    return size_of(setting(layer, keyword, position))._replace(layer=layer)


def has_several_outputs(operand: Operand | None) -> bool:
    """Whether it may come from a layer not known to have one output. This follows no model."""
    sources = before(infer(operand), facts.KEEPS_SHAPE)
    layers = sources.made_by({*facts.LAST_AXIS_LAYERS, *facts.CONVOLUTIONS})
    return any(isinstance(each, Result) and not _outputs(each).is_one for each in layers)


@transfer(["torch.nn.Embedding"])
@of_input
def _embedded(result: Result, shape: Shape) -> Shape:
    size = size_of(setting(result, "embedding_dim", 1))
    return exactly([*shape.front, size]) if shape.rank else Shape(shape.front[:2], (size,))


@transfer(facts.CONVOLUTIONS)
@of_input
def _convolved(result: Result, shape: Shape) -> Shape:
    rank = facts.CONVOLUTIONS[result.operation]
    if shape.rank not in (None, rank):
        return ANY_SHAPE
    batch = shape[0]._replace(batch=shape[0].batch or result.node)
    return exactly([batch, _outputs(result), *[ANY_SIZE] * (rank - 2)])


@transfer(facts.RESAMPLINGS)
@of_input
def _resampled(result: Result, shape: Shape) -> Shape:
    rank = shape.rank or facts.RESAMPLINGS[result.operation]
    if shape.rank and facts.RESAMPLINGS[result.operation] not in (None, shape.rank):
        return ANY_SHAPE
    if rank and result.operation in facts.INTERPOLATIONS:
        is_single = constant(setting(result, "size", 0)) in (1, (1,) * (rank - 2))
        return exactly([shape[0], shape[1], *[Size(is_resized=not is_single)] * (rank - 2)])
    return Shape((shape[0], shape[1])).with_rank(rank)


@transfer(facts.ADAPTIVE_POOLS)
@of_input
def _pooled(result: Result, shape: Shape) -> Shape:
    rank, given = (
        facts.ADAPTIVE_POOLS[result.operation],
        constant(setting(result, "output_size", 0)),
    )
    sizes = given if isinstance(given, tuple) else (given,) * (rank - 2)
    pooled = [ONE if each == 1 else ANY_SIZE for each in sizes]
    kept = shape.with_rank(rank).front[: -len(pooled)]
    return exactly([*kept, *pooled])


@transfer(facts.SEQUENCE_LAYERS.keys() - facts.RETURNS_PAIR, facts.LAYER_STACKS)
def _sequence(result: Result) -> Shape | None:
    is_translated = result.operation == "torch.nn.Transformer" and result.invocation
    given = result.invocation.operand(1, "tgt") if is_translated and result.invocation else None
    shape, axis = shape_of(given or sequence_input(result)), batch_axis(result.layer)
    if not shape or shape.rank not in (None, 3):
        return shape and ANY_SHAPE
    shape = exactly([shape[0], shape[1], ANY_SIZE])
    return shape if axis is None else shape.with_axis(axis, shape[axis]._replace(batch_of=result))


@transfer(facts.BROADCASTS)
def _broadcast(result: Result) -> Shape | None:
    tensors = [each for each in _operands(result) if not _is_number(each)]
    shapes = [shape_of(each) for each in tensors]
    known = [shape for shape in shapes if shape]
    if len(tensors) < 2 or not known:
        return shapes[0] if shapes else ANY_SHAPE
    best = max(known, key=knowledge)
    other = known[known[0] is best] if len(known) > 1 else best

    def widened(axis: int) -> Size:
        size = best[axis]
        theirs = other[axis - best.rank if best.rank and axis >= 0 else axis]
        if not size.is_one:
            return size
        is_aligned = best.rank is not None or axis < 0
        return (size if theirs.is_one else theirs) if is_aligned else ANY_SIZE

    front = tuple(map(widened, range(len(best.front))))
    back = tuple(map(widened, range(-len(best.back), 0)))
    return Shape(front, back, best.rank)


@transfer(facts.PRODUCTS)
def _multiplied(result: Result) -> Shape | None:
    operands = _operands(result)
    if len(operands) != 2:
        return ANY_SHAPE
    left, right = map(shape_of, operands)
    if not left or not right:
        return None
    if right.rank in (None, 2) and infer(operands[1]).all_made_by(["torch.nn.Parameter"]):
        # With no rank it may be a vector, which takes an axis away.
        return left.with_last(right[-1]._replace(layer=result)) if right.rank else ANY_SHAPE
    is_batched = (left.rank or 0) >= max(3, right.rank or 0) and right.rank != 1
    return left.with_last(right[-1]._replace(layer=None)) if is_batched else ANY_SHAPE


@transfer(["torch.nn.functional.scaled_dot_product_attention"])
@of_input
def _attended(result: Result, shape: Shape) -> Shape:
    return shape.with_last(ANY_SIZE)


@shape_of_part.register(Part)
def _of_part(part: Part, whole: Operand) -> Shape | None:
    made = part.whole if isinstance(part.whole, Result) else None
    if made and made.operation in facts.RETURNS_PAIR:
        return _sequence(made) if part.key == 0 else ANY_SHAPE
    if made and made.operation in facts.SELECTIONS:
        return reduced(made)
    if made and made.operation in operation_table("unbind chunk split"):
        return _piece(made)
    if isinstance(part.node, cst.Subscript):
        shape = shape_of(whole)
        is_tensor = shape and (shape.rank or len(part.node.slice) > 1)
        return shape and (indexed(shape, part.node) if is_tensor else ANY_SHAPE)
    if part.attribute == "T":
        shape = shape_of(whole)
        return shape and (exactly(shape.front[::-1]) if shape.rank else ANY_SHAPE)
    return shape_of(whole) if part.attribute == "data" else ANY_SHAPE


@of_input
def _piece(result: Result, shape: Shape) -> Shape:
    is_unbound = result.operation.endswith(".unbind")
    axis = axis_given(result, 0, position=int(not is_unbound))
    if type(axis) is not int:
        return ANY_SHAPE
    return shape.edited([axis], list.pop) if is_unbound else shape.with_axis(axis, ANY_SIZE)


def _operands(result: Result) -> list[Operand]:
    if not result.invocation:
        return [At(each, result.context) for each in operator_operands(result.node)]
    other = setting(result, "other", 0)
    return [each for each in (result.subject, other) if each is not None]


def _is_number(operand: Operand) -> bool:
    return all(map(_is_plain_number, infer(operand)))


@query(start=False)
def _is_plain_number(value: Value) -> bool:
    """A literal, a setting of a constructor, a size, or what is worked out from those."""
    if isinstance(value, Argument):
        return value.binding.step.scope.name == "__init__"
    if isinstance(value, Part | Result) and reading_at(value.node):
        return True
    if not isinstance(value, Result):
        return isinstance(value, Constant)
    operands = [At(each, value.context) for each in operator_operands(value.node)]
    return all(map(_is_number, operands)) if operands else _is_number_function(value.operation)


def _is_number_function(name: str) -> bool:
    return name.startswith("math.") or name in ("numpy.sqrt", "float", "int", "len")
