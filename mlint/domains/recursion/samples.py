"""Whether a string, or an object that refers to itself, goes round a recursion for ever."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from mlint.base.cycles import cycles
from mlint.domains.recursion.callers import is_vetted
from mlint.domains.recursion.depth_caps import depth_cap
from mlint.domains.recursion.descent import Descent, descents, passed_routes
from mlint.domains.recursion.graph import RecursiveCall, recursive_calls, stopping_tests, way_round
from mlint.domains.recursion.visited import checked_records, is_dropped, is_guarded
from mlint.domains.simulation.expressions import Known
from mlint.domains.simulation.paths import SampleRun, Simulation, catches
from mlint.domains.simulation.type_tests import passes, types_in
from mlint.domains.simulation.values import LINK, Box, SampleObject, elements, is_known, is_sample
from mlint.semantic.bindings import bindings_of
from mlint.semantic.flow import Binding, enclosing_tries, parent, step_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, scopes_with
from mlint.syntax import cst
from mlint.syntax.outline import Outline
from mlint.syntax.trees import dotted, walk
from mlint.values.calls import default_of
from mlint.values.constants import constant
from mlint.values.names import called

# Each level multiplies the calls of a walk over cyclic objects, so only a small cap ends it.
_SMALL_CAP = 20

_CHARACTER = "a"
_MAX_STATES = 200
_MAX_WRAPPING = 3

_State = tuple[Scope, frozenset[tuple[str, Any]]]
_Trip = list[tuple[RecursiveCall, SampleRun]]


@dataclass(frozen=True)
class TextLoop:
    parameter: Binding
    test: cst.CSTNode | None  # the one that lets a string in, if there is one
    is_invited: bool  # The function is written for any data.


@query()
def text_loop(call: RecursiveCall) -> TextLoop | None:
    """How a string comes back to `call` unchanged, if it does under any reading of the tests."""
    descended = descents(call, Descent.ELEMENT)
    if not descended or descents(call, Descent.ATTRIBUTES) or _is_bounded_by_a_part(call):
        return None
    if call.is_on_value or is_vetted(call.caller):
        return None
    for sample in (_CHARACTER, Box(list, (_CHARACTER,))):
        start = _options(call.caller) | {parameter.variable: sample for parameter in descended}
        trip = _trip(call, start, _simulation(call.caller, False, False), _ends_a_chain)
        if trip and _trip(call, start, _simulation(call.caller, True, True), _ends_a_chain):
            tests = [test for member, run in trip for test in _admitting_tests(member, run)]
            is_admitted = bool(tests) or any(_tries_anything(*each) for each in trip)
            if is_admitted or any(_turns_others_away(*each) for each in trip):
                is_invited = is_admitted and not any(_fails_as_a_leaf(*each) for each in trip)
                return TextLoop(next(reversed(descended)), tests[-1] if tests else None, is_invited)
    return None


@query()
def attribute_loop(call: RecursiveCall) -> Binding | None:
    """The parameter through which an object that refers to itself comes back to `call`."""
    walked = list(descents(call, Descent.ATTRIBUTES))
    methods = frozenset([call.caller.name] if call.is_on_value else [])
    # A comparison walks two objects side by side.
    for group in [*([each] for each in walked), *([walked] if walked[1:] else [])]:
        for storage in ("__dict__", "__slots__"):
            cyclic = SampleObject(storage, is_cyclic=True, methods=methods)
            for sample in (cyclic, Box(list, (cyclic,)), Box(dict, (cyclic,), (LINK,))):
                start = {parameter.variable: sample for parameter in group}
                if _trip(call, start, _simulation(call.caller, False, True), _ends_a_walk):
                    return group[-1]
    return None


@query()
def forgotten_record(call: RecursiveCall) -> cst.BaseExpression | None:
    """The visited set of an attribute walk, if `call` opens a container and does not pass it on."""
    if call.target is not call.caller or _ends_a_walk(call) or not descents(call, Descent.ELEMENT):
        return None
    for walker in recursive_calls(call.caller):
        if not is_guarded(walker) or depth_cap(call):
            continue
        for parameter in descents(walker, Descent.ATTRIBUTES):
            start = {parameter.variable: SampleObject(is_cyclic=True)}
            if _trip(walker, start, _simulation(call.caller, False, True), lambda _: False):
                return next(
                    (each for each in checked_records(walker) if is_dropped(each, call)), None
                )
    return None


def _ends_a_walk(call: RecursiveCall) -> bool:
    cap = depth_cap(call)
    return is_guarded(call) or bool(cap and (cap.levels or 0) <= _SMALL_CAP)


def _ends_a_chain(call: RecursiveCall) -> bool:
    """A visited set does not: CPython makes a new object for each non-Latin character."""
    cap = depth_cap(call)
    return bool(cap and not cap.overflows)


@query()
def _simulation(scope: Scope, assume: bool, calls_may_raise: bool) -> Simulation:
    """One for all the calls of `scope`, which then share its runs."""
    return Simulation(assume, calls_may_raise, skips=lambda body: bool(recursive_calls(body)))


def _trip(
    call: RecursiveCall, start: Known, simulation: Simulation, ends: Callable[[RecursiveCall], bool]
) -> _Trip:
    """The calls of an endless cycle through `call` that `start` gets into; nothing if none."""
    if not way_round(call):
        return []
    edges: dict[_State, list[tuple[RecursiveCall, _State]]] = {}

    def successors(state: _State) -> list[_State]:
        found = _next_states(state, simulation) if len(edges) < _MAX_STATES else ()
        edges[state] = [(member, following) for member, following in found if not ends(member)]
        return [following for _, following in edges[state]]

    for cycle in cycles([(call.caller, frozenset(start.items()))], successors):
        trip = [
            (member, simulation.run(state[0], dict(state[1])))
            for state in cycle
            for member, following in edges[state]
            if following in cycle
        ]
        if any(member is call for member, _ in trip):
            return trip
    return []


def _next_states(state: _State, simulation: Simulation) -> Iterator[tuple[RecursiveCall, _State]]:
    scope, arguments = state
    run = simulation.run(scope, dict(arguments))
    for call in recursive_calls(scope):
        for known in run.known_at(call.node):
            given = simulation.arguments(call.arguments, known)
            for parameter in call.mapped:
                parts = elements(given.pop(parameter.variable, None))
                given.update({parameter.variable: parts[0]} if parts else {})
            given = {name: value for name, value in given.items() if _is_worth_following(value)}
            if any(map(is_sample, given.values())) and _is_dispatched(call, given):
                omitted = {p.variable for p in call.target.parameters if p not in call.arguments}
                options = {n: v for n, v in _options(call.target).items() if n in omitted}
                yield call, (call.target, frozenset((options | given).items()))


def _is_worth_following(value: Any) -> bool:
    """Counters and ever deeper wrappings would make each trip look like a new one."""
    if not is_known(value) or type(value) in (int, float):
        return False
    level = [value]
    for _ in range(_MAX_WRAPPING + 1):
        level = [
            part
            for each in level
            for part in (
                each.items if isinstance(each, Box) else each if type(each) is tuple else ()
            )
        ]
    return not level and (not isinstance(value, str | tuple) or len(value) < 3)


def _is_dispatched(call: RecursiveCall, given: Known) -> bool:
    """Whether singledispatch picks the target of `call` for these arguments."""
    if not call.handlers:
        return True
    value = given.get(next(iter(call.arguments)).variable) if call.arguments else None
    dispatcher = next(handler.name for handler, types in call.handlers if not types)
    if isinstance(value, str) and _registers_str(call.caller.outline, dispatcher):
        return False
    for exactly in (True, False):
        chosen = [
            h for h, types in call.handlers if types and passes(value, types, exactly) is not False
        ]
        if chosen:
            return call.target in chosen
    return call.target.name == dispatcher


@query()
def _registers_str(outline: Outline, dispatcher: str) -> bool:
    """By a plain call, as in `f.register(str, handler)`."""
    return any(
        dotted(call.func) == f"{dispatcher}.register" and "str" in types_in(call.args[0].value)
        for scope in scopes_with(outline, "register")
        for call in scope.calls
        if call.args and not isinstance(parent(call), cst.Decorator)
    )


def _options(scope: Scope) -> dict[str, Any]:
    """A function that treats strings by an option is judged by that option's default."""
    tests = (call for call in scope.calls if called(call) == "isinstance" and call.args)
    if not any("str" in types_in(test.args[-1].value) for test in tests):
        return {}
    defaults = {p.variable: constant(default_of(p)) for p in scope.parameters}
    return {name: value for name, value in defaults.items() if isinstance(value, bool)}


