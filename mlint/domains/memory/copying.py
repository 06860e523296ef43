"""The fixes that give a tensor or an array memory of its own, and when they are safe."""

from __future__ import annotations

from mlint.base.findings import Edit, Fix
from mlint.domains.memory.aliases import aliases, bridged, held_aliases
from mlint.domains.memory.mentions import Mention, mentions, reads_values
from mlint.domains.memory.operations import TENSOR, Form, is_sure_to_copy
from mlint.domains.memory.owners import Alias, Owner, way_to
from mlint.domains.memory.stores import Stored
from mlint.domains.memory.writes import writes
from mlint.facts.sharing import SPLITS
from mlint.semantic.definitions import function_of
from mlint.semantic.edits import call_method
from mlint.semantic.flow import can_follow, is_inside, loops_around, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.values.constants import truth
from mlint.values.evidence import tests_passed
from mlint.values.frames import frames_of
from mlint.values.inference import infer
from mlint.values.kinds import is_tensor
from mlint.values.model import ALONE, Constant, Container, Result
from mlint.values.names import called

_PLAIN_DECORATORS = ("staticmethod", "classmethod")


def copies_at_entry(found: list[Alias], scope: Scope, form: Form) -> tuple[Edit, ...]:
    """Nothing unless each conversion is a call in `scope` that gives one tensor or array."""
    entries = dict.fromkeys(alias.entry for alias in found)
    calls = [each for each in entries if isinstance(each, cst.Call) and scope_of(each) is scope]
    if len(calls) < len(entries) or not all(_is_single(call) for call in calls):
        return ()
    if any(alias.is_leaf for call in calls for alias in aliases(call, form)):
        return ()
    copy = "clone()" if form is TENSOR else "copy()"
    return tuple(sorted(edit for call in calls for edit in call_method(call, copy)))


def clone_fix(stored: Stored, may_be_safe: bool = False) -> Fix | None:
    """Clones what is stored, unless that may be no tensor, or has to stay a leaf."""
    value = stored.sink.value
    scope = scope_of(value)
    found = [a for a in (*aliases(value, TENSOR), *held_aliases(value, TENSOR)) if a.bridge]
    at_entry = copies_at_entry(found, scope, TENSOR)
    is_leaf = any(_is_leaf(alias, scope) for alias in found)
    if is_leaf or not _is_single(value) or (at_entry and not is_tensor(value, ALONE)):
        edits = at_entry
        may_be_safe &= not any(mentions(scope.outermost).get(alias.memory) for alias in found)
    else:
        edits = call_method(value, "clone()")
    is_safe = may_be_safe and _is_single(value) and _is_sole_user(stored)
    return Fix("Store a clone", edits, is_safe) if edits else None


def _is_single(node: cst.BaseExpression) -> bool:
    values = infer(node, ALONE)
    names = (each.operation.rpartition(".")[2] for each in values if isinstance(each, Result))
    is_split = any(name in SPLITS for name in names)
    others = (each for each in values if isinstance(each, Container | Constant))
    return not is_split and all(_is_ruled_out(each.node, node) for each in others)


def _is_ruled_out(returned: cst.CSTNode, call: cst.BaseExpression) -> bool:
    """As `if none_ok: return None` is by `parse(x, none_ok=False)`."""
    frames = frames_of(call, ALONE) if isinstance(call, cst.Call) else []
    return any(
        truth(step.test, frame) is (not step.outcome)
        for frame in frames
        if frame.code is function_of(scope_of(returned))
        for step in tests_passed(returned)
        if isinstance(step.test, cst.Name | cst.Comparison)
    )


def _is_leaf(alias: Alias, scope: Scope) -> bool:
    return alias.is_leaf or alias.memory in _told_to_learn(scope)


@query(start=frozenset())
def _told_to_learn(scope: Scope) -> frozenset[object]:
    named = (
        n for word in ("requires_grad", "requires_grad_") for n in scope.attributes.get(word, ())
    )
    return frozenset(alias.memory for node in named for alias in bridged(node.value, TENSOR))


def _is_sole_user(stored: Stored) -> bool:
    """Whether nothing can tell a clone from the original: the array is new, and goes nowhere."""
    sink = stored.sink
    scope, found = scope_of(sink.node), aliases(sink.value, TENSOR)
    if not scope.is_function or any(alias.owner is not Owner.PRIVATE for alias in found):
        return False
    for alias in found:
        way = way_to(alias.root)
        if scope_of(way[-1]) is not scope or (alias.bridge and not _is_made_by_same(alias)):
            return False
        if not all(_only_returns(way[:depth]) for depth in range(1, len(way))):
            return False
        named = mentions(scope).get(alias.memory, [])
        if (named and not alias.is_whole) or not _goes_nowhere(way[-1], alias.memory, sink.value):
            return False
        if not all(_is_over_before(each, alias.memory, stored) for each in named):
            return False
    return True


