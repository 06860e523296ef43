"""Decides from a sketch which kinds of runaway a recursive function could have.

Nearly all recursion follows `children()` or opens lists and dicts, and libcst need not see that.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from mlint.domains.recursion.descent import VIEWS
from mlint.facts.names import last_words
from mlint.semantic.cycles import dispatcher_of, possible_cycles
from mlint.semantic.memo import query
from mlint.semantic.triggers import Candidate, candidate
from mlint.syntax.outline import Function
from mlint.syntax.sketch import arguments_of, by_variable, last_word, nodes_in, parts_of, path_of

_STORAGE = ("__dict__", "__slots__", "vars", "dir")
_CONCRETE = frozenset({"list", "tuple", "dict", "set", "frozenset", "List", "Tuple", "Dict"})
_OPENING = last_words(VIEWS) | {"next"}
_APPLYING = ("map", "imap", "partial")
_LOOPS = (ast.For, ast.AsyncFor, ast.comprehension)
_FEW = 20  # A length that is compared with less than this is no depth.


def may_open_text(code: Candidate) -> bool:
    """Whether an element of a parameter that can be a str may reach a recursive call."""
    if not code.is_recursive:
        return False
    calls = _recursive_calls(code)
    # A sketch does not know what a lambda's parameters and a pattern's captures stand for.
    for node in code.sketch.nodes if calls else ():
        is_around = isinstance(node, ast.Lambda) and not set(calls).isdisjoint(nodes_in([node]))
        if is_around or isinstance(node, ast.pattern):
            return True
    return any(
        _is_indirect(code, call) or _opened(code, call) - _known_containers(code, call)
        for call in calls
    )


def may_walk_attributes(code: Candidate) -> bool:
    if not code.is_recursive or not _recursive_calls(code):
        return False
    loops = (value for values in _iterated(code).values() for value in values)
    sources = nodes_in([*loops, *(value for _, value in code.sketch.assignments)])
    calls = [node for node in sources if isinstance(node, ast.Call) and node.args]
    helpers = (helper for call in calls for helper in code.functions(call.func))
    return code.mentions(*_STORAGE) or any(candidate(each).mentions(*_STORAGE) for each in helpers)


def may_count_depth(code: Candidate) -> bool:
    return code.is_recursive and bool(_recursive_calls(code)) and _cycle_has_counter(_leader(code))


def may_stand_still(code: Candidate) -> bool:
    """Whether some recursive call may pass nothing but the function's own parameters."""
    return code.is_recursive and any(
        all(
            not code.sketch.parameters.isdisjoint(
                map(last_word, code.sketch.options(_unstarred(given)))
            )
            for given in arguments_of(call)
        )
        for call in _recursive_calls(code)
    )


@query()
def _recursive_calls(code: Candidate) -> list[ast.Call]:
    names = _cycle_names(_leader(code))
    names |= {each.name for each in code.sketch.definitions}
    names |= {code.receiver} if "__call__" in names else set()
    return [
        call
        for call in code.sketch.calls()
        if (not names.isdisjoint(code.callees(call)) and _may_be_own(code, call.func))
        or (_is_indirect(code, call) and not names.isdisjoint(map(last_word, call.args[:1])))
    ]


def _may_be_own(code: Candidate, function: ast.expr) -> bool:
    """`child.visit()` and `self.inner.visit()` run the methods of other objects."""
    if not isinstance(function, ast.Attribute) or code.has_local_class:
        return True
    holder = function.value.func if isinstance(function.value, ast.Call) else function.value
    word = last_word(holder)
    return word in (code.receiver, "__class__", "type") or word in code.outline.members


def _leader(code: Candidate) -> Function:
    """Stands for the whole cycle, so that each question about that is answered once."""
    assert code.function
    return possible_cycles(code.outline)[code.function][0]


@query()
def _cycle_names(first: Function) -> frozenset[str]:
    functions = possible_cycles(first.outline)[first]
    return frozenset(
        name for each in functions for name in (each.name, dispatcher_of(each)) if name
    )


def _is_indirect(code: Candidate, call: ast.Call) -> bool:
    return code.word(call.func) in _APPLYING


def _unstarred(node: ast.expr) -> ast.expr:
    return node.value if isinstance(node, ast.Starred) else node


