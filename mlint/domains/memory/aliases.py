"""Whose memory a tensor or an array lies in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from mlint.domains.memory.operations import (
    ARRAY,
    TENSOR,
    Form,
    conversion,
    index_sharing,
    is_declared_array,
    makes_array,
    view_call,
)
from mlint.facts import sharing as facts
from mlint.facts.sharing import Sharing
from mlint.semantic.bindings import uses_of
from mlint.semantic.definitions import owner_of
from mlint.semantic.flow import Binding, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Assignment
from mlint.syntax.trees import walk
from mlint.values.annotations import named_types
from mlint.values.calls import argument, method_name, passed, receiver, referenced_function
from mlint.values.classes import attribute_stores
from mlint.values.conditions import feasible_bindings
from mlint.values.constants import UNKNOWN, constant
from mlint.values.names import alternatives, called, origins, qualified_name, self_attribute

_MAX_ALIASES = 12
_ANY_KEY = "*"


class Owner(Enum):
    BORROWED = auto()  # Someone else can reach it.
    PRIVATE = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Alias:
    owner: Owner
    root: cst.CSTNode  # what names the memory, or makes it
    inner_root: cst.CSTNode | None = None  # what makes it, when the root is a helper's call
    parameter: Binding | None = None  # when the memory is, or is part of, an argument
    holder: Binding | None = None  # the first variable that held it
    bridge: cst.Call | None = None  # where it crossed between NumPy and torch
    entry: cst.BaseExpression | None = None  # the bridge, or the call of the helper that has it
    is_array: bool = False  # There is evidence of NumPy.
    is_guess: bool = False  # It shares only if the root happens to be an array.
    is_certain: bool = True
    is_cast: bool = False
    is_whole: bool = True
    is_kept: bool = False  # It was read back from an attribute of self.
    key: object = None  # where it is, when the value is a container that holds it

    def through(self, sharing: Sharing) -> Alias:
        is_certain = self.is_certain and sharing is Sharing.ALWAYS
        return replace(self, is_certain=is_certain, is_cast=self.is_cast or sharing is Sharing.CAST)


Aliases = tuple[Alias, ...]


def bridged(node: cst.BaseExpression, form: Form) -> list[Alias]:
    """The aliases of `node` that have crossed between NumPy and torch."""
    return [alias for alias in aliases(node, form) if alias.bridge]


def is_single(node: cst.BaseExpression, form: Form = TENSOR) -> bool:
    """Whether `node` is one tensor or array, and not a container of them."""
    return all(alias.key is None for alias in aliases(node, form))


@query(start=())
def aliases(node: cst.BaseExpression, form: Form) -> Aliases:
    """The memory that `node` can lie in, taking it to be a tensor or an array as `form` says."""
    found: Iterable[Alias]
    if isinstance(node, cst.Name):
        found = _named(node, form)
    elif isinstance(node, cst.Attribute):
        found = _attribute(node, form)
    elif isinstance(node, cst.Subscript):
        found = _indexed(node, form)
    elif parts := alternatives(node):
        found = [alias for part in parts for alias in aliases(part, form)]
    elif isinstance(node, cst.Call):
        found = _result(node, form)
    elif isinstance(node, cst.BinaryOperation | cst.UnaryOperation | cst.Comparison):
        found = [Alias(Owner.PRIVATE, node, is_array=form is ARRAY and _has_array_operand(node))]
    else:
        found = [boxed for value, key in _contents(node) for boxed in _boxed(value, key, form)]
        found = found or [Alias(Owner.PRIVATE, node)]
    return _limited(found)


def _limited(found: Iterable[Alias]) -> Aliases:
    ranked = sorted(dict.fromkeys(found), key=lambda alias: (not alias.bridge, alias.owner.value))
    return tuple(ranked[:_MAX_ALIASES])


def _named(name: cst.Name, form: Form) -> list[Alias]:
    if bindings := feasible_bindings(name):
        found = [alias for binding in bindings for alias in _bound(binding, form)]
        if form is ARRAY and is_declared_array(name):
            return [replace(alias, is_array=True) for alias in found]
        return found
    values = origins(name)
    if not any(isinstance(each, Assignment | Binding | cst.BaseExpression) for each in values):
        return []
    computed = [each for each in values if isinstance(each, cst.BaseExpression)]
    inner = [alias for each in computed for alias in aliases(each, form)]
    is_array = any(alias.is_array for alias in inner)
    crossed = [replace(alias, owner=Owner.BORROWED, entry=name) for alias in inner if alias.bridge]
    return crossed or [Alias(Owner.BORROWED, name, is_array=is_array)]


@query(start=())
def _bound(binding: Binding, form: Form) -> Aliases:
    target, value = binding.target, binding.value
    if binding.kind == "parameter" and isinstance(target, cst.Param):
        return (Alias(Owner.BORROWED, target.name, parameter=binding, holder=binding),)
    if binding.kind == "augmented" and isinstance(target, cst.Name):
        return aliases(target, form)
    if not value or binding.kind == "other":
        return (Alias(Owner.UNKNOWN, target),)
    path: list[object] = list(binding.path)
    if binding.kind == "element":
        value, path = _iterated(value, path)
    found = list(aliases(value, form))
    for key in path:
        found = _unboxed(found, _ANY_KEY if key is None else key)
    for added, key in _additions(binding):
        found += _boxed(added, key, form)
    return _limited(_held(alias, binding) for alias in found)


def _held(alias: Alias, binding: Binding) -> Alias:
    if alias.holder or alias.bridge:
        return alias
    flow = binding.step.scope.flow
    if (
        not binding.step.scope.is_function
        and flow.end
        and binding in flow.reaching(binding.variable, flow.end)
    ):
        return replace(alias, owner=Owner.BORROWED, root=binding.target, holder=binding)
    return replace(alias, holder=binding)


def _iterated(
    value: cst.BaseExpression, path: list[object]
) -> tuple[cst.BaseExpression, list[object]]:
    """The container that a loop variable comes from, seen through zip, enumerate and items."""
    while isinstance(value, cst.Call) and path and isinstance(index := path[0], int):
        given = [each.value for each in value.args if not each.keyword and not each.star]
        if called(value) == "zip" and index < len(given):
            value, path = given[index], path[1:]
        elif called(value) == "enumerate" and given and index == 1:
            value, path = given[0], path[1:]
        elif method_name(value) == "items" and index == 1 and (holder := receiver(value)):
            value, path = holder, path[1:]
        else:
            break
    return value, [_ANY_KEY, *path]


def _additions(binding: Binding) -> Iterator[tuple[cst.BaseExpression, object]]:
    """What is later put into a list or a dict that `binding` makes."""
    if not is_container(binding.value):
        return
    stored = {store.target: store.value for store in binding.step.scope.stores}
    for use in uses_of(binding):
        outer = parent(use)
        call = parent(outer) if outer else None
        if isinstance(outer, cst.Subscript) and outer.value is use and outer in stored:
            yield stored[outer], _key(outer)
        elif isinstance(call, cst.Call) and method_name(call) in ("append", "insert") and call.args:
            yield call.args[-1].value, _ANY_KEY


def is_container(node: object) -> bool:
    if isinstance(node, cst.List | cst.Dict | cst.ListComp | cst.DictComp):
        return True
    if isinstance(node, cst.BinaryOperation):
        return isinstance(node.left, cst.List)
    return isinstance(node, cst.Call) and (
        called(node) in ("list", "dict") or called(node).startswith("collections.")
    )


def _contents(node: cst.BaseExpression) -> Iterator[tuple[cst.BaseExpression, object]]:
    if isinstance(node, cst.Tuple | cst.List):
        is_plain = all(isinstance(element, cst.Element) for element in node.elements)
        for index, element in enumerate(node.elements):
            yield element.value, index if is_plain else _ANY_KEY
    elif isinstance(node, cst.Dict):
        for entry in node.elements:
            key = constant(entry.key) if isinstance(entry, cst.DictElement) else UNKNOWN
            yield entry.value, _ANY_KEY if key is UNKNOWN or key is None else key
    elif isinstance(node, cst.BaseSimpleComp | cst.DictComp):
        yield node.value if isinstance(node, cst.DictComp) else node.elt, _ANY_KEY


def _boxed(value: cst.BaseExpression, key: object, form: Form) -> list[Alias]:
    return [replace(alias, key=key) for alias in aliases(value, form)]


def _unboxed(found: Iterable[Alias], key: object) -> list[Alias]:
    """An element of a container, or else a row of the array itself."""
    return [
        replace(alias, key=None, is_whole=alias.is_whole and alias.key is not None)
        for alias in found
        if alias.key in (None, _ANY_KEY, key) or key == _ANY_KEY
    ]


def _key(node: cst.Subscript) -> object:
    index = node.slice[0].slice
    key = constant(index.value) if isinstance(index, cst.Index) else UNKNOWN
    return key if isinstance(key, str) or (isinstance(key, int) and key >= 0) else _ANY_KEY


def _indexed(node: cst.Subscript, form: Form) -> list[Alias]:
    whole, sharing = aliases(node.value, form), index_sharing(node)
    if not sharing:
        return [Alias(Owner.PRIVATE, node, is_array=any(alias.is_array for alias in whole))]
    found = _unboxed(whole, _key(node))
    return [alias.through(sharing) for alias in found]


def _attribute(node: cst.Attribute, form: Form) -> list[Alias]:
    name = node.attr.value
    own = self_attribute(node)
    if not own and name in (facts.TENSOR_ATTRIBUTES if form is TENSOR else facts.ARRAY_ATTRIBUTES):
        found = aliases(node.value, form)
        return [replace(alias, is_array=alias.is_array or name == "values") for alias in found]
    if own and (cls := owner_of(scope_of(node))):
        inner = [a for store in attribute_stores(cls, own) for a in aliases(store.value, form)]
        is_array = any(alias.is_array and alias.key is None for alias in inner)
        kept = [replace(a, is_kept=True, parameter=None, entry=None) for a in inner if a.bridge]
        return [*kept, Alias(Owner.BORROWED, node, is_array=is_array)]
    return [
        Alias(alias.owner, node, parameter=alias.parameter, holder=alias.holder, is_whole=False)
        if alias.owner is Owner.BORROWED
        else Alias(Owner.UNKNOWN, node, holder=alias.holder, is_whole=False)
        for alias in aliases(node.value, form)
        if not alias.bridge
    ]


def _has_array_operand(node: cst.BaseExpression) -> bool:
    operands = [getattr(node, side, None) for side in ("left", "right", "expression")]
    return any(alias.is_array for each in operands if each for alias in aliases(each, ARRAY))


def _result(call: cst.Call, form: Form) -> list[Alias]:
    if form is TENSOR and (converted := conversion(call)):
        return _converted(call, *converted)
    holder, name = receiver(call), method_name(call)
    if form is ARRAY and name == "numpy" and holder:
        return [_crossed(a, call) for a in aliases(holder, TENSOR) if a.key is None]
    if view := view_call(call, form):
        is_array = form is ARRAY and makes_array(call)
        found = [alias.through(view[1]) for alias in aliases(view[0], form) if alias.key is None]
        found = found or [Alias(Owner.PRIVATE, call)]
        return [replace(alias, is_array=alias.is_array or is_array) for alias in found]
    if called(call) in facts.MAPPED_FILES or _loads_mapped(call):
        return [Alias(Owner.BORROWED, call, is_array=True)] if form is ARRAY else []
    if holder and name in ("values", "items", "parameters", "buffers", "state_dict"):
        return [replace(alias, is_whole=False) for alias in aliases(holder, form)]
    if name in ("tolist", "item") or called(call) in ("int", "len", "range"):
        return [Alias(Owner.PRIVATE, call)]
    if holder and name == "get":
        return _unboxed(aliases(holder, form), _ANY_KEY)
    if called(call) in ("list", "tuple", "dict", "collections.OrderedDict"):
        named = [(each.value, each.keyword.value) for each in call.args if each.keyword]
        found = [alias for value, key in named for alias in _boxed(value, key, form)]
        given = [each.value for each in call.args if not each.keyword]
        return found + [a for each in given for a in aliases(each, form) if a.key is not None]
    if called(call).startswith(("numpy.", "torch.", "copy.")) or name in facts.ARRAY_COPIES:
        return [Alias(Owner.PRIVATE, call, is_array=form is ARRAY and makes_array(call))]
    return _returned(call, form) or [Alias(Owner.UNKNOWN, call)]


def _loads_mapped(call: cst.Call) -> bool:
    mode = argument(call, 1, "mmap_mode") if called(call) == "numpy.load" else None
    return mode is not None and constant(mode) is not None


def _converted(call: cst.Call, source: cst.BaseExpression, sharing: Sharing) -> list[Alias]:
    needs_evidence = called(call) not in facts.BRIDGES
    if needs_evidence and (tensors := [a for a in bridged(source, TENSOR) if a.key is None]):
        # A typed constructor raises for a tensor of another type, so it never casts one.
        is_typed = facts.CONVERTERS[called(call)] is Sharing.CAST
        return [alias.through(Sharing.ALWAYS if is_typed else sharing) for alias in tensors]
    arrays = [alias for alias in aliases(source, ARRAY) if alias.key is None]
    return [
        replace(
            _crossed(alias, call).through(sharing), is_guess=needs_evidence and not alias.is_array
        )
        for alias in arrays
        if alias.is_array or not needs_evidence or alias.owner is not Owner.PRIVATE
    ]


def _crossed(alias: Alias, bridge: cst.Call) -> Alias:
    is_cast = alias.is_cast and method_name(bridge) == "numpy"
    return replace(alias, bridge=bridge, entry=bridge, is_array=True, is_cast=is_cast)


def _returned(call: cst.Call, form: Form) -> list[Alias]:
    """What a helper returns, with its parameters replaced by this call's arguments."""
    function = referenced_function(call.func)
    if not function or function.name == "__init__":
        return []
    if not (body := body_of(function)):
        return []
    if form is TENSOR and _is_said_to_return_array(body):
        return []
    is_cached = function.is_decorated("cache", "lru_cache")
    arguments = passed(call, body)
    found: list[Alias] = []
    for alias in (alias for value in body.returned for alias in aliases(value, form)):
        entry = call if alias.bridge else None
        if alias.parameter in arguments and alias.parameter:
            found += _substituted(alias, arguments[alias.parameter], call, form)
        elif alias.owner is Owner.BORROWED and not alias.parameter:
            found.append(replace(alias, entry=entry, holder=None))
        else:
            owner = (
                Owner.BORROWED if is_cached else Owner.UNKNOWN if alias.parameter else alias.owner
            )
            made = replace(alias, root=call, inner_root=alias.inner_root or alias.root)
            found.append(replace(made, owner=owner, parameter=None, holder=None, entry=entry))
    return found


