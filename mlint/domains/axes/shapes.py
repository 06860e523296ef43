"""The shape of a tensor and the size that a number stands for. Others register the operations."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from mlint.base.dispatch import by_class
from mlint.domains.axes.readings import named_readings, reading_at
from mlint.domains.axes.symbols import (
    ANY_SHAPE,
    ANY_SIZE,
    ONE,
    Shape,
    Size,
    common,
    product,
    symbol,
)
from mlint.facts.axes import IN_PLACE
from mlint.facts.losses import keras_name
from mlint.semantic.memo import query
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.syntax.trees import last_word
from mlint.values.constants import constant
from mlint.values.evidence import tests_passed
from mlint.values.inference import infer, operator_operands
from mlint.values.model import (
    UNKNOWN_VALUE,
    At,
    Context,
    Frame,
    Instance,
    Operand,
    Part,
    Result,
    Value,
    Values,
    only,
)
from mlint.values.results import is_module_instance

MAX_DEPTH = 2  # of the calls inside a model through which a shape is followed

_BATCH = re.compile(r"(n_?|num_|cur_)?batch(_?size|_sz)?|b_?sz?|b_size|b", re.IGNORECASE)

# Each answers None while a cycle has not yet given the shape of its input.
Transfer = Callable[[Result], "Shape | None"]
_TRANSFERS: dict[str, Transfer] = {}


def transfer(*operations: Iterable[str]) -> Callable[[Transfer], Transfer]:
    """Registers the shape that these operations give."""

    def register(function: Transfer) -> Transfer:
        _TRANSFERS.update((name, function) for names in operations for name in names)
        return function

    return register


@by_class
def shape_of_part(part: Value, whole: Operand) -> Shape | None:
    """Of an item or an attribute of `whole`."""
    return ANY_SHAPE


@query(start=None)
def shape_of(operand: Operand | None) -> Shape | None:
    at = operand if isinstance(operand, At) else None
    if at and _is_out_of_reach(at):
        return ANY_SHAPE
    values = infer(operand).present
    shapes = [shape for value in values if (shape := _of_value(value, at))]
    if values and not shapes:
        return None
    shape = common(shapes) if shapes else ANY_SHAPE
    if not values or UNKNOWN_VALUE in values:
        return shape
    return (_as_read(shape, values, at) if at else shape).named(values)


def _is_out_of_reach(at: At) -> bool:
    is_changed_in_place = not IN_PLACE.isdisjoint(scope_of(at.node).digest.discarded)
    return is_changed_in_place or _depth_in_model(at.context) > MAX_DEPTH


@query(start=0)
def _depth_in_model(context: Context) -> int:
    """The helpers of a training loop, which only lead to the model, do not count."""
    if not isinstance(context, Frame) or not context.invocation:
        return 0
    outer = _depth_in_model(context.invocation.context)
    return outer + bool(outer or (context.receiver and is_module_instance(context.receiver)))


def known_shape(operand: Operand | None) -> Shape:
    return shape_of(operand) or ANY_SHAPE


def _of_value(value: Value, at: At | None) -> Shape | None:
    if isinstance(value, Result):
        return _of_result(value)
    if isinstance(value, Instance) and value.operation == "torch.nn.Parameter" and value.invocation:
        return shape_of(value.invocation.operand(0, "data"))
    if not isinstance(value, Part):
        return ANY_SHAPE
    whole: Operand = only(value.whole)
    if isinstance(value.node, cst.Subscript | cst.Attribute) and _is_beside(value.node, at):
        whole = At(value.node.value, at.context if at else None)
    return shape_of_part(value, whole)


@query(start=None)
def _of_result(result: Result) -> Shape | None:
    known = _TRANSFERS.get(keras_name(result.operation))
    return known(result) if known else ANY_SHAPE


def _is_beside(node: cst.CSTNode, at: At | None) -> bool:
    """A Part keeps no context, but in one scope it has that of its reader."""
    return bool(at and scope_of(node) is scope_of(at.node))


def _as_read(shape: Shape, values: Values, at: At) -> Shape:
    """With the rank and the names that its scope gives to the sizes of this tensor."""
    passed = set(tests_passed(at.node))
    for name, reading in named_readings(scope_of(at.node)):
        if not passed.issuperset(tests_passed(name)) or infer(reading.tensor, at.context) != values:
            continue
        if reading.rank not in (None, shape.rank):
            shape = (shape if shape.rank is None else ANY_SHAPE).with_rank(reading.rank)
        if name.value != "_":
            shape = shape.with_axis(reading.axis, _called(shape[reading.axis], name))
    return shape


def _called(size: Size, name: cst.CSTNode) -> Size:
    is_batch = _BATCH.fullmatch(last_word(name))
    return size._replace(label=name, batch=size.batch or (name if is_batch else None))


@query(start=ANY_SIZE)
def size_of(operand: Operand | None) -> Size:
    """Two numbers have one symbol if they are seen to be the same value. -1 is not known."""
    values, number = infer(operand).present, constant(operand)
    at = operand if isinstance(operand, At) else None
    if number == 1:
        return ONE
    if number == -1 or not values or UNKNOWN_VALUE in values:
        return ANY_SIZE
    # One reading of a shape gives a Part for each value that the tensor can have.
    is_one_reading = len({each.node if isinstance(each, Part) else each for each in values}) == 1
    size = (_worked_out(values[0], at) if is_one_reading else None) or symbol(values)
    is_batch = at and len(last_word(at.node)) > 1 and _BATCH.fullmatch(last_word(at.node))
    return size._replace(batch=size.batch or at.node) if at and is_batch else size


def _worked_out(value: Value, at: At | None) -> Size | None:
    if not isinstance(value, Result | Part):
        return None
    context: Context = at.context if at and isinstance(value, Part) else None
    context = value.context if isinstance(value, Result) else context
    is_in_sight = isinstance(value, Result) or _is_beside(value.node, at)
    if is_in_sight and (reading := reading_at(value.node)):
        size = known_shape(At(reading.tensor, context))[reading.axis]
        return size._replace(label=size.label or value.node)
    if not isinstance(value, Result):
        return None
    sides = [At(each, context) for each in operator_operands(value.node)]
    if value.operation == "Multiply":
        return product(map(size_of, sides))
    if value.operation in ("FloorDivide", "Divide"):
        return product([size_of(sides[0])], size_of(sides[1]))
    return size_of(value.subject) if value.operation == "int" else None
