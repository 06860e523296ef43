"""Where else a function touches the memory that a tensor or an array lies in."""

from __future__ import annotations

from typing import NamedTuple

from mlint.domains.memory.aliases import aliases
from mlint.domains.memory.operations import Form
from mlint.domains.memory.owners import Alias, Owner
from mlint.facts import sharing as facts
from mlint.semantic.bindings import bindings_of, is_target
from mlint.semantic.flow import ancestors, can_follow, is_inside, loops_around, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.syntax.trees import dotted
from mlint.values.names import called, self_attribute


class Mention(NamedTuple):
    node: cst.BaseExpression
    alias: Alias


@query(start={})
def mentions(scope: Scope) -> dict[object, list[Mention]]:
    """The variables and attributes that it reads, inner functions included, by their memory."""
    found: dict[object, list[Mention]] = {}
    for inner in scope.with_inner():
        attributes = [node for node in inner.all(cst.Attribute) if dotted(node)]
        for node in (*inner.all(cst.Name), *attributes):
            for form in () if is_target(node) else Form:
                for alias in aliases(node, form):
                    found.setdefault(alias.memory, []).append(Mention(node, alias))
    return found


def reads_values(node: cst.BaseExpression) -> bool:
    """False for `x.shape` and `len(x)`."""
    outer = parent(node)
    if isinstance(outer, cst.Attribute):
        return outer.attr.value not in facts.LAYOUT_ATTRIBUTES
    return not isinstance(outer, cst.Arg) or called(parent(outer)) not in ("len", "isinstance")


def later_use(alias: Alias, event: cst.CSTNode) -> cst.CSTNode | None:
    """A use of the original after `event`, which may be `event` itself in another pass."""
    scope = scope_of(event)
    start = alias.entry if alias.entry and scope_of(alias.entry) is scope else event
    if len(loops_since(alias, start)) > (not alias.is_whole):
        return event
    if any(isinstance(each, cst.Lambda) for each in ancestors(event)):
        return None  # When that runs is not known.
    for node in reversed(_originals(scope.outermost, alias.memory, alias.is_whole)):
        if scope_of(node) is scope and can_follow(node, event, True) and not is_inside(node, event):
            return node
    return None


@query(start=[])
def _originals(scope: Scope, memory: object, with_pieces: bool) -> list[cst.BaseExpression]:
    """Where its values are read, by a variable that cannot be the conversion instead."""
    found = mentions(scope).get(memory, [])
    converted = {each.node for each in found if each.alias.bridge}
    return [
        node
        for node in dict.fromkeys(each.node for each in found)
        if node not in converted and reads_values(node)
        if with_pieces or not isinstance(parent(node), cst.Subscript | cst.Attribute)
    ]


def loops_since(alias: Alias, node: cst.CSTNode) -> list[cst.CSTNode]:
    """Those that repeat `node`, but not the making of the memory."""
    origin = alias.origin
    is_named_anew = bool(alias.parameter or self_attribute(origin))
    return [loop for loop in loops_around(node) if is_named_anew or not is_inside(origin, loop)]


def is_borrowed(alias: Alias, scope: Scope) -> bool:
    """Whether others than this scope can reach it. A script's variables are globals."""
    if alias.owner is Owner.BORROWED:
        return True
    return not scope.is_function and alias.memory in _left_in_variables(scope)


@query(start=frozenset())
def _left_in_variables(script: Scope) -> frozenset[object]:
    flow = script.flow
    lasting = {b for name in flow.bindings if flow.end for b in flow.reaching(name, flow.end)}
    return frozenset(
        memory
        for memory, found in mentions(script).items()
        for node, alias in found
        if isinstance(node, cst.Name) and not alias.bridge
        if any(each in lasting and "#" not in each.variable for each in bindings_of(node))
    )
