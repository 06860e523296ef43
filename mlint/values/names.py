"""What an expression refers to: through locals, closures, globals, imports and classes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TypeAlias

from mlint.facts.names import canonical
from mlint.semantic import symbols
from mlint.semantic.flow import Binding, ancestors, parent, step_of
from mlint.semantic.memo import memo, query
from mlint.semantic.scopes import Scope, body_of, scope_of, value_of
from mlint.syntax import cst
from mlint.syntax.outline import Assignment, Class, Function, Outline, Symbol
from mlint.syntax.tidying import tightened
from mlint.syntax.trees import dotted

# Where a value comes from: a definition, a qualified name outside the project, a binding that has
# no single expression (a parameter, a loop variable), or the expression that computes it.
Origin: TypeAlias = "Symbol | Binding | cst.BaseExpression"

_ASSIGNED = re.compile(r"\s*(:[^=\n]+)?[-+*|]?=(?!=)")
_MAX_ORIGINS = 32


def variable_of(name: cst.Name) -> str:
    """Unique within its scope: a comprehension's `x` is not the function's `x`."""
    return memo().renamed.get(name, name.value)


@query(on_cycle=())
def bindings_of(name: cst.Name) -> tuple[Binding, ...]:
    """The bindings that `name` can read, in its own function or one around it."""
    variable, step = variable_of(name), step_of(name)
    scope = step.scope
    if found := scope.flow.reaching(variable, step):
        return found
    own = tuple(scope.flow.bindings.get(variable, ()))
    declared = scope.flow.outer_names.get(variable)
    if declared == "global" or (own and not declared):
        # Only a lambda can read what is bound after it.
        return own if any(isinstance(outer, cst.Lambda) for outer in ancestors(name)) else ()
    while scope.parent:
        scope = scope.parent
        if variable in scope.flow.bindings:
            return (*scope.flow.bindings[variable], *own)[:_MAX_ORIGINS]
    return ()


@query(on_cycle=())
def uses_of(binding: Binding) -> tuple[cst.Name, ...]:
    """The names that can read `binding`, those in inner functions included."""
    names = _names_in(binding.step.scope).get(binding.name, ())
    return tuple(name for name in names if not is_target(name) and binding in bindings_of(name))


def is_target(node: cst.CSTNode) -> bool:
    """Whether `node` is assigned or deleted without being read."""
    outer = parent(node)
    while isinstance(outer, cst.Element | cst.StarredElement | cst.Tuple | cst.List):
        node, outer = outer, parent(outer)
    if isinstance(outer, cst.AnnAssign | cst.For | cst.CompFor | cst.NamedExpr):
        return outer.target is node
    if isinstance(outer, cst.WithItem):
        return outer.item is not node
    return isinstance(outer, cst.AssignTarget | cst.Del) or (
        isinstance(outer, cst.Param) and outer.name is node
    )


@query(on_cycle=())
def origins(node: cst.BaseExpression) -> tuple[Origin, ...]:
    """Everything that `node` can be, once names and conditional expressions are seen through."""
    found: Iterable[Origin]
    if isinstance(node, cst.Name):
        found = _name_origins(node)
    elif isinstance(node, cst.Attribute):
        found = [each for base in origins(node.value) for each in _attribute(node, base)]
    elif parts := alternatives(node):
        found = [each for part in parts for each in origins(part)]
    else:
        return (node,)
    return tuple(dict.fromkeys(found))[:_MAX_ORIGINS]


def alternatives(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    """The parts of which `node` just picks one."""
    if isinstance(node, cst.IfExp):
        return [node.body, node.orelse]
    if isinstance(node, cst.BooleanOperation):
        return [node.left, node.right]
    if isinstance(node, cst.NamedExpr):
        return [node.value]
    if isinstance(node, cst.Call) and len(node.args) == 2 and called(node) == "typing.cast":
        return [node.args[1].value]
    return []


def qualified_name(node: cst.CSTNode | None) -> str:
    """The usual full name of what `node` refers to outside the project, or "".

    `torch.nn.Module` however it was imported or aliased; `len` for the builtin.
    """
    if not isinstance(node, cst.Name | cst.Attribute):
        return ""
    # None is the usual stand-in for an import that failed.
    found = [origin for origin in origins(node) if origin != "None"]
    names = {canonical(origin) if isinstance(origin, str) else "" for origin in found}
    return names.pop() if len(names) == 1 else ""


def called(node: cst.CSTNode | Origin | None) -> str:
    """The qualified name of the function, if `node` is a call."""
    return qualified_name(node.func) if isinstance(node, cst.Call) else ""


@query()
def function_of(scope: Scope) -> Function | None:
    if scope.outlined or not isinstance(scope.node, cst.FunctionDef):
        return scope.outlined
    if owner := _class_around(scope.node):
        return next(method for method in _local_class(owner).methods if method.node is scope.node)
    return _local_function(scope.node, None)


def owner_of(scope: Scope | None) -> Class | None:
    """The class of this method, or of the method that this function lies in."""
    while scope:
        if (function := function_of(scope)) and function.owner:
            return function.owner
        scope = scope.parent
    return None


def receiver_class(origin: Origin) -> Class | None:
    """The class, if `origin` is the `self` or `cls` of one of its methods."""
    if not isinstance(origin, Binding) or origin is not next(iter(origin.step.scope.parameters), 0):
        return None
    function = function_of(origin.step.scope)
    return function.owner if function and not function.is_decorated("staticmethod") else None


def is_self(node: cst.CSTNode | None) -> bool:
    """Whether `node` is a method's first parameter, under any name."""
    found = origins(node) if isinstance(node, cst.Name) else ()
    return bool(found) and all(map(receiver_class, found))


