"""Joins the outline's functions, classes and globals to their places in the trees."""

from __future__ import annotations

from mlint.semantic import symbols
from mlint.semantic.bindings import bindings_of
from mlint.semantic.flow import Binding, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scope_of, top_level_of
from mlint.syntax import cst
from mlint.syntax.outline import Assignment, Class, Function, Symbol
from mlint.syntax.spellings import Dotted
from mlint.syntax.trees import dotted


@query()
def function_of(scope: Scope) -> Function | None:
    if scope.outlined or not isinstance(scope.node, cst.FunctionDef):
        return scope.outlined
    if owner := class_around(scope.node):
        return next(method for method in class_of(owner).methods if method.node is scope.node)
    return _local_function(scope.node, None)


def owner_of(scope: Scope | None) -> Class | None:
    """The class of this method, or of the method that this function lies in."""
    while scope:
        if (function := function_of(scope)) and function.owner:
            return function.owner
        scope = scope.parent
    return None


def receiver_class(origin: object) -> Class | None:
    """The class, if `origin` is the binding of the `self` or `cls` of one of its methods."""
    if not isinstance(origin, Binding) or origin is not next(iter(origin.step.scope.parameters), 0):
        return None
    function = function_of(origin.step.scope)
    return function.owner if function and not function.is_decorated("staticmethod") else None


def class_around(node: cst.CSTNode) -> cst.ClassDef | None:
    """The class in whose body `node` lies, outside any method."""
    outer = parent(node)
    while outer and not isinstance(outer, cst.ClassDef | cst.FunctionDef):
        outer = parent(outer)
    return outer if isinstance(outer, cst.ClassDef) else None


@query()
def class_of(node: cst.ClassDef) -> Class:
    """A class inside a function gets the form that the outline gives to the others."""
    scope = scope_of(node)
    if not scope.is_function:
        return next(cls for cls, each in _class_nodes(scope).items() if each is node)
    bases = tuple(
        symbol if isinstance(symbol, str | Class) else symbols.unresolved("base")
        for base in (argument.value for argument in node.bases)
        for symbol in _symbols_of(base.value if isinstance(base, cst.Subscript) else base)
    )
    cls = Class(node.name.value, scope.outline, None, bases, _decorators(node), node=node)
    for binding in _class_bindings(node):
        cls.members.setdefault(binding.name, []).append(
            _local_function(binding.target, cls)
            if isinstance(binding.target, cst.FunctionDef)
            else Assignment(binding.name, scope.outline, cls, scope.digest)
        )
    return cls


@query(start=())
def assigned_at(assignment: Assignment) -> tuple[Binding, ...]:
    """Every binding of that global or class attribute, outside functions and other than imports."""
    owner = assignment.owner
    if owner and owner.node:
        found = _class_bindings(owner.node)
    elif not (top := top_level_of(assignment.outline)):
        return ()
    elif owner:
        found = _class_bindings(_class_nodes(top)[owner])
    else:
        found = top.flow.bindings.get(assignment.name, [])
    return tuple(b for b in found if b.name == assignment.name and b.kind != "import")


def value_of(assignment: Assignment) -> cst.BaseExpression | None:
    """The value of a global or a class attribute, if it is plainly given just one."""
    first, *others = assigned_at(assignment) or [None]
    is_plain = first and not others and first.kind == "assignment" and not first.path
    return first.value if first and is_plain else None


@query()
def _class_nodes(top: Scope) -> dict[Class, cst.ClassDef]:
    classes = sorted(top.outline.classes, key=lambda cls: cls.name)
    nodes = sorted(top.all(cst.ClassDef), key=lambda node: node.name.value)
    return dict(zip(classes, nodes, strict=True))


def _class_bindings(node: cst.ClassDef) -> list[Binding]:
    return _bindings_by_class(scope_of(node)).get(node, [])


@query()
def _bindings_by_class(scope: Scope) -> dict[cst.ClassDef | None, list[Binding]]:
    found: dict[cst.ClassDef | None, list[Binding]] = {}
    for variable, bindings in scope.flow.bindings.items():
        for binding in bindings if "#" in variable else ():
            if binding.kind != "element":
                found.setdefault(class_around(binding.target), []).append(binding)
    return found


def _local_function(node: cst.FunctionDef, owner: Class | None) -> Function:
    scope = scope_of(node)
    first = next((p.name.value for p in (*node.params.posonly_params, *node.params.params)), "")
    details = (owner, _decorators(node), scope.digest)
    return Function(node.name.value, scope.outline, *details, receiver=first, node=node)


def _decorators(node: cst.FunctionDef | cst.ClassDef) -> tuple[Dotted, ...]:
    applied = (decorator.decorator for decorator in node.decorators)
    names = (dotted(each.func if isinstance(each, cst.Call) else each) or "?" for each in applied)
    return tuple(tuple(name.split(".")) for name in names)


@query(start=())
def _symbols_of(node: cst.BaseExpression) -> tuple[Symbol, ...]:
    """What a base names. Classes are known before values are, so this follows only names."""
    if isinstance(node, cst.Attribute):
        return symbols.follow(_symbols_of(node.value), (node.attr.value,))
    if not isinstance(node, cst.Name):
        return (symbols.unresolved("base"),)
    outline = scope_of(node).outline
    found: list[Symbol] = []
    for binding in bindings_of(node):
        if binding.imported:
            found += symbols.imported(outline, binding.imported)
        elif isinstance(binding.target, cst.ClassDef):
            found += [class_of(binding.target)]
        elif binding.kind == "assignment" and binding.value and not binding.path:
            found += _symbols_of(binding.value)
        else:
            found.append(symbols.unresolved("base"))
    return tuple(found) or symbols.global_symbols(outline, node.value)