def _is_made_by_same(alias: Alias) -> bool:
    """Whether the helper that converts it, if any, is also the one that makes it."""
    assert alias.bridge
    calls = way_to(alias.bridge)[1:]
    return not calls or way_to(alias.root)[-len(calls) :] == calls


def _only_returns(way: tuple[cst.CSTNode, ...]) -> bool:
    """Whether the helper in which `way` ends keeps nothing of the array."""
    helper = scope_of(way[-1])
    function = function_of(helper)
    if not function or any(each[-1] not in _PLAIN_DECORATORS for each in function.decorators):
        return False
    named = [each.node for each in mentions(helper).get(way, [])]
    return all(scope_of(n) is helper and _goes_nowhere(n, way, None) for n in (way[-1], *named))


def _is_over_before(mention: Mention, memory: object, stored: Stored) -> bool:
    node, sink = mention.node, stored.sink
    if is_inside(node, sink.value):
        return _goes_nowhere(node, memory, sink.value)
    if scope_of(node) is not scope_of(sink.node):
        return False
    if not reads_values(node):
        return True
    is_repeated = any(not is_inside(stored.alias.origin, loop) for loop in loops_around(sink.node))
    is_later = is_repeated or can_follow(node, sink.node, same_pass=True)
    return not is_later and _goes_nowhere(node, memory, sink.value)


def _goes_nowhere(node: cst.CSTNode, memory: object, stored: cst.BaseExpression | None) -> bool:
    """Whether the expression around `node` only reads it, writes it or names it in a variable."""
    while node is not stored:
        outer = _consumer(node)
        if not isinstance(outer, cst.BaseExpression) or not _lies_in(outer, memory):
            break
        node = outer
    else:
        return True
    if isinstance(outer, cst.Assign):
        return all(_names_it(each.target, outer.value) for each in outer.targets)
    if isinstance(outer, cst.Call):
        is_write = node in _written(scope_of(node)) and isinstance(parent(outer), cst.Expr)
        is_copy = all(each.owner is Owner.PRIVATE for each in aliases(outer, Form.ARRAY))
        is_looking = called(outer) in ("len", "print", "torch.tensor")
        return is_write or is_looking or (is_copy and bool(aliases(outer, Form.ARRAY)))
    if isinstance(outer, cst.Attribute):
        return isinstance(node, cst.BaseExpression) and not reads_values(node)
    if isinstance(outer, cst.Element) and isinstance(several := parent(outer), cst.Tuple):
        outer = parent(several) if isinstance(parent(several), cst.Return) else None
    if isinstance(outer, cst.Return):
        return stored is None
    if isinstance(outer, cst.Subscript):
        return is_sure_to_copy(outer) or isinstance(parent(outer), cst.AssignTarget | cst.AugAssign)
    computing = cst.BinaryOperation | cst.UnaryOperation | cst.Comparison | cst.ComparisonTarget
    return isinstance(outer, computing | cst.AugAssign | cst.AssignTarget | cst.Expr | cst.Index)


def _names_it(target: cst.BaseExpression, value: cst.BaseExpression) -> bool:
    """Whether only local variables get it. What lies in a container is not watched."""
    is_packed = any(isinstance(each, Container) for each in infer(value, ALONE))
    is_unpacked = isinstance(target, cst.Tuple)
    parts = target.elements if isinstance(target, cst.Tuple) else ()
    names = [each.value if isinstance(each, cst.Element) else each for each in parts] or [target]
    shared = scope_of(value).flow.outer_names
    are_local = all(isinstance(each, cst.Name) and each.value not in shared for each in names)
    return are_local and (is_unpacked or not is_packed)


def _consumer(node: cst.CSTNode) -> cst.CSTNode | None:
    """The call, for its argument or its receiver."""
    outer = parent(node)
    call = parent(outer) if isinstance(outer, cst.Arg | cst.Attribute) else None
    return call if isinstance(call, cst.Call) else outer


def _lies_in(node: cst.BaseExpression, memory: object) -> bool:
    return any(alias.memory == memory for form in Form for alias in aliases(node, form))


@query(start=frozenset())
def _written(scope: Scope) -> frozenset[cst.CSTNode]:
    return frozenset(write.target for write in writes(scope))
