"""The values of names: locals, closures, globals, imports and parameters."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from mlint.semantic import symbols
from mlint.semantic.bindings import bindings_of, global_writes, globals_at_def
from mlint.semantic.definitions import (
    assigned_at,
    class_around,
    class_of,
    function_of,
    receiver_class,
)
from mlint.semantic.flow import Binding, parent, step_of
from mlint.semantic.memo import query, remembered
from mlint.semantic.scopes import line_of, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Assignment, Class, Function, Outline, Symbol
from mlint.values.annotations import declared_instances
from mlint.values.conditions import feasible_bindings
from mlint.values.frames import bound_operand, callers, context_of
from mlint.values.inference import (
    element_of,
    infer,
    item_of,
    meaning_of,
    operator_result,
    part_of,
)
from mlint.values.model import (
    NEARBY,
    NOTHING,
    SHALLOW,
    SOMETHING,
    UNKNOWN_VALUE,
    Argument,
    At,
    Constant,
    Container,
    Context,
    Definition,
    Frame,
    Instance,
    Outside,
    Routine,
    Values,
    invocations_of,
    is_alone,
    only,
    union,
)

_KEYWORDS = {"None": None, "True": True, "False": False}


@meaning_of("Name")
def _named(name: cst.Name, context: Context) -> Values:
    if name.value in _KEYWORDS:
        return only(Constant(name, _KEYWORDS[name.value]))
    if bindings := bindings_of(name) if context is SHALLOW else feasible_bindings(name):
        if len(bindings) == 1:
            return bound(bindings[0], context_of(bindings[0], context))
        return union([bound(binding, context_of(binding, context)) for binding in bindings])
    scope = scope_of(name)
    if scope.is_function and len(scope.outline.members.get(name.value, ())) < 2:
        fixed = _fixed_global(scope.outline, name.value)
        if fixed is not None:
            return fixed
    around = None if scope.is_function else class_around(name)
    found = symbols.dotted_symbols(
        scope.outline, class_of(around) if around else None, (name.value,)
    )
    return _global(name, _defined_before(name, found), context)


@remembered
def _fixed_global(outline: Outline, name: str) -> Values | None:
    """Most globals are imports or definitions, which are the same wherever they are read."""
    found = symbols.global_symbols(outline, name)
    is_variable = any(isinstance(each, Assignment) for each in found)
    return None if is_variable or global_writes(outline, name) else symbol_values(found, None)


def _global(name: cst.Name, found: tuple[Symbol, ...], context: Context) -> Values:
    """A script that calls a function has given its globals their values by then."""
    outline, flat = scope_of(name).outline, _flat(context)
    written = [bound(binding, flat) for binding in global_writes(outline, name.value)]
    if current := globals_at_def(name):
        return union([*written, *(bound(binding, flat) for binding in current)])
    for invocation in invocations_of(context)[-1:]:
        step = step_of(invocation.call)
        is_script = step.scope.outline is outline and not step.scope.is_function
        if is_script and (current := step.scope.flow.reaching(name.value, step)):
            return union([*written, *(bound(binding, None) for binding in current)])
    return union([*written, symbol_values(found, context)])


def _defined_before(name: cst.Name, found: tuple[Symbol, ...]) -> tuple[Symbol, ...]:
    """Notebooks define a function or a class again and again, and the latest one counts."""
    scope = scope_of(name)
    own = [s for s in found if isinstance(s, Function | Class) and s.outline is scope.outline]
    if scope.is_function or len(own) < 2 or not all(each.is_unconditional for each in own):
        return found
    line = line_of(name)
    return tuple([each for each in own if each.first <= line][-1:]) or found


def symbol_values(found: Iterable[Symbol], context: Context) -> Values:
    return union(_symbol_values(symbol, _flat(context)) for symbol in found)


def _symbol_values(symbol: Symbol, context: Context) -> Values:
    if isinstance(symbol, str):
        return only(Outside(symbol))
    if isinstance(symbol, Function):
        return only(Routine(symbol, None, None))
    if isinstance(symbol, Class | Outline):
        return only(Definition(symbol))
    assert isinstance(symbol, Assignment)
    bindings = assigned_at(symbol)
    return union(bound(binding, context) for binding in bindings) if bindings else SOMETHING


def _flat(context: Context) -> Context:
    """For code outside any function."""
    return SHALLOW if context is SHALLOW else None


@query(start=NOTHING)
def bound(binding: Binding, context: Context) -> Values:
    """What a variable holds right after `binding`."""
    scope, target, value = binding.step.scope, binding.target, binding.value
    if binding.imported:
        return symbol_values(symbols.imported(scope.outline, binding.imported), context)
    if isinstance(target, cst.ClassDef):
        return only(Definition(class_of(target)))
    if isinstance(target, cst.FunctionDef) and (function := function_of(scope.inner[target])):
        return only(Routine(function, None, None if context is SHALLOW else context))
    if binding.kind == "assignment" and value and not binding.path:
        return infer(value, context)
    is_in_frame = isinstance(context, Frame) and not isinstance(context.code, Function)
    if isinstance(target, cst.Param) and (binding.kind != "element" or is_in_frame):
        return _parameter(binding, target, context)
    place: Any = target
    if context is SHALLOW or not value or binding.kind in ("other", "context"):
        is_own = value and binding.kind == "context" and context is not SHALLOW
        return _entered(infer(value, context)) if is_own else part_of(UNKNOWN_VALUE, At(place))
    if binding.kind == "augmented":
        return _augmented(place, context)
    return unpacked_values(infer(value, context), binding, At(place, context))


def unpacked_values(values: Values, binding: Binding, at: At) -> Values:
    if binding.kind == "element":
        values = values.each(lambda value: element_of(value, at))
    for index in binding.path:
        if index is None:
            return part_of(UNKNOWN_VALUE, at)
        values = values.each(lambda value: item_of(value, index, at))  # noqa: B023
    return values


def _entered(managers: Values) -> Values:
    """Most context managers from outside give themselves."""
    return managers.each(
        lambda v: only(v) if isinstance(v, Instance) and v.operation else SOMETHING
    )


def _augmented(target: cst.Name, context: Context) -> Values:
    """`+=` leaves a list the same list."""
    computed = only(operator_result(parent(target) or target, context))
    return infer(target, context).each(lambda v: only(v) if isinstance(v, Container) else computed)


def _parameter(binding: Binding, parameter: cst.Param, context: Context) -> Values:
    if cls := receiver_class(binding):
        return _receiver(binding, cls, context)
    frame = context if isinstance(context, Frame) else None
    if context in (SHALLOW, NEARBY) or (is_alone(context) and not (frame and frame.invocation)):
        return only(Argument(binding))
    frames = (
        (frame,)
        if frame and frame.invocation
        else callers(binding, frame.receiver if frame else None)
    )
    if not frames:
        unseen = declared_instances(parameter) or only(Argument(binding))
        return union([unseen, _default(parameter, frame) if parameter.default else NOTHING])
    return union(_given(binding, parameter, each) for each in frames)


def _given(binding: Binding, parameter: cst.Param, frame: Frame) -> Values:
    assert frame.invocation
    if parameter.star:
        return only(Container(f"{parameter.star}arguments", parameter, frame))
    if (operand := bound_operand(parameter, frame)) is not None:
        return infer(operand) if is_alone(frame) else _as_declared(infer(operand), parameter)
    left_out = _default(parameter, frame) if parameter.default else NOTHING
    if left_out and not frame.invocation.is_open:
        return left_out
    return union([left_out, declared_instances(parameter) or only(Argument(binding))])


def _as_declared(given: Values, parameter: cst.Param) -> Values:
    """An annotation says more than an argument that the caller was itself just given."""
    if not parameter.annotation or not (declared := declared_instances(parameter)):
        return given
    return given.each(lambda value: declared if isinstance(value, Argument) else only(value))


def _default(parameter: cst.Param, frame: Frame | None) -> Values:
    return infer(parameter.default, frame.closure if frame else None)


def _receiver(binding: Binding, cls: Class, context: Context) -> Values:
    if context is SHALLOW:
        return only(Instance(cls, binding.target, None))
    if isinstance(context, Frame) and context.receiver:
        return only(context.receiver)
    if isinstance(context, Frame) and context.invocation and context.invocation.positional:
        return infer(context.invocation.positional[0])  # Base.method(self)
    function = function_of(binding.step.scope)
    is_class = function and (function.is_decorated("classmethod") or function.name == "__new__")
    return only(Definition(cls) if is_class else Instance(cls, None, None))


@meaning_of("Lambda")
def _lambda(node: cst.Lambda, context: Context) -> Values:
    return only(Routine(node, None, None if context is SHALLOW else context))
