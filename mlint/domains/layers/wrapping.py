"""Whether a program still runs once a list or dict of its layers becomes one of torch's."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.facts.layers import CONTAINER_METHODS
from mlint.facts.torch_api import CONTAINERS, MODULE_DICT_ATTRIBUTES
from mlint.semantic.bindings import bindings_of, is_target, uses_of
from mlint.semantic.flow import can_follow, parent
from mlint.semantic.scopes import Store, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.syntax.trees import last_word
from mlint.values.calls import method_name
from mlint.values.classes import attribute_stores, method
from mlint.values.constants import constant, constants
from mlint.values.containers import entries, is_mapping
from mlint.values.kinds import Kind, kind_of
from mlint.values.model import Container, Context
from mlint.values.moves import Use
from mlint.values.names import called, self_attribute
from mlint.values.uses import uses

_MAKERS = ("display", "list", "tuple", "dict", "collections.OrderedDict", "Add")


def can_wrap(store: Store, cls: Class, container: Container, wrapper: str) -> bool:
    """`wrapper` is the qualified name of the class."""
    if container.maker not in _MAKERS:
        return False
    kind = Kind(CONTAINERS[wrapper])
    if any(kind_of(entry.operand) is not kind for entry in entries(container)):
        return False
    found = uses(store.value)
    roles = {use.role for use in found if not use.keys}
    if "called" in roles and roles.isdisjoint(("indexed", "iterated")):
        return False  # One layer was meant, as after a stray comma.
    if is_mapping(container) and not all(_is_child_name(*k) for k in _keys(container, found)):
        return False
    is_placed = _is_initialized(store) and not _is_replaced(store, cls) and not _is_shared(store)
    return is_placed and all(_is_supported(use, wrapper) for use in found)


def _is_initialized(store: Store) -> bool:
    """A Module takes no child before its own `__init__` has run."""
    inits = [call for call in scope_of(store.target).calls if method_name(call) == "__init__"]
    return not any(can_follow(call, store.value) for call in inits)


def _is_replaced(store: Store, cls: Class) -> bool:
    """Only a Module or None can take the place of a child."""
    scope, name = scope_of(store.target), self_attribute(store.target)
    for other in attribute_stores(cls, name):
        where = scope_of(other.target)
        is_later = (
            can_follow(other.value, store.value) if where is scope else where.name != "__init__"
        )
        is_welcome = kind_of(other.value) is Kind.MODULE or constant(other.value) is None
        if other != store and is_later and not is_welcome:
            return True
    return bool(method(cls, name))


def _is_shared(store: Store) -> bool:
    """The wrapper is a copy, so it would miss what is added to a variable afterwards."""
    bindings = bindings_of(store.value) if isinstance(store.value, cst.Name) else ()
    others = (name for each in bindings for name in uses_of(each) if name is not store.value)
    return any(
        scope_of(n) is not scope_of(store.value) or can_follow(n, store.value) for n in others
    )


def _is_supported(use: Use, wrapper: str) -> bool:
    node, outer = use.node, parent(use.node)
    if use.keys or use.role in ("stored", "returned", "called"):
        return True
    if use.role == "read":
        counts = CONTAINER_METHODS[wrapper].get(last_word(node), ())
        return isinstance(outer, cst.Call) and len(outer.args) in counts
    if isinstance(node, cst.Subscript) and use.role == "indexed":
        if isinstance(node.slice[0].slice, cst.Slice):
            part = uses(node, use.value.context)
            return not is_target(node) and all(_is_supported(each, wrapper) for each in part)
        return not isinstance(parent(node), cst.Del) or wrapper != "torch.nn.ParameterList"
    if isinstance(node, cst.AugAssign):
        return isinstance(node.operator, cst.AddAssign) and not wrapper.endswith("Dict")
    if isinstance(node, cst.Comparison):
        operator = node.comparisons[0].operator
        is_search = isinstance(operator, cst.In | cst.NotIn) and wrapper != "torch.nn.ParameterList"
        return is_search or isinstance(operator, cst.Is | cst.IsNot)
    if use.role == "iterated":
        return called(node) != "reversed" or wrapper != "torch.nn.ModuleDict"
    return use.is_followed or isinstance(getattr(node, "operator", None), cst.Not)


def _keys(
    mapping: Container, found: tuple[Use, ...]
) -> Iterator[tuple[cst.BaseExpression | None, Context]]:
    """Those that are put in. None for any that cannot be seen."""
    node, context = mapping.node, mapping.context
    if isinstance(node, cst.Dict):
        yield from ((getattr(each, "key", None), context) for each in node.elements)
    elif isinstance(node, cst.DictComp):
        yield node.key, context
    elif isinstance(node, cst.Call) and node.args:
        yield None, context
    for use in uses(node, context) if isinstance(node, cst.BaseExpression) else found:
        if isinstance(use.node, cst.Subscript) and is_target(use.node):
            yield getattr(use.node.slice[0].slice, "value", None), use.value.context
        elif use.role == "read" and last_word(use.node) in ("update", "setdefault"):
            yield None, context


def _is_child_name(key: cst.BaseExpression | None, context: Context) -> bool:
    if isinstance(key, cst.FormattedString):
        return not any("." in getattr(part, "value", "") for part in key.parts)
    if isinstance(key, cst.Call) and called(key) == "str" and key.args:
        return not any(isinstance(each, float) for each in constants(key.args[0].value, context))
    return all(
        isinstance(name, str) and name and "." not in name and name not in MODULE_DICT_ATTRIBUTES
        for name in constants(key, context)
    )
