"""The variables of a scope that a function looks up only when it is called, and binding them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from mlint.base.findings import Edit, Span
from mlint.domains.tracing.dependence import ingredients, names_in
from mlint.semantic.bindings import bindings_of
from mlint.semantic.edits import append, prepend
from mlint.semantic.flow import Binding, dominators, is_inside, loops_around, parent, step_of
from mlint.semantic.scopes import Scope, body_of, scope_of, span_of
from mlint.syntax import cst
from mlint.syntax.outline import Function
from mlint.syntax.targets import parameters_of
from mlint.values.inference import infer
from mlint.values.model import At, Context, Partial, Routine
from mlint.values.names import origins

_Code: TypeAlias = "cst.Lambda | cst.FunctionDef"


class Closure(NamedTuple):
    """A function reads a variable of the scope around it."""

    code: _Code
    read: cst.Name
    bindings: tuple[Binding, ...]  # all that the variable has

    def varies_in(self, loop: cst.CSTNode) -> bool:
        """`mask = self.mask` in a loop binds the same thing each time."""
        return any(_varies(each, loop) for each in self.bindings if _lies_in(each, loop))

    def comes_from(self, call: cst.Call) -> bool:
        return any(each.value and call.func in ingredients(each.value) for each in self.bindings)


def _lies_in(binding: Binding, loop: cst.CSTNode) -> bool:
    return is_inside(parent(binding.target) or binding.target, loop)


def _varies(binding: Binding, loop: cst.CSTNode) -> bool:
    if binding.kind in ("element", "augmented"):
        return True
    sources = [binding.value] if binding.value else []
    if isinstance(binding.target, cst.FunctionDef):
        sources = [each.default for each in parameters_of(binding.target.params) if each.default]
    reads = (read for source in sources for read in ingredients(source))
    behind = [b for read in reads if isinstance(read, cst.Name) for b in bindings_of(read)]
    return binding in behind or any(
        each.kind in ("element", "augmented") and is_inside(each.target, loop) for each in behind
    )


def closures_of(function: At, scope: Scope) -> list[Closure]:
    """What it reads of `scope`, also by way of the other inner functions that it calls."""
    found: list[Closure] = []
    pending = list(_routines(*function, scope))
    seen = {code for code, _ in pending}
    for code, context in pending:
        for read in names_in(code.body):
            outer = [each for each in bindings_of(read) if not _belongs_to(each, code)]
            if outer and outer[0].step.scope is scope:
                found.append(Closure(code, read, tuple(scope.flow.bindings[outer[0].variable])))
            for inner in _routines(read, context, scope) if outer else ():
                if inner[0] not in seen:
                    seen.add(inner[0])
                    pending.append(inner)
    return found


def _routines(
    node: cst.BaseExpression, context: Context, scope: Scope
) -> Iterator[tuple[_Code, Context]]:
    """The lambdas and inner functions that it can be."""
    for value in infer(node, context):
        while isinstance(value, Partial):
            value = value.function
        if not isinstance(value, Routine):
            continue
        code = value.code
        if isinstance(code, Function):
            is_script = not scope.is_function and code.outline is scope.outline
            body = body_of(code) if code.node or is_script else None
            if body and isinstance(body.node, cst.FunctionDef):
                yield body.node, value.closure
        else:
            yield code, value.closure


def _belongs_to(binding: Binding, code: _Code) -> bool:
    scope: Scope | None = binding.step.scope
    while scope and scope.node is not code:
        scope = scope.parent
    return bool(scope) or (binding.target is not code and is_inside(binding.target, code))


def bind_by_default(closures: list[Closure], call: cst.Call) -> tuple[Edit, ...]:
    """Nothing unless each default would get just the value that the variable has at `call`."""
    if not all(_can_bind(each, call) for each in closures):
        return ()
    names: dict[_Code, dict[str, None]] = {}
    for each in closures:
        names.setdefault(each.code, {})[each.read.value] = None
    return tuple(_with_defaults(code, list(read)) for code, read in names.items())


def _can_bind(closure: Closure, call: cst.Call) -> bool:
    code, name, scope = closure.code, closure.read.value, scope_of(call)
    inner = scope_of(code.body) if isinstance(code, cst.Lambda) else scope_of(code.params)
    if code.params.posonly_params or any(name in s.flow.outer_names for s in inner.with_inner()):
        return False
    if not inner.parent and inner is not scope:
        return False
    # What a factory defines is made when the factory is called.
    made = code if scope_of(code) is scope else _factory_call(call)
    if not made or loops_around(parent(made) or made)[:1] != loops_around(call)[:1]:
        return False
    variable = closure.bindings[0].variable
    reaching = [scope.flow.reaching(variable, step_of(each)) for each in (made, call)]
    is_bound = any(step.binding in closure.bindings for step in dominators(made))
    return is_bound and reaching[0] == reaching[1]


def _factory_call(call: cst.Call) -> cst.CSTNode | None:
    made = origins(call.args[0].value)
    return made[0] if len(made) == 1 and isinstance(made[0], cst.Call) else None


def _with_defaults(code: _Code, names: list[str]) -> Edit:
    signature = code.params
    has_star = isinstance(signature.star_arg, cst.Param | cst.ParamStar)
    added = "*, " * (not has_star) + ", ".join(f"{name}={name}" for name in names)
    if signature.star_kwarg:
        return prepend(signature.star_kwarg, f"{added}, ")
    if parameters := parameters_of(signature):
        # The span of a parameter ends with its name.
        last = parameters[-1]
        end = last.default or (last.annotation.annotation if last.annotation else last.name)
        return append(end, f", {added}")
    if isinstance(code, cst.FunctionDef):
        return prepend(signature, added)
    start = span_of(code)
    return Edit(Span.at(start.line, start.column + len("lambda")), f" {added}")
