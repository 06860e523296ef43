"""Calls: their arguments, and the project's functions that they run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlint.semantic.definitions import function_of, receiver_class
from mlint.semantic.flow import Binding
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of
from mlint.semantic.symbols import class_attribute
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.syntax.sites import Mark
from mlint.values.names import Origin, is_self, origins

Arguments = dict[Binding, "cst.BaseExpression"]


def argument(call: cst.Call, position: int | None, keyword: str = "") -> cst.BaseExpression | None:
    """The argument that is given at this position or under this keyword."""
    for given in call.args:
        if given.keyword and given.keyword.value == keyword:
            return given.value
    before = call.args[: position + 1] if position is not None else ()
    if before and len(before) - 1 == position and not any(a.star or a.keyword for a in before):
        return before[-1].value
    return None


def has_unpacking(call: cst.Call) -> bool:
    """Whether `*args` or `**kwargs` may supply arguments that cannot be seen."""
    return any(given.star for given in call.args)


def method_name(node: cst.CSTNode | Origin | None) -> str:
    """`f` for `x.f(...)`, else ""."""
    is_method = isinstance(node, cst.Call) and isinstance(node.func, cst.Attribute)
    return node.func.attr.value if is_method else ""  # type: ignore[union-attr]


def receiver(call: cst.Call) -> cst.BaseExpression | None:
    """`x` for `x.f(...)`."""
    return call.func.value if isinstance(call.func, cst.Attribute) else None


@query()
def referenced_function(node: cst.BaseExpression) -> Function | None:
    """The one function of the project that calling `node` runs: `__init__` for a class."""
    found = origins(node)
    if len(found) == 1 and isinstance(found[0], Class):
        found = class_attribute(found[0], "__init__")
    elif is_self(node) and (cls := receiver_class(found[0])):
        assert isinstance(found[0], Binding)
        method = function_of(found[0].step.scope)
        is_class = method and method.is_decorated("classmethod")
        found = class_attribute(cls, "__init__" if is_class else "__call__")
    real = [f for f in found if not (isinstance(f, Function) and f.is_decorated("overload"))]
    return real[0] if len(real) == 1 and isinstance(real[0], Function) else None


def callee(call: cst.Call) -> Scope | None:
    """The body that `call` runs. This parses it, so ask only of calls that matter."""
    function = referenced_function(call.func)
    return body_of(function) if function else None


def handed_to(scope: Scope, *marks: Mark) -> Iterator[tuple[cst.Call, Binding, cst.BaseExpression]]:
    """What `scope` gives for each parameter, where it calls a helper that has one of the marks."""
    for call in scope.calls:
        helper = referenced_function(call.func) if call.args else None
        if helper and any(m.is_in(helper.digest) for m in marks) and (body := body_of(helper)):
            yield from ((call, *pair) for pair in passed(call, body).items())


def passed(call: cst.Call, body: Scope) -> Arguments:
    """What `call` gives to each parameter of `body`."""
    return match_arguments(call.func, call.args, body)


def match_arguments(
    reference: cst.BaseExpression, arguments: Sequence[cst.Arg], body: Scope
) -> Arguments:
    positional = open_parameters(reference, body)
    by_name = {parameter.name: parameter for parameter in body.parameters}
    matched: Arguments = {}
    for given in arguments:
        if given.keyword:
            if given.keyword.value in by_name:
                matched[by_name[given.keyword.value]] = given.value
        elif given.star:
            positional = []
        elif positional:
            matched[positional.pop(0)] = given.value
    return matched


def open_parameters(reference: cst.BaseExpression, body: Scope) -> list[Binding]:
    """The parameters that positional arguments fill when `body` is called as `reference`."""
    assert isinstance(body.node, cst.FunctionDef)
    count = len(body.node.params.posonly_params) + len(body.node.params.params)
    return body.parameters[_is_bound(reference, body) : count]


def default_of(parameter: Binding) -> cst.BaseExpression | None:
    return parameter.target.default if isinstance(parameter.target, cst.Param) else None


def _is_bound(reference: cst.BaseExpression, body: Scope) -> bool:
    function = function_of(body)
    if not function or not function.owner or function.is_decorated("staticmethod"):
        return False
    if function.is_decorated("classmethod") or not isinstance(reference, cst.Attribute):
        return True
    names_method = reference.attr.value == function.name
    return not (names_method and any(isinstance(o, Class) for o in origins(reference.value)))
