"""`isinstance` and `hasattr` in a trace, answered as they are once the block is hybridized."""

from __future__ import annotations

from mlint.domains.mxnet import objects
from mlint.domains.mxnet import operations as facts
from mlint.domains.mxnet.run import Run
from mlint.domains.mxnet.values import (
    Call,
    Instance,
    Kind,
    Layer,
    Opaque,
    Symbol,
    Unknown,
    Value,
    key_of,
    leaves,
)
from mlint.syntax.outline import Class
from mlint.values.classes import project_classes

_PLAIN_TYPES = {kind.__name__: kind for kind in (bool, dict, float, int, list, str, tuple)}
_LISTS = {"list", "tuple", "collections.abc.Sequence"}


def is_instance(run: Run, call: Call) -> bool:
    value, kinds = call.get(0), list(leaves(call.get(1)))
    names = {kind.name if isinstance(kind, Unknown) else "" for kind in kinds}
    if isinstance(value, Symbol):
        return _is_symbol_one_of(run, call, value, names)
    if isinstance(value, Instance) and value.cls and all(isinstance(k, Class) for k in kinds):
        return any(kind in project_classes(value.cls) for kind in kinds)
    if names <= _PLAIN_TYPES.keys() and (
        isinstance(value, Layer) or not isinstance(value, Unknown)
    ):
        return isinstance(value, tuple(_PLAIN_TYPES[name] for name in names))
    if all(facts.inside(name, facts.NDARRAY_API) for name in names) and not run.is_building:
        return False
    subject = value if isinstance(value, Opaque) else Unknown()
    return run.decide(call.node, subject, ("isinstance", key_of(kinds)))


def has_attribute(run: Run, call: Call) -> bool:
    value, name = call.get(0), call.get(1)
    if isinstance(value, Symbol) and isinstance(name, str):
        if name in facts.EAGER_ATTRIBUTES:
            return False
        run.is_guarded = True
    if isinstance(value, Unknown) and value.name.startswith(facts.SYMBOL_API):
        run.is_guarded = True
    if isinstance(value, Instance) and key_of(name) in objects.built(run, value).attributes:
        return True
    subject: Value = value if isinstance(value, Opaque) else Unknown()
    return run.decide(call.node, subject, ("hasattr", key_of(name)))


def _is_symbol_one_of(run: Run, call: Call, value: Symbol, names: set[str]) -> bool:
    if f"{facts.SYMBOL_API}.Symbol" in names:
        return True
    names = {name for name in names if not facts.inside(name, facts.NDARRAY_API)}
    if not names or (value.kind == Kind.TENSOR and names <= _PLAIN_TYPES.keys()):
        return False
    answer = run.decide(call.node, value, ("isinstance", frozenset(names)))
    if not names <= _LISTS | _PLAIN_TYPES.keys():
        run.is_guarded = True  # The class may be NDArray or Symbol under another name.
    elif answer and names <= _LISTS:
        value.is_listed = True
    elif answer:
        value.kind = Kind.DERIVED
    return answer