def _is_bounded_by_a_part(call: RecursiveCall) -> bool:
    """Whether another argument shrinks, as `shape[1:]` does, and is tested on the way."""
    tested = {
        binding
        for test in stopping_tests(call)
        for node in walk(test)
        if isinstance(node, cst.Name)
        for binding in bindings_of(node)
    }
    descended = descents(call, Descent.ELEMENT)
    return any(
        (parameter, Descent.PART) in passed_routes(call, parameter)
        for parameter in tested.intersection(call.arguments).difference(descended)
    )


def _admitting_tests(call: RecursiveCall, run: SampleRun) -> list[cst.CSTNode]:
    """The tests of its type that the sample passed on its way to `call`."""
    passed_tests = {step.test for step in run.decided if step.outcome}
    deciding = [step.test for step in call.caller.flow.steps if step.test in passed_tests]
    return [test for test in deciding if test and _is_type_test(test)]


def _fails_as_a_leaf(call: RecursiveCall, run: SampleRun) -> bool:
    """Whether the string would raise anyway, if it were not iterated."""
    tests = _admitting_tests(call, run)[-1:]
    steps = call.caller.flow.steps
    ways = [(s, s.test) for s in steps if s.test and s.test in tests and not s.outcome]
    if not tests:
        handlers = [each for statement in enclosing_tries(call.node) for each in statement.handlers]
        ways = [(step_of(each), call.node) for each in handlers if catches(each, "TypeError")]
    simulation = _simulation(call.caller, False, False)
    runs = [simulation.run_from(step, known) for step, node in ways for known in run.known_at(node)]
    return bool(runs) and not any(each.results for each in runs)


