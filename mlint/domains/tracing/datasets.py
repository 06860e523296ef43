"""Which values are a `tf.data.Dataset`."""

from __future__ import annotations

from mlint.facts import tensorflow_api
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.syntax.trees import dotted
from mlint.values.calls import argument, method_name, receiver
from mlint.values.identity import before
from mlint.values.inference import infer
from mlint.values.model import Argument, Instance, Part, Result, Value
from mlint.values.types import type_of, types_of

_KEEP_A_DATASET = frozenset({"[]", *(f".{name}" for name in tensorflow_api.DATASET_TRANSFORMS)})


def is_tf_dataset(node: cst.BaseExpression) -> bool | None:
    """By its origin, its annotation or a telling use. None if nothing is known of it."""
    made = before(infer(node), _KEEP_A_DATASET).present
    verdicts = {_is_made_as_dataset(value) for value in made}
    if True in verdicts or tensorflow_api.DATASET in types_of(node) or _has_telling_use(node):
        return True
    return False if False in verdicts else None


def _is_made_as_dataset(value: Value) -> bool | None:
    if isinstance(value, Result | Instance):
        if tensorflow_api.makes_dataset(value.operation):
            return True
        is_other = value.operation.partition(".")[0] in tensorflow_api.OTHER_COLLECTIONS
        return False if is_other or (isinstance(value, Instance) and not value.operation) else None
    if isinstance(value, Argument):
        return tensorflow_api.DATASET in type_of(value) or None
    return None if isinstance(value, Part) else False


def _has_telling_use(node: cst.BaseExpression) -> bool:
    spelling = dotted(pipeline_source(node))
    return bool(spelling) and any(
        dotted(pipeline_source(call)) == spelling
        for call in scope_of(node).calls
        if method_name(call) in tensorflow_api.TELLING_TRANSFORMS
        or argument(call, None, "num_parallel_calls")
    )


def pipeline_source(node: cst.BaseExpression) -> cst.BaseExpression:
    """`data` for `data.shuffle(8).batch(2)`."""
    while isinstance(node, cst.Call) and method_name(node) in tensorflow_api.DATASET_TRANSFORMS:
        node = receiver(node) or node.func
    return node
