"""Globals, attributes and instances in a trace."""

from __future__ import annotations

from collections.abc import Sequence

from mlint.domains.mxnet import operations as facts
from mlint.domains.mxnet import tensors
from mlint.domains.mxnet.run import Extent, GraphRun, Locals
from mlint.domains.mxnet.values import (
    Curried,
    EagerArray,
    GluonLayer,
    GraphNode,
    OutsideMethod,
    Super,
    Traced,
    TracedCall,
    TracedFunction,
    TracedObject,
    Unseen,
)
from mlint.semantic import symbols
from mlint.semantic.definitions import value_of
from mlint.semantic.memo import query
from mlint.syntax import cst
from mlint.syntax.digests import Construct
from mlint.syntax.outline import Assignment, Class, Function, Outline
from mlint.syntax.sites import Has
from mlint.syntax.trees import last_word
from mlint.values.classes import all_methods, methods_with, outside_bases, project_classes
from mlint.values.names import Origin

FILLING = ("add", "append", "extend", "insert")
_HYBRIDIZED = {"_active": True}


def resolved(run: GraphRun, found: Sequence[Origin]) -> Traced:
    """The value of a global or a class attribute. None often stands in for a failed import."""
    found = [origin for origin in found if origin != "None"] or found
    if len(found) != 1:
        return run.known.setdefault(tuple(found), Unseen())
    origin = found[0]
    if isinstance(origin, str):
        return None if origin == "None" else run.outside(origin)
    if isinstance(origin, Class | Outline | Function):
        return origin
    if origin not in run.known:
        run.known[origin] = Unseen()
        node = value_of(origin) if isinstance(origin, Assignment) else origin
        if isinstance(node, cst.BaseExpression):
            with run.within(is_building=True):
                value = run.interpreter.evaluate(Locals(run), node)
            # An empty collection is there to be filled.
            if not isinstance(value, list | dict) or value:
                run.known[origin] = value
    return run.known[origin]


def attribute(run: GraphRun, at: cst.CSTNode, value: Traced, name: str) -> Traced:
    if isinstance(value, GraphNode):
        return tensors.attribute(run, at, value, name)
    if isinstance(value, TracedObject):
        return _instance_attribute(run, at, built(run, value), name)
    if isinstance(value, Super):
        return _class_attribute(run, at, value.instance, name, value.after)
    if isinstance(value, Class | Outline):
        found = resolved(run, symbols.member_of(value, name))
        is_bound = isinstance(found, Function) and found.is_decorated("classmethod")
        return Curried(found, (value,)) if is_bound else found
    if isinstance(value, Unseen):
        if value.name and name == "__name__":
            return value.name.rpartition(".")[2] if value.name[-6:] == "Symbol" else value.name
        if value.name:
            return run.outside(f"{value.name}.{name}")
        return value.derived(name, is_member=True)
    if isinstance(value, EagerArray) and name in facts.EAGER_ATTRIBUTES:
        return value if name == "T" else Unseen()
    return OutsideMethod(value, name)


def set_attribute(target: Traced, name: str, value: Traced) -> None:
    if isinstance(target, TracedObject):
        if isinstance(value, GluonLayer | TracedObject) and name not in target.attributes:
            target.children.append(value)
        target.attributes[name] = value


def children(run: GraphRun, block: TracedObject) -> Traced:
    """A container that derives from Gluon's is usually filled by whoever makes it."""
    if built(run, block).children or run.is_building or not block.cls:
        return block.children
    return block.part("children", Unseen)


def instance_of(cls: Class | None, call: TracedCall) -> TracedObject:
    bases = [facts.spelling(base) for base in outside_bases(cls)] if cls else []
    names = {facts.inside(base, facts.LAYERS) for base in bases}
    container = min(names & (facts.SEQUENCES | facts.CONCURRENTS), default="")
    return TracedObject(cls, container, pending=call)


def built(run: GraphRun, instance: TracedObject) -> TracedObject:
    """`instance` after its `__init__`, less what other code can change afterwards."""
    call, instance.pending = instance.pending, None
    if call and instance.cls and run.options.reach >= Extent.INIT:
        with run.within(is_building=True, loops=()):
            run.call(_class_attribute(run, call.node, instance, "__init__"), call)
        for name, value in instance.attributes.items():
            contents = (
                value.children if isinstance(value, TracedObject) and not value.cls else value
            )
            is_left_empty = contents == [] and name not in _filled(instance.cls)
            if is_left_empty or name in _changed_later(instance.cls):
                instance.attributes[name] = Unseen()
    return instance


def method_of(instance: TracedObject, name: str) -> Function | None:
    found = symbols.class_attribute(instance.cls, name) if instance.cls else ()
    return next((member for member in found if isinstance(member, Function)), None)


def _instance_attribute(
    run: GraphRun, at: cst.CSTNode, instance: TracedObject, name: str
) -> Traced:
    if name in instance.attributes:
        return instance.attributes[name]
    if name == "_children":
        held = children(run, instance) or instance.part("children", Unseen)
        return dict(enumerate(held)) if isinstance(held, list) else held
    if name == "params":
        return run.outside(f"{facts.PARAMETER}Dict")
    return _HYBRIDIZED.get(name) or _class_attribute(run, at, instance, name)


def _class_attribute(
    run: GraphRun, at: cst.CSTNode, instance: TracedObject, name: str, after: Class | None = None
) -> Traced:
    order = project_classes(instance.cls) if instance.cls else []
    order = order[order.index(after) + 1 :] if after in order else order
    owner = next((cls for cls in order if name in cls.members), None)
    if not owner:
        is_gluons = name in ("add", "register_child")
        return OutsideMethod(instance, name) if is_gluons else instance.part(name, Unseen)
    members = symbols.class_attribute(owner, name)
    getters = [each for each in members if isinstance(each, Function) and each.is_property]
    if getters:
        return run.call(getters[0], TracedCall(at, [instance]))
    found = resolved(run, members)
    if isinstance(found, Function) and found.is_decorated("classmethod"):
        return Curried(found, (instance.cls,))
    is_static = isinstance(found, Function) and found.is_decorated("staticmethod")
    is_method = isinstance(found, Function | TracedFunction) and not is_static
    return Curried(found, (instance,)) if is_method else found


@query()
def _filled(cls: Class) -> frozenset[str]:
    paths = (path for method in all_methods(cls) for path in method.digest.paths)
    writers = methods_with(cls, Has(Construct.IN_PLACE_WRITE))
    extended = {last_word(each.target) for scope in writers for each in scope.all(cst.AugAssign)}
    return frozenset({path[-2] for path in paths if path[2:] and path[-1] in FILLING} | extended)


@query()
def _changed_later(cls: Class) -> frozenset[str]:
    """The attributes that are set or filled by methods which only a user of the block calls."""
    methods = all_methods(cls)
    called = {"__init__", "hybrid_forward"}.union(*(method.digest.called for method in methods))
    return frozenset(
        path[1]
        for method in methods
        if method.name not in called
        for path in method.digest.paths
        if path[0] == method.receiver and len(path) in (2, 3)
        if path[-1] in (FILLING if path[2:] else method.digest.stored)
    )