def _turns_others_away(call: RecursiveCall, run: SampleRun) -> bool:
    failed = {step.test for step in run.decided}.intersection(stopping_tests(call))
    return any(test and _is_type_test(test) for test in failed)


def _tries_anything(call: RecursiveCall, run: SampleRun) -> bool:
    """Whether it leaves the choice to singledispatch, or just tries to iterate."""
    if call.handlers:
        return True
    scope = call.caller
    attempts = [*scope.all(cst.For), *scope.all(cst.CompFor)]
    probes = [each for each in scope.calls if called(each) in ("iter", "list", "len", "tuple")]
    return any(
        catches(handler, "TypeError")
        for node in (*attempts, *probes)
        if run.known_at(node)
        for statement in enclosing_tries(node)
        for handler in statement.handlers
    )


def _is_type_test(test: cst.CSTNode) -> bool:
    if isinstance(test, cst.Comparison):
        is_class = isinstance(test.left, cst.Attribute) and test.left.attr.value == "__class__"
        return is_class or called(test.left) in ("type", "getattr")
    if isinstance(test, cst.Name):
        return any(isinstance(b.value, cst.Call | cst.BooleanOperation) for b in bindings_of(test))
    return isinstance(test, cst.MatchPattern) or (
        isinstance(test, cst.Call) and called(test) not in ("len", "bool")
    )