def self_attribute(node: cst.CSTNode | Origin | None) -> str:
    """`x` for `self.x`, else ""."""
    return node.attr.value if isinstance(node, cst.Attribute) and is_self(node.value) else ""


def _name_origins(name: cst.Name) -> list[Origin]:
    if bindings := bindings_of(name):
        return [origin for binding in bindings for origin in _bound(binding)]
    scope = scope_of(name)
    found = _opened(symbols.dotted_symbols(scope.outline, scope.class_body, (name.value,)))
    rebound = _global_bindings(scope.outline, name.value)
    return found + [origin for binding in rebound for origin in _bound(binding)]


def _bound(binding: Binding) -> Iterable[Origin]:
    scope, target = binding.step.scope, binding.target
    if binding.kind == "assignment" and binding.value and not binding.path:
        return origins(binding.value)
    if binding.imported:
        return _opened(symbols.imported(scope.outline, binding.imported))
    if isinstance(target, cst.ClassDef):
        return [_local_class(target)]
    if isinstance(target, cst.FunctionDef) and (function := function_of(scope.inner[target])):
        return [function]
    return [binding]


def _opened(found: Iterable[Symbol]) -> list[Origin]:
    """With each global or class attribute replaced by its value, where it has one."""
    opened: list[Origin] = []
    for symbol in found:
        value = value_of(symbol) if isinstance(symbol, Assignment) else None
        opened += origins(value) if value else [symbol]
    return opened


def _attribute(node: cst.Attribute, base: Origin) -> list[Origin]:
    name = node.attr.value
    if base == "None":
        return []
    if isinstance(base, str | Outline | Class):
        return _opened(symbols.attribute_of(base, name))
    is_super = called(base) == "super"
    cls = owner_of(scope_of(node)) if is_super else _class_of(base)
    if cls and name == "__class__":
        return [cls]
    found = symbols.class_attribute(cls, name, is_super) if cls else ()
    if not cls or not found or _is_set_on_instances(cls, name):
        return [node]
    is_computed = any(isinstance(symbol, Function) and symbol.is_property for symbol in found)
    return [node] if is_computed else _opened(found)


def _class_of(origin: Origin) -> Class | None:
    """The class whose attributes `origin` has: for `self`, `type(self)` or `Class()`."""
    if not isinstance(origin, cst.Call):
        return receiver_class(origin)
    if called(origin) == "type" and len(origin.args) == 1 and is_self(origin.args[0].value):
        return owner_of(scope_of(origin))
    made = origins(origin.func)
    return made[0] if len(made) == 1 and isinstance(made[0], Class) else None


@query()
def _is_set_on_instances(cls: Class, name: str) -> bool:
    return any(map(_ASSIGNED.match, cls.text.split(f".{name}")[1:]))


@query(on_cycle=())
def _global_bindings(outline: Outline, name: str) -> tuple[Binding, ...]:
    bodies = filter(None, map(body_of, _global_writers(outline).get(name, ())))
    return tuple(
        binding
        for body in bodies
        for scope in body.with_inner()
        if scope.flow.outer_names.get(name) == "global"
        for binding in scope.flow.bindings.get(name, ())
    )


@query()
def _global_writers(outline: Outline) -> dict[str, list[Function]]:
    writers: dict[str, list[Function]] = {}
    for function in outline.functions:
        for names in re.findall(r"global[ \t]([\w, \t]+)", function.text):
            for name in names.split(","):
                writers.setdefault(name.strip(), []).append(function)
    return writers


@query()
def _names_in(scope: Scope) -> dict[str, list[cst.Name]]:
    names: dict[str, list[cst.Name]] = {}
    for inner in scope.with_inner():
        for name in inner.all(cst.Name):
            names.setdefault(name.value, []).append(name)
    return names


def _class_around(node: cst.CSTNode) -> cst.ClassDef | None:
    outer = parent(node)
    while outer and not isinstance(outer, cst.ClassDef | cst.FunctionDef):
        outer = parent(outer)
    return outer if isinstance(outer, cst.ClassDef) else None


def _local_function(node: cst.FunctionDef, owner: Class | None) -> Function:
    scope = scope_of(node)
    applied = (decorator.decorator for decorator in node.decorators)
    names = (dotted(each.func if isinstance(each, cst.Call) else each) or "?" for each in applied)
    decorators = tuple(tuple(name.split(".")) for name in names)
    text = tightened(scope.tree.module.code_for_node(node))
    return Function(node.name.value, scope.outline, owner, decorators, text=text, node=node)


@query()
def _local_class(node: cst.ClassDef) -> Class:
    """A class inside a function, in the form that the outline gives to the others."""
    scope = scope_of(node)
    bases = tuple(
        origin if isinstance(origin, str | Class) else symbols.unresolved("base")
        for base in (argument.value for argument in node.bases)
        for origin in origins(base.value if isinstance(base, cst.Subscript) else base)
    )
    text = tightened(scope.tree.module.code_for_node(node))
    cls = Class(node.name.value, scope.outline, None, bases, text=text)
    for variable, bindings in scope.flow.bindings.items():
        for binding in bindings if "#" in variable else ():
            if binding.kind != "element" and _class_around(binding.target) is node:
                cls.members.setdefault(binding.name, []).append(
                    _local_function(binding.target, cls)
                    if isinstance(binding.target, cst.FunctionDef)
                    else Assignment(scope.outline, cls, node=binding.value)
                )
    return cls
