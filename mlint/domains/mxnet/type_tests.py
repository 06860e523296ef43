"""`isinstance` and `hasattr` in a trace, answered as they are once the block is hybridized."""

from __future__ import annotations

from mlint.domains.mxnet import objects
from mlint.domains.mxnet import operations as facts
from mlint.domains.mxnet.run import GraphRun
from mlint.domains.mxnet.values import (
    Certainty,
    GluonLayer,
    GraphNode,
    Opaque,
    Traced,
    TracedCall,
    TracedObject,
    Unseen,
    fingerprint,
    leaves,
)
from mlint.syntax.outline import Class
from mlint.values.classes import project_classes

_PLAIN_TYPES = {kind.__name__: kind for kind in (bool, dict, float, int, list, str, tuple)}
_LISTS = {"list", "tuple", "collections.abc.Sequence"}


def is_instance(run: GraphRun, call: TracedCall) -> bool:
    value, kinds = call.get(0), list(leaves(call.get(1)))
    names = {kind.name if isinstance(kind, Unseen) else "" for kind in kinds}
    if isinstance(value, GraphNode):
        return _is_symbol_one_of(run, call, value, names)
    if isinstance(value, TracedObject) and value.cls and all(isinstance(k, Class) for k in kinds):
        return any(kind in project_classes(value.cls) for kind in kinds)
    if names <= _PLAIN_TYPES.keys() and (
        isinstance(value, GluonLayer) or not isinstance(value, Unseen)
    ):
        return isinstance(value, tuple(_PLAIN_TYPES[name] for name in names))
    if all(facts.inside(name, facts.NDARRAY_API) for name in names) and not run.is_building:
        return False
    subject = value if isinstance(value, Opaque) else Unseen()
    return run.decide(call.node, subject, ("isinstance", fingerprint(kinds)))


def has_attribute(run: GraphRun, call: TracedCall) -> bool:
    value, name = call.get(0), call.get(1)
    if isinstance(value, GraphNode) and isinstance(name, str):
        if name in facts.EAGER_ATTRIBUTES:
            return False
        run.is_guarded = True
    if isinstance(value, Unseen) and value.name.startswith(facts.SYMBOL_API):
        run.is_guarded = True
    if (
        isinstance(value, TracedObject)
        and fingerprint(name) in objects.built(run, value).attributes
    ):
        return True
    subject: Traced = value if isinstance(value, Opaque) else Unseen()
    return run.decide(call.node, subject, ("hasattr", fingerprint(name)))


def _is_symbol_one_of(run: GraphRun, call: TracedCall, value: GraphNode, names: set[str]) -> bool:
    if f"{facts.SYMBOL_API}.Symbol" in names:
        return True
    names = {name for name in names if not facts.inside(name, facts.NDARRAY_API)}
    if not names or (value.kind == Certainty.TENSOR and names <= _PLAIN_TYPES.keys()):
        return False
    answer = run.decide(call.node, value, ("isinstance", frozenset(names)))
    if not names <= _LISTS | _PLAIN_TYPES.keys():
        run.is_guarded = True  # The class may be NDArray or Symbol under another name.
    elif answer and names <= _LISTS:
        value.is_listed = True
    elif answer:
        value.kind = Certainty.DERIVED
    return answer
