"""Which bindings a name can read, and which names can read a binding."""

from __future__ import annotations

from mlint.semantic.flow import Binding, ancestors, parent, step_of
from mlint.semantic.memo import memo, remembered
from mlint.semantic.scopes import Scope, body_of, line_of, scope_of, scopes_with, top_level_of
from mlint.syntax import cst
from mlint.syntax.outline import Outline

_MAX_BINDINGS = 32


def variable_of(name: cst.Name) -> str:
    """Unique within its scope: a comprehension's `x` is not the function's `x`."""
    return memo().renamed.get(name, name.value)


def binding_at(target: cst.CSTNode) -> Binding | None:
    """The binding that a name in a target, or a parameter, makes."""
    return scope_of(target).bound.get(target)


@remembered
def bindings_of(name: cst.Name) -> tuple[Binding, ...]:
    """The bindings that `name` can read, in its own function or one around it."""
    variable, step = variable_of(name), step_of(name)
    scope = step.scope
    if found := scope.flow.reaching(variable, step):
        return found
    outer = scope.parent if scope.parent and _is_in_header(name) else None
    if outer and (found := outer.flow.reaching(variable, step_of(scope.node))):
        return found
    own = tuple(scope.flow.bindings.get(variable, ()))
    declared = scope.flow.outer_names.get(variable)
    if declared == "global" or (own and not declared):
        # Only a lambda can read what is bound after it.
        return own if any(isinstance(outer, cst.Lambda) for outer in ancestors(name)) else ()
    while scope.parent:
        scope = scope.parent
        if variable in scope.flow.bindings:
            return (*scope.flow.bindings[variable], *own)[:_MAX_BINDINGS]
    return ()


def globals_at_def(name: cst.Name) -> tuple[Binding, ...]:
    """For a default of an outermost function, the bindings that are current where it is defined.

    Empty unless the top level binds the name more than once.
    """
    scope = scope_of(name)
    function = scope.outlined
    if not function or len(scope.outline.members.get(name.value, ())) < 2:
        return ()
    if not _is_in_header(name) or not (top := top_level_of(scope.outline)):
        return ()
    # The top level has a `pass` in the place of each function, unless the file is one tree.
    for node in (*top.all(cst.Pass), *top.all(cst.FunctionDef)):
        if function.first <= line_of(node) <= function.last:
            return top.flow.reaching(name.value, step_of(node))
    return ()


def _is_in_header(name: cst.Name) -> bool:
    """Whether the `def` statement reads it, as a default is read, and not a call."""
    step = step_of(name)
    parameters = step.scope.parameters
    if not parameters or step.index >= parameters[0].step.index:
        return False
    return not any(isinstance(outer, cst.Lambda) for outer in ancestors(name))


def uses_of(binding: Binding) -> tuple[cst.Name, ...]:
    """The names that can read `binding`, those in inner functions included."""
    return _readers(binding.step.scope, binding.name).get(binding, ())


@remembered
def global_reads(outline: Outline, name: str) -> tuple[cst.Name, ...]:
    """Where the functions of a file read one of its globals."""
    return tuple(
        node
        for scope in scopes_with(outline, name)
        if scope.is_function
        and (name not in scope.flow.bindings or scope.flow.outer_names.get(name) == "global")
        for node in scope.all(cst.Name)
        if node.value == name and not is_target(node) and not bindings_of(node)
    )


@remembered
def global_writes(outline: Outline, name: str) -> tuple[Binding, ...]:
    """Where the functions of a file bind one of its globals."""
    return tuple(
        binding
        for body in map(body_of, outline.global_writers.get(name, ()))
        for scope in (body.with_inner() if body else ())
        if scope.flow.outer_names.get(name) == "global"
        for binding in scope.flow.bindings.get(name, ())
    )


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


@remembered
def _readers(scope: Scope, name: str) -> dict[Binding, tuple[cst.Name, ...]]:
    found: dict[Binding, list[cst.Name]] = {}
    for node in _names_in(scope).get(name, ()):
        for binding in () if is_target(node) else bindings_of(node):
            found.setdefault(binding, []).append(node)
    return {binding: tuple(nodes) for binding, nodes in found.items()}


@remembered
def _names_in(scope: Scope) -> dict[str, list[cst.Name]]:
    names: dict[str, list[cst.Name]] = {}
    for inner in scope.with_inner():
        for name in inner.all(cst.Name):
            names.setdefault(name.value, []).append(name)
    return names