def _is_said_to_return_array(body: Scope) -> bool:
    annotation = body.node.returns if isinstance(body.node, cst.FunctionDef) else None
    return bool(annotation and named_types(annotation.annotation) == {"numpy.ndarray"})


def _substituted(
    inner: Alias, given: cst.BaseExpression, call: cst.Call, form: Form
) -> Iterator[Alias]:
    if inner.bridge and isinstance(given, cst.BaseNumber):
        return
    if inner.bridge:
        form = TENSOR if method_name(inner.bridge) == "numpy" else ARRAY
    needs_evidence = inner.is_guess or _converts_either_kind(inner)
    for outer in aliases(given, form):
        if outer.key is not None and inner.is_whole:
            continue
        is_guess = outer.is_guess or (needs_evidence and not outer.is_array)
        if is_guess and outer.owner is Owner.PRIVATE:
            continue
        yield replace(
            outer,
            bridge=inner.bridge or outer.bridge,
            entry=call if inner.bridge else outer.entry,
            is_array=inner.is_array or outer.is_array,
            is_guess=is_guess,
            is_certain=inner.is_certain and outer.is_certain,
            is_cast=inner.is_cast or outer.is_cast,
            is_whole=inner.is_whole and outer.is_whole,
            key=inner.key,
        )


def _converts_either_kind(inner: Alias) -> bool:
    """A helper that says it takes an array or a tensor tells nothing of what one caller gives."""
    target = inner.parameter.target if inner.parameter else None
    annotation = target.annotation if isinstance(target, cst.Param) else None
    if not annotation or called(inner.bridge) not in facts.CONVERTERS:
        return False
    return any(qualified_name(node) == "torch.Tensor" for node in walk(annotation))
