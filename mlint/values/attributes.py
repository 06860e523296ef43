"""The values of attributes: of modules, classes, the project's instances and outside objects."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.facts import passing, torch_api
from mlint.facts.bases import MODULE_FIELDS, MODULE_METHODS
from mlint.semantic import symbols
from mlint.semantic.bindings import bindings_of
from mlint.semantic.definitions import owner_of
from mlint.semantic.flow import Step, step_of
from mlint.semantic.memo import query, remembered
from mlint.semantic.scopes import Scope, Store, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.syntax.trees import dotted, last_word
from mlint.values.classes import attribute_stores, method, project_classes, registrations, setters
from mlint.values.frames import enter, method_context
from mlint.values.inference import attribute_of, infer, item_of, meaning_of, outcome, part_of
from mlint.values.model import (
    NEARBY,
    NOTHING,
    SHALLOW,
    UNKNOWN_VALUE,
    At,
    Constant,
    Context,
    Definition,
    Instance,
    Invocation,
    Outside,
    Routine,
    Value,
    Values,
    is_alone,
    only,
    union,
)
from mlint.values.names import called, is_self
from mlint.values.results import returned
from mlint.values.variables import bound, symbol_values

_ALWAYS_TORCHS = MODULE_METHODS | MODULE_FIELDS


@meaning_of("Attribute")
def _attribute(node: cst.Attribute, context: Context) -> Values:
    name, at = node.attr.value, At(node, context)
    function = node.value.func if isinstance(node.value, cst.Call) else None
    if function and last_word(function) == "super" and called(node.value) == "super":
        return _inherited(name, at)
    is_closed = context is SHALLOW or is_alone(context)
    stores, is_certain = ((), False) if is_closed else stores_before(node)
    own = union([stored_values(store, context) for store in stores]) if stores else NOTHING
    if is_certain:
        return own
    holders = infer(node.value, context)
    if function and context is SHALLOW and called(node.value) == "type":
        holders = _own_class(node.value) or holders
    found = holders.each(lambda holder: attribute_of(holder, name, at))
    return union([own, found]) if own else found


def _own_class(call: cst.BaseExpression) -> Values:
    """`type(self)`, which is a name in all but spelling."""
    given = call.args if isinstance(call, cst.Call) else ()
    cls = owner_of(scope_of(call)) if len(given) == 1 and is_self(given[0].value) else None
    return only(Definition(cls)) if cls else NOTHING


@attribute_of.register(Constant)
def _of_constant(value: Constant, name: str, at: At) -> Values:
    return NOTHING if value.value is None else part_of(value, at, name)


@attribute_of.register(Outside)
def _of_outside(value: Outside, name: str, at: At) -> Values:
    return only(Outside(f"{value.spelling}.{name}"))


@attribute_of.register(Definition)
def _of_definition(value: Definition, name: str, at: At) -> Values:
    members = symbol_values(symbols.member_of(value.symbol, name), at.context)
    is_inherited = isinstance(value.symbol, Class) and not symbols.class_attribute(
        value.symbol, name
    )
    if is_inherited and at.context is not SHALLOW:
        return part_of(value, at, name)
    return members.each(lambda member: _bound(member, value, at))


@attribute_of.register(Instance)
def _of_instance(instance: Instance, name: str, at: At) -> Values:
    cls = instance.cls
    if isinstance(cls, str):
        return _of_outside_instance(instance, name, at)
    if name == "__class__":
        return only(Definition(cls))
    members = symbols.class_attribute(cls, name)
    shared = NOTHING
    if members:
        shared = symbol_values(members, at.context).each(lambda each: _bound(each, instance, at))
    if at.context is SHALLOW:
        return shared if members and name not in setters(cls) else part_of(UNKNOWN_VALUE, at, name)
    if is_alone(at.context):
        is_own_method = not instance.node and method(cls, name) and name not in setters(cls)
        return shared if is_own_method else part_of(instance, at, name)
    getter = method(cls, name)
    if getter and getter.is_property:
        return shared
    if field := _field(instance, cls, name):
        return field
    if not members and not attribute_stores(cls, name):
        return _registered(instance, cls, name) or part_of(instance, at, name)
    is_literal = shared and all(isinstance(each, Constant) for each in shared)
    if is_literal and _may_be_given(instance, cls, name):
        shared = union([shared, part_of(instance, at, name)])
    return union([shared, _kept(instance, cls, name, NEARBY if at.context is NEARBY else None)])


@query(start=NOTHING)
def _kept(instance: Instance, cls: Class, name: str, on_self: Context) -> Values:
    """What its methods leave in the attribute. Every read of it shares this."""
    stores = _lasting_stores(cls, name)
    return union([stored_values(s, _context(s.target, instance) or on_self) for s in stores])


def _may_be_given(instance: Instance, cls: Class, name: str) -> bool:
    """A field's default is not all that it can be, unless the constructor's call is in sight."""
    built = instance.invocation
    is_unseen = built.is_open if built else isinstance(instance.node, cst.Param)
    if not is_unseen or method(cls, "__init__"):
        return False
    return any(name in each.fields for each in project_classes(cls))


def _of_outside_instance(instance: Instance, name: str, at: At) -> Values:
    built = instance.invocation if at.context is not SHALLOW else None
    if built and passing.FIRST_ARGUMENT_ATTRIBUTES.get(instance.operation) == name:
        return infer(built.operand(0, name))
    is_record = instance.operation.endswith(passing.RECORD_ENDINGS)
    if built and is_record and (given := built.operand(None, name)) is not None:
        return infer(given)
    return part_of(instance, at, name)


def _bound(member: Value, holder: Instance | Definition, at: At) -> Values:
    """A member of a class, as it is read from the class or from an instance."""
    if not isinstance(member, Routine) or not isinstance(function := member.code, Function):
        return only(member)
    if not function.owner or function.is_decorated("staticmethod"):
        return only(member)
    if function.is_decorated("classmethod") and at.context is not SHALLOW:
        cls = holder.cls if isinstance(holder, Instance) else holder.symbol
        return only(
            Routine(function, Definition(cls), None) if not isinstance(cls, str) else member
        )
    if isinstance(holder, Definition):
        return only(member)
    if at.context is SHALLOW:
        return part_of(UNKNOWN_VALUE, at, function.name) if function.is_property else only(member)
    bound_method = Routine(function, holder, None)
    if function.is_property:
        found = None if is_alone(at.context) else returned(enter(bound_method, None))
        return part_of(holder, at, function.name) if found is None else found
    is_setter = any(decorator[-1] in ("setter", "deleter") for decorator in function.decorators)
    return NOTHING if is_setter else only(bound_method)


def _inherited(name: str, at: At) -> Values:
    """`super().name`"""
    scope: Scope | None = scope_of(at.node)
    cls = owner_of(scope)
    members = symbols.class_attribute(cls, name, inherited_only=True) if cls else ()
    while scope and scope.parent and not scope.outlined and owner_of(scope.parent) is cls:
        scope = scope.parent
    if not members or not scope or not scope.parameters:
        return part_of(UNKNOWN_VALUE, at, name)
    context = at.context if scope is scope_of(at.node) or at.context is SHALLOW else None
    found = symbol_values(members, at.context)

    def on(holder: Value) -> Values:
        if not isinstance(holder, Instance | Definition):
            return part_of(holder, at, name)
        return found.each(lambda member: _bound(member, holder, at))

    return bound(scope.parameters[0], context).each(on)


def _field(instance: Instance, cls: Class, name: str) -> Values:
    """Of a dataclass or a named tuple, if the constructor is given it."""
    built: Invocation | None = instance.invocation
    if not built or method(cls, "__init__"):
        return NOTHING
    fields = [field for each in reversed(project_classes(cls)) for field in each.fields]
    given = built.operand(fields.index(name), name) if name in fields else None
    return NOTHING if given is None else infer(given)


def _registered(instance: Instance, cls: Class, name: str) -> Values:
    if name in _ALWAYS_TORCHS:
        return NOTHING
    found = []
    for call in registrations(cls).get(name, ()):
        context = _context(call, instance)
        given = At(call.args[-1 if last_word(call.func) == "setattr" else 1].value, context)
        if last_word(call.func) == "register_buffer":
            registering = Invocation(call, context, (given,), (), False)
            found.append(only(outcome(torch_api.BUFFER, registering)))
        else:
            found.append(infer(given))
    return union(found)


def _context(node: cst.CSTNode, instance: Instance) -> Context:
    return method_context(scope_of(node), instance)


def stored_values(store: Store, context: Context) -> Values:
    values, at = infer(store.value, context), At(store.target, context)
    for index in store.path:
        if index is None:
            return part_of(UNKNOWN_VALUE, at)
        values = values.each(lambda value: item_of(value, index, at))  # noqa: B023
    return values


def _lasting_stores(cls: Class, name: str) -> Iterator[Store]:
    """Those that their own method does not always replace."""
    by_scope: dict[Scope, list[Store]] = {}
    for store in attribute_stores(cls, name):
        by_scope.setdefault(scope_of(store.target), []).append(store)
    for scope, stores in by_scope.items():
        last = _reaching(stores, scope.exits)[0] if len(stores) > 1 else stores
        yield from last or stores


@remembered
def stores_before(node: cst.Attribute) -> tuple[tuple[Store, ...], bool]:
    """What its own function may have assigned to it, and whether it is certain to have."""
    step = step_of(node)
    stores = step.scope.stores_by_attribute.get(node.attr.value, ())
    spelling = dotted(node) if stores else None
    same = [store for store in stores if spelling and dotted(store.target) == spelling]
    if not same:
        return (), False
    found, is_certain = _reaching(same, step.before if _is_stored_later(same, node) else [step])
    read = _root_bindings(node)
    current = tuple(store for store in found if _root_bindings(store.target) == read)
    return current, is_certain and len(current) == len(found)


def _is_stored_later(stores: list[Store], read: cst.Attribute) -> bool:
    """As in `self.x = f(self.x)`, where both lie in one step."""
    return any(step_of(store.target) is step_of(read) for store in stores)


def _root_bindings(node: cst.BaseExpression) -> object:
    while isinstance(node, cst.Attribute):
        node = node.value
    return bindings_of(node) if isinstance(node, cst.Name) else ()


def _reaching(stores: list[Store], ends: list[Step]) -> tuple[list[Store], bool]:
    """The last of `stores` on each path to `ends`, and whether every path has one."""
    at = {step_of(store.target): store for store in stores}
    first = min(step.index for step in at)
    found, is_certain = set(), bool(ends)
    pending, seen = list(ends), set(ends)
    while pending:
        step = pending.pop()
        if step in at:
            found.add(step)
        elif not step.before or (step.index < first and not step.scope.has_loops):
            is_certain = False
        else:
            pending += (fresh := [earlier for earlier in step.before if earlier not in seen])
            seen.update(fresh)
    return [store for step, store in at.items() if step in found], is_certain and bool(found)
