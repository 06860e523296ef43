"""Which tf.data datasets draw a new order on every pass."""

from __future__ import annotations

from mlint.domains.rows.objects import given, maker_word
from mlint.domains.tracing.datasets import is_tf_dataset
from mlint.facts import tensorflow_api
from mlint.facts.estimators import SHUFFLING_SOURCES
from mlint.semantic.memo import query
from mlint.semantic.scopes import scope_of
from mlint.syntax.spellings import Import
from mlint.values.constants import constant
from mlint.values.inference import infer
from mlint.values.model import At, Result, Value, Values

_TRANSFORMS = frozenset(f".{name}" for name in tensorflow_api.DATASET_TRANSFORMS)


def reshuffles(datasets: Values) -> tuple[Result, ...]:
    """The calls because of which their order changes, the latest first."""
    return tuple(dict.fromkeys(each for value in datasets for each in _reshuffles(value)))


@query(start=())
def _reshuffles(dataset: Value) -> tuple[Result, ...]:
    if not isinstance(dataset, Result):
        return ()
    if maker_word(dataset) in SHUFFLING_SOURCES:
        position = 1 if maker_word(dataset) == "list_files" else None
        return (dataset,) if _is_on(dataset, position, "shuffle") else ()
    if dataset.operation not in _TRANSFORMS - {".cache"}:
        return ()
    earlier = reshuffles(infer(dataset.subject))
    is_new = dataset.operation == ".shuffle" and _is_on(dataset, 2, "reshuffle_each_iteration")
    return (dataset, *earlier) if is_new and _is_tensorflows(dataset) else earlier


def _is_on(made: Result, position: int | None, keyword: str) -> bool:
    if (option := given(made, position, keyword)) is None:
        return not (made.invocation and made.invocation.is_open)
    return constant(option) in (True, None)


def _is_tensorflows(shuffle: Result) -> bool:
    """Hugging Face's datasets have the same methods, and keep their order."""
    if given(shuffle, 0, "buffer_size") is None or not isinstance(shuffle.subject, At):
        return False
    if (verdict := is_tf_dataset(shuffle.subject.node)) is not None:
        return verdict
    members = (m for named in scope_of(shuffle.node).outline.members.values() for m in named)
    packages = {each.parts[0] for each in members if isinstance(each, Import) and each.parts}
    return "datasets" not in packages and not packages.isdisjoint(tensorflow_api.PACKAGES)
