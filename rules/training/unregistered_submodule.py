"""Layers are kept in a plain list, tuple or dict, where their Module cannot see them.

A Module registers only the layers and Parameters that are assigned to it directly. Those in a plain
container are missing from `parameters()` and `state_dict()`, and `to()` and `eval()` pass them by.
The model runs, but they are never trained or saved.

It is a warning if nothing is seen to read the attribute, if the layers have buffers but no weights,
or if they come from a caller that is out of sight.

Quiet: a container that is later wrapped, registered by hand or handed to a child; layers that are
also assigned to an attribute, or whose `parameters()` are registered; layers with no state; a list
of one whole model, which is the usual way to hide a teacher on purpose; a container that may hold
the Module itself; a factory that returns a container on some branches only.

Use `nn.ModuleList`, `nn.ModuleDict`, `nn.ParameterList` or `nn.ParameterDict`. The fix is offered
only where the container is used in ways that these allow.

Reported in pytorch/pytorch#52972.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.layers.making import is_made_in, uses_since_made
from mlint.domains.layers.registration import family_reads, is_used, may_register
from mlint.domains.layers.state import State, is_given_layer, is_parameter, pieces_of
from mlint.domains.layers.wrapping import can_wrap
from mlint.facts.bases import is_module_name
from mlint.facts.names import table
from mlint.toolkit import (
    Class,
    Container,
    Derives,
    Fix,
    Instance,
    Keeps,
    Report,
    Scope,
    Store,
    Use,
    Value,
    Values,
    contents,
    cst,
    infer,
    is_mapping,
    is_module,
    laid_out,
    last_word,
    method,
    method_name,
    owner_of,
    place_of,
    quote,
    rule,
    scope_of,
    self_attribute,
    spelled,
    trail,
    uses,
    wrap,
)

_BUILDERS = table(
    "list tuple dict collections.OrderedDict collections.defaultdict collections.deque"
)
_MAKERS = _BUILDERS | {"display", "Add", "Multiply", "*arguments"}
_WEIGHT_KEEPERS = table("ParameterList ParameterDict register_parameter")
_OWN_BOOKKEEPING = ("__setattr__", "parameters", "named_parameters", "state_dict")


@rule(
    "ML503", "unregistered-submodule", on=Derives(is_module_name) & Keeps(_BUILDERS), fixes="unsafe"
)
def check(scope: Scope) -> Iterator[Report]:
    cls = owner_of(scope)
    if not cls or not is_module(cls) or any(method(cls, name) for name in _OWN_BOOKKEEPING):
        return
    if _registers_weights_by_hand(scope):
        return
    reported: set[object] = set()
    for store in scope.stores:
        name = self_attribute(store.target)
        for container in _containers(store, scope) if name and not store.path else ():
            lost = None if reported & {name, container} else _lost_layer(container, cls, name)
            if lost:
                reported |= {name, container}
                yield _report(store, cls, container, *lost)


def _registers_weights_by_hand(scope: Scope) -> bool:
    """As `nn.ParameterList(layer.parameters())` does."""
    is_asked = any(method_name(each).endswith("parameters") for each in scope.calls)
    return is_asked and any(last_word(each.func) in _WEIGHT_KEEPERS for each in scope.calls)


def _containers(store: Store, scope: Scope) -> list[Container]:
    values = infer(store.value).present
    is_certain = all(isinstance(each, Container) for each in values)
    return [
        each
        for each in values
        if isinstance(each, Container) and each.maker in _MAKERS and is_made_in(each, scope)
        if not isinstance(each.node, cst.Set | cst.SetComp | cst.GeneratorExp)
        if is_certain or scope_of(each.node) is scope
    ]


def _lost_layer(container: Container, cls: Class, name: str) -> tuple[Value, State] | None:
    """The one with the most state among those that nothing registers."""
    layers = contents(Values([container]))
    states = [(layer, _state(layer, cls)) for layer in layers]
    if not any(state for _, state in states) or _is_hidden_model(container, layers):
        return None
    if any(_is_owner(layer, cls) for layer in layers):
        return None
    own = [*uses_since_made(container), *(u for r in family_reads(cls, name) for u in uses(r))]
    if any(may_register(use._replace(keys=(*use.keys, 0))) for use in own):
        return None
    lost = (
        (layer, state)
        for layer, state in states
        if state and (state is not State.UNSEEN or _is_applied(layer))
        if not any(map(may_register, uses_since_made(layer)))
    )
    return max(lost, key=lambda pair: pair[1], default=None)


def _state(layer: Value, cls: Class) -> State:
    """Less that of the pieces that the class has as children too."""
    states = (
        state
        for piece, state in pieces_of(layer)
        if piece is layer or not any(_is_child(use, cls) for use in uses_since_made(piece))
    )
    return max(states, default=State.UNSEEN if is_given_layer(layer) else State.NONE)


def _is_owner(layer: Value, cls: Class) -> bool:
    """Registering it, or a wrapper of it, would make the Module its own descendant."""
    return isinstance(layer, Instance) and layer.cls is cls and not layer.node


def _is_child(use: Use, cls: Class) -> bool:
    return use.role == "stored" and not use.keys and owner_of(scope_of(use.node)) is cls


def _is_applied(layer: Value) -> bool:
    return is_given_layer(layer) or any(use.role == "called" for use in uses_since_made(layer))


def _is_hidden_model(container: Container, layers: Values) -> bool:
    node, (first, *others) = container.node, layers
    is_single = isinstance(node, cst.List | cst.Tuple) and len(node.elements) == 1 and not others
    is_torchs = isinstance(first, Instance) and first.operation.startswith("torch.nn.")
    return is_single and (is_given_layer(first) or not is_torchs)


def _report(store: Store, cls: Class, container: Container, layer: Value, state: State) -> Report:
    assert isinstance(store.target, cst.Attribute)
    wrapper = "Parameter" if is_parameter(layer) else "Module"
    wrapper += "Dict" if is_mapping(container) else "List"
    built = place_of(layer)
    what = quote(built.func) if isinstance(built, cst.Call) else "layer"
    is_copy = getattr(layer, "operation", "") == "copy.deepcopy"
    doubt = ""
    if not is_used(store.target):
        doubt = ", which matters once something uses it"
    elif state is State.BUFFERS:
        doubt = ", which matters if its buffers change or have to move"
    elif state is State.UNSEEN and not is_copy:
        doubt = ", which matters if it has weights that are not registered elsewhere"
    return Report(
        store.target,
        f"{quote(store.target)} is a plain container, so the {what} in it is missing from "
        f"`parameters()` and `state_dict()`{doubt}",
        f"use `nn.{wrapper}`",
        related=trail(
            layer, "it is built here" if isinstance(built, cst.Call) else "it is given here"
        ),
        fix=_wrapped(store, cls, container, f"torch.nn.{wrapper}"),
        level="warning" if doubt else "error",
    )


def _wrapped(store: Store, cls: Class, container: Container, wrapper: str) -> Fix | None:
    is_only = len(infer(store.value)) == 1
    spelling = (
        is_only and can_wrap(store, cls, container, wrapper) and spelled(wrapper, store.value)
    )
    if not spelling:
        return None
    name, imports = spelling
    is_bare = isinstance(store.value, cst.Tuple) and not laid_out(store.value).lpar
    edits = wrap(store.value, f"{name}([", "])") if is_bare else wrap(store.value, f"{name}(", ")")
    return Fix(f"Wrap it in `{name}`", (*imports, *edits), safe=False)
