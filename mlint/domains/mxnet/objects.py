"""Globals, attributes and instances in a trace."""

from __future__ import annotations

import re
from collections.abc import Sequence

from mlint.domains.mxnet import calls, expressions, tensors
from mlint.domains.mxnet import operations as facts
from mlint.domains.mxnet.run import Frame, Reach, Run
from mlint.domains.mxnet.values import (
    Array,
    Call,
    Closure,
    Instance,
    Layer,
    Method,
    Partial,
    Super,
    Symbol,
    Unknown,
    Value,
)
from mlint.semantic import symbols
from mlint.semantic.definitions import value_of
from mlint.semantic.memo import query
from mlint.syntax import cst
from mlint.syntax.outline import Assignment, Class, Function, Outline
from mlint.values.classes import outside_bases, project_classes
from mlint.values.names import Origin

_FILLING = r"\.(?:add|append|extend|insert)\("
_HYBRIDIZED = {"_active": True}


def resolved(run: Run, found: Sequence[Origin]) -> Value:
    """The value of a global or a class attribute. None often stands in for a failed import."""
    found = [origin for origin in found if origin != "None"] or found
    if len(found) != 1:
        return run.known.setdefault(tuple(found), Unknown())
    origin = found[0]
    if isinstance(origin, str):
        return None if origin == "None" else run.outside(origin)
    if isinstance(origin, Class | Outline | Function):
        return origin
    if origin not in run.known:
        run.known[origin] = Unknown()
        node = value_of(origin) if isinstance(origin, Assignment) else origin
        if isinstance(node, cst.BaseExpression):
            with run.within(is_building=True):
                value = expressions.evaluate(Frame(run), node)
            # An empty collection is there to be filled.
            if not isinstance(value, list | dict) or value:
                run.known[origin] = value
    return run.known[origin]


def attribute(run: Run, at: cst.CSTNode, value: Value, name: str) -> Value:
    if isinstance(value, Symbol):
        return tensors.attribute(run, at, value, name)
    if isinstance(value, Instance):
        return _instance_attribute(run, at, built(run, value), name)
    if isinstance(value, Super):
        return _class_attribute(run, at, value.instance, name, value.after)
    if isinstance(value, Class | Outline):
        found = resolved(run, symbols.attribute_of(value, name))
        is_bound = isinstance(found, Function) and found.is_decorated("classmethod")
        return Partial(found, (value,)) if is_bound else found
    if isinstance(value, Unknown):
        if value.name and name == "__name__":
            return value.name.rpartition(".")[2] if value.name[-6:] == "Symbol" else value.name
        if value.name:
            return run.outside(f"{value.name}.{name}")
        return value.derived(name, is_member=True)
    if isinstance(value, Array) and name in facts.EAGER_ATTRIBUTES:
        return value if name == "T" else Unknown()
    return Method(value, name)


def set_attribute(target: Value, name: str, value: Value) -> None:
    if isinstance(target, Instance):
        if isinstance(value, Layer | Instance) and name not in target.attributes:
            target.children.append(value)
        target.attributes[name] = value


def children(run: Run, block: Instance) -> Value:
    """A container that derives from Gluon's is usually filled by whoever makes it."""
    if built(run, block).children or run.is_building or not block.cls:
        return block.children
    return block.part("children", Unknown)


def instance_of(cls: Class | None, call: Call) -> Instance:
    bases = [facts.spelling(base) for base in outside_bases(cls)] if cls else []
    names = {facts.inside(base, facts.LAYERS) for base in bases}
    container = min(names & (facts.SEQUENCES | facts.CONCURRENTS), default="")
    return Instance(cls, container, pending=call)


def built(run: Run, instance: Instance) -> Instance:
    """`instance` after its `__init__`, less what other code can change afterwards."""
    call, instance.pending = instance.pending, None
    if call and instance.cls and run.options.reach >= Reach.INIT:
        with run.within(is_building=True, loops=()):
            calls.call(run, _class_attribute(run, call.node, instance, "__init__"), call)
        for name, value in instance.attributes.items():
            contents = value.children if isinstance(value, Instance) and not value.cls else value
            is_left_empty = contents == [] and name not in _filled(instance.cls)
            if is_left_empty or name in _changed_later(instance.cls):
                instance.attributes[name] = Unknown()
    return instance


def method_of(instance: Instance, name: str) -> Function | None:
    found = symbols.class_attribute(instance.cls, name) if instance.cls else ()
    return next((member for member in found if isinstance(member, Function)), None)


def _instance_attribute(run: Run, at: cst.CSTNode, instance: Instance, name: str) -> Value:
    if name in instance.attributes:
        return instance.attributes[name]
    if name == "_children":
        held = children(run, instance) or instance.part("children", Unknown)
        return dict(enumerate(held)) if isinstance(held, list) else held
    if name == "params":
        return run.outside(f"{facts.PARAMETER}Dict")
    return _HYBRIDIZED.get(name) or _class_attribute(run, at, instance, name)


def _class_attribute(
    run: Run, at: cst.CSTNode, instance: Instance, name: str, after: Class | None = None
) -> Value:
    order = project_classes(instance.cls) if instance.cls else []
    order = order[order.index(after) + 1 :] if after in order else order
    owner = next((cls for cls in order if name in cls.members), None)
    if not owner:
        is_gluons = name in ("add", "register_child")
        return Method(instance, name) if is_gluons else instance.part(name, Unknown)
    members = symbols.class_attribute(owner, name)
    getters = [each for each in members if isinstance(each, Function) and each.is_property]
    if getters:
        return calls.call(run, getters[0], Call(at, [instance]))
    found = resolved(run, members)
    if isinstance(found, Function) and found.is_decorated("classmethod"):
        return Partial(found, (instance.cls,))
    is_static = isinstance(found, Function) and found.is_decorated("staticmethod")
    is_method = isinstance(found, Function | Closure) and not is_static
    return Partial(found, (instance,)) if is_method else found


@query()
def _filled(cls: Class) -> frozenset[str]:
    text = "\n".join(ancestor.text for ancestor in project_classes(cls))
    return frozenset(re.findall(rf"\.(\w+)(?:{_FILLING}| *\+=)", text))


@query()
def _changed_later(cls: Class) -> frozenset[str]:
    """The attributes that are set or filled by methods which only a user of the block calls."""
    ancestors = project_classes(cls)
    called = {"__init__", "hybrid_forward"}
    called.update(*(re.findall(r"\.(\w+)\(", ancestor.text) for ancestor in ancestors))
    return frozenset(
        name
        for ancestor in ancestors
        for method in ancestor.methods
        if method.name not in called
        for name in re.findall(
            rf"\b{method.receiver}\.(\w+)(?:{_FILLING}| *[-+]?=(?!=))", method.text
        )
    )
