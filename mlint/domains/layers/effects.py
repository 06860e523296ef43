"""Whether a layer is called for anything but its result."""

from __future__ import annotations

from mlint.facts import layers, passing
from mlint.semantic.bindings import bindings_of, uses_of
from mlint.semantic.definitions import owner_of
from mlint.semantic.flow import can_follow
from mlint.semantic.scopes import body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.values.classes import all_methods, is_module, method
from mlint.values.constants import constant
from mlint.values.containers import entries
from mlint.values.inference import infer
from mlint.values.model import Instance
from mlint.values.names import called, self_attribute


def pure_layers_run_by(call: cst.Call) -> list[Instance]:
    """The layers that `layer(x)` can run, if all that any of them does is give a result."""
    is_variable = not isinstance(call.func, cst.Attribute) or self_attribute(call.func)
    if not is_variable or called(call) or len(call.args) != 1 or call.args[0].star:
        return []
    values = infer(call.func).present
    found = [each for each in values if isinstance(each, Instance) and _is_pure(each, call)]
    return found if len(found) == len(values) and not _has_hooks(call) else []


def _is_pure(layer: Instance, call: cst.Call) -> bool:
    built, name = layer.invocation, layer.operation
    if isinstance(layer.cls, Class):
        return _only_returns(layer.cls) and _goes_on_with_input(call)
    if name == passing.SEQUENTIAL and built:
        parts = [each for entry in entries(layer) for each in infer(entry.operand)]
        names = [each.operation if isinstance(each, Instance) else "" for each in parts]
        return any(map(layers.MAPPING_LAYERS.fullmatch, names[:1])) and _goes_on_with_input(call)
    if not built or built.is_open or name not in layers.ALTERING_LAYERS:
        return bool(layers.MAPPING_LAYERS.fullmatch(name))
    inplace = built.operand(layers.ALTERING_LAYERS[name], "inplace")
    return inplace is None or constant(inplace) is False


def _only_returns(cls: Class) -> bool:
    """Its `forward` computes a result, assigns to no attribute or item, and drops no call."""
    forward = method(cls, "forward") if is_module(cls) else None
    body = body_of(forward) if forward and not forward.digest.discarded else None
    return bool(body and not body.stores and body.returned and forward and forward.digest.returned)


def _goes_on_with_input(call: cst.Call) -> bool:
    """A whole block may be run for its statistics, but then its input is done with."""
    given = call.args[0].value
    bindings = bindings_of(given) if isinstance(given, cst.Name) else ()
    reads = (name for each in bindings if each.kind == "assignment" for name in uses_of(each))
    return any(scope_of(n) is scope_of(call) and can_follow(n, call, True) for n in reads)


def _has_hooks(call: cst.Call) -> bool:
    cls = owner_of(scope_of(call))
    return any(
        "register_forward_hook" in m.digest.called for m in (all_methods(cls) if cls else ())
    )