@query()
def _iterated(code: Candidate) -> dict[str, list[ast.expr]]:
    """What each variable is an element of, by a loop or by unpacking."""
    sketch = code.sketch
    loops = (n for n in (*sketch.compound, *sketch.nodes) if isinstance(n, _LOOPS))
    pairs = [(loop.target, loop.iter) for loop in loops]
    assigned = (node for node in sketch.statements if isinstance(node, ast.Assign))
    pairs += [(t, n.value) for n in assigned for t in n.targets if hasattr(t, "elts")]
    pairs += [(n.target, n.value) for n in sketch.nodes if isinstance(n, ast.NamedExpr)]
    return by_variable(pairs)


def _opened(code: Candidate, call: ast.Call) -> set[str]:
    """The parameters of which `call` may get an element."""
    sketch, found = code.sketch, set()
    pending = [(given, False) for given in arguments_of(call)]
    seen = set()
    for node, is_inside in pending:
        if isinstance(node, ast.Name) and (node.id, is_inside) not in seen:
            seen.add((node.id, is_inside))
            found |= {node.id} & code.sketch.parameters if is_inside else set()
            held = (*sketch.values.get(node.id, ()), *sketch.fillings.get(node.id, ()))
            pending += [(value, is_inside) for value in held]
            pending += [(value, True) for value in _iterated(code).get(node.id, ())]
        elif isinstance(node, ast.Call):
            pending += [(given, True) for given in node.args if _may_open(code, node)]
            if isinstance(node.func, ast.Attribute) and node.func.attr in ("copy", "pop"):
                pending.append((node.func.value, True))
        else:
            pending += [(p, is_inside or isinstance(node, ast.Subscript)) for p in parts_of(node)]
    return found


def _may_open(code: Candidate, call: ast.Call) -> bool:
    first, *_ = path_of(call.func) or ("",)
    is_local = any(each.name == first for each in code.sketch.definitions)
    is_helper = is_local or first == code.receiver or code.may_be_own(first)
    return is_helper or code.word(call.func) in _OPENING


def _known_containers(code: Candidate, call: ast.Call) -> set[str]:
    """The variables that an `if` around `call` has found to be a list, a dict or the like."""
    if code.mentions("zip") and code.matches(r"zip\s*\(\s*\*"):
        return set()  # Transposing a list of strings gives a tuple of strings again.
    return {
        last_word(test.args[0])
        for branch in code.sketch.statements
        if isinstance(branch, ast.If)
        and branch.body[0].lineno <= call.lineno <= (branch.body[-1].end_lineno or 0)
        for test in _conjuncts(branch.test)
        if isinstance(test, ast.Call) and last_word(test.func) == "isinstance" and test.args[1:]
        if _CONCRETE.issuperset(map(last_word, getattr(test.args[1], "elts", test.args[1:])))
    }


def _conjuncts(test: ast.expr) -> list[ast.expr]:
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]


@query()
def _cycle_has_counter(first: Function) -> bool:
    return any(_has_counter(candidate(each)) for each in possible_cycles(first.outline)[first])


def _has_counter(code: Candidate) -> bool:
    sketch = code.sketch
    counted = {last_word(n.target) for n in sketch.statements if isinstance(n, ast.AugAssign)}
    counters = counted | code.sketch.parameters
    passed = [given for call in _recursive_calls(code) for given in arguments_of(call)]
    if any(_is_step(each) for given in passed for each in sketch.options(given)):
        return True
    for side, bound in _comparisons(code):
        is_small = isinstance(bound, ast.Constant) and not (
            isinstance(bound.value, int | float) and bound.value >= _FEW
        )
        if isinstance(side, ast.Call) and last_word(side.func) == "len":
            if not is_small:
                return True
        elif not counters.isdisjoint(map(last_word, _terms(code, side))) and (
            not isinstance(bound, ast.Constant) or isinstance(bound.value, int | float)
        ):
            return True
    tested = (node.test for node in sketch.statements if isinstance(node, ast.If))
    return not counted.isdisjoint(last_word(getattr(test, "operand", test)) for test in tested)


def _is_step(node: ast.expr) -> bool:
    """`depth - 1`, which a plain `if depth:` may test."""
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub)


def _comparisons(code: Candidate) -> Iterator[tuple[ast.expr, ast.expr]]:
    for node in code.sketch.nodes:
        if isinstance(node, ast.Compare) and not isinstance(
            node.ops[-1], ast.In | ast.NotIn | ast.Is | ast.IsNot
        ):
            *_, left, right = node.left, *node.comparators
            yield from ((left, right), (right, left))


def _terms(code: Candidate, node: ast.expr) -> list[ast.expr]:
    options = code.sketch.options(node)
    sums = [each for each in options if isinstance(each, ast.BinOp)]
    return options + [term for each in sums for term in (each.left, each.right)]
