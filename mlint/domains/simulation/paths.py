"""Walks a function's steps with some variables known, and takes only the branches that fit."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from mlint.domains.simulation import values
from mlint.domains.simulation.expressions import Evaluator, Known, reads_known, unpacked_part
from mlint.domains.simulation.values import OPAQUE, Box, elements, is_known, is_sample, truth_of
from mlint.semantic.bindings import is_target, variable_of
from mlint.semantic.flow import Binding, Step, parent, step_of
from mlint.semantic.scopes import Scope
from mlint.syntax import cst
from mlint.syntax.trees import dotted, walk
from mlint.values.calls import Arguments, callee, method_name, passed, receiver
from mlint.values.constants import UNKNOWN
from mlint.values.names import called, origins

_MAX_STATES = 24  # per step
_MAX_VARIABLES = 48
_MAX_HELPER_DEPTH = 4


@dataclass
class SampleRun:
    # For each step that is reached: what is known there, and how many of its nodes get evaluated.
    visits: dict[Step, list[tuple[Known, int]]] = field(default_factory=dict)
    results: set[Any] = field(default_factory=set)
    yielded: dict[Any, None] = field(default_factory=dict)
    decided: set[Step] = field(default_factory=set)  # tests of the sample, by the branch taken

    def known_at(self, node: cst.CSTNode) -> list[Known]:
        """What can be known when `node` is evaluated; nothing if it never is."""
        step = step_of(node)
        return [known for known, count in self.visits.get(step, ()) if node in step.nodes[:count]]


class Simulation(Evaluator):
    """A test of the sample that cannot be decided is taken to come out as `assume`.

    So what is reached under both assumptions is reached for certain. Other tests go both ways.
    """

    def __init__(
        self,
        assume: bool,
        calls_may_raise: bool = False,
        skips: Callable[[Scope], bool] | None = None,
    ) -> None:
        super().__init__()
        self._assume = assume
        self._calls_may_raise = calls_may_raise
        self._skips = skips
        self._runs: dict[tuple[Scope, frozenset[tuple[str, Any]]], SampleRun] = {}
        self._helper_depth = 0

    def run(self, scope: Scope, arguments: Known) -> SampleRun:
        key = (scope, frozenset(arguments.items()))
        if key not in self._runs:
            self._runs[key] = SampleRun(results={UNKNOWN})  # for a helper that calls itself
            self._runs[key] = self._explore([(scope.flow.steps[0], arguments)], SampleRun())
        return self._runs[key]

    def run_from(self, step: Step, known: Known) -> SampleRun:
        """As if `step` were entered, whatever its test says."""
        run = SampleRun()
        return self._explore(list(self._leave(step, known, run)), run)

    def arguments(self, given: Arguments, known: Known) -> dict[str, Any]:
        found = {p.variable: self._tracked(node, known) for p, node in given.items()}
        return {variable: value for variable, value in found.items() if value is not UNKNOWN}

    def raises(self, node: cst.CSTNode, known: Known) -> str:
        """The name of the exception that `node` is certain to raise, or ""."""
        if isinstance(node, cst.Attribute) and isinstance(node.value, cst.Name):
            holder = known.get(variable_of(node.value))
            is_builtin = isinstance(holder, str | tuple | Box)
            if is_builtin and not values.has_attribute(holder, node.attr.value):
                return "AttributeError"
        elif isinstance(node, cst.Subscript) and isinstance(node.value, cst.Name | cst.Attribute):
            return self._lookup_error(node, known)
        elif isinstance(node, cst.Call) and node.args and reads_known(node.args[0], known):
            if called(node) in ("dict", "float", "int", "vars"):
                is_text = isinstance(self.value(node.args[0].value, known), str)
                return ("TypeError" if called(node) == "vars" else "ValueError") if is_text else ""
            run = self.run_helper(node, known) if isinstance(parent(node), cst.Expr) else None
            if run and not run.results:
                return "Exception"
        return ""

    def call_helper(self, call: cst.Call, known: Known) -> Any:
        run = self.run_helper(call, known)
        if run and run.yielded:
            return Box(values.ITERATOR, tuple(run.yielded))
        return next(iter(run.results)) if run and len(run.results) == 1 else UNKNOWN

    def run_helper(self, call: cst.Call, known: Known) -> SampleRun | None:
        body = callee(call) if self._helper_depth < _MAX_HELPER_DEPTH else None
        if not body or body.name == "__init__" or (self._skips and self._skips(body)):
            return None
        return self.run_nested(body, self.helper_arguments(call, body, known))

    def helper_arguments(self, call: cst.Call, body: Scope, known: Known) -> dict[str, Any]:
        return self.arguments(passed(call, body), known)

    def run_nested(self, body: Scope, arguments: Known) -> SampleRun | None:
        if self._helper_depth >= _MAX_HELPER_DEPTH:
            return None
        depths = self._helper_depth, self._depth
        self._helper_depth, self._depth = self._helper_depth + 1, 0
        try:
            return self.run(body, arguments)
        finally:
            self._helper_depth, self._depth = depths

    def _explore(self, pending: list[tuple[Step, Known]], run: SampleRun) -> SampleRun:
        entered: dict[Step, list[Known]] = {}
        while pending:
            step, before = pending.pop()
            states = entered.setdefault(step, [])
            if before in states or len(states) >= _MAX_STATES:
                continue
            states.append(before)
            for known in self._enter(step, before, run):
                pending += reversed(list(self._leave(step, known, run)))
        return run

    def _enter(self, step: Step, known: Known, run: SampleRun) -> Iterator[Known]:
        if step.test:
            if self._takes(step, step.test, known, run):
                yield known
        elif step.binding and step.binding.kind != "parameter":
            variable = step.binding.variable
            for value in self._bound_values(step.binding, known):
                if value is not UNKNOWN and (variable in known or len(known) < _MAX_VARIABLES):
                    yield {**known, variable: value}
                else:
                    yield {name: old for name, old in known.items() if name != variable}
        else:
            yield known

    def _takes(self, step: Step, test: cst.CSTNode, known: Known, run: SampleRun) -> bool:
        tested = test
        if isinstance(test, cst.BaseExpression):
            outcome = truth_of(self.value(test, known))
        else:
            match = parent(parent(test) or test)
            assert isinstance(match, cst.Match)
            tested = match.subject
            outcome = self.matches(test, self.value(tested, known), known)
        is_about_sample = reads_known(tested, known, sample_only=True)
        if outcome is None:
            return not is_about_sample or step.outcome is (self._assume != _is_negative(test))
        if outcome is step.outcome and is_about_sample:
            run.decided.add(step)
        return outcome is step.outcome

    def _bound_values(self, binding: Binding, known: Known) -> list[Any]:
        if not binding.value or binding.kind not in ("assignment", "element"):
            return [UNKNOWN]
        whole = self._tracked(binding.value, known)
        parts = elements(whole) if binding.kind == "element" else (whole,)
        if parts is None or not is_known(whole):
            return [whole if not is_known(whole) else OPAQUE]
        # One character cannot be unpacked into two names.
        is_pair = any(index not in (0, -1, None) for index in binding.path[:1])
        return [
            unpacked_part(p, binding.path) for p in parts if not (is_pair and isinstance(p, str))
        ]

    def _tracked(self, node: cst.BaseExpression, known: Known) -> Any:
        value = self.value(node, known)
        if (
            value is None
            or isinstance(value, bool)
            or (is_known(value) and reads_known(node, known))
        ):
            return value
        return OPAQUE if reads_known(node, known, sample_only=True) else UNKNOWN

    def _leave(self, step: Step, known: Known, run: SampleRun) -> Iterator[tuple[Step, Known]]:
        error, count = "", 0
        for count, node in enumerate(step.nodes, 1):  # noqa: B007
            if error := self.raises(node, known):
                break
            known = self._after(node, known, run)
        run.visits.setdefault(step, []).append((known, count))
        if step is step.scope.flow.end:
            run.results.add(None)
        risky = (cst.Raise, cst.Call, cst.Subscript) if self._calls_may_raise else cst.Raise
        for following in step.after:
            if not following.is_handler:
                is_taken = not error
            elif error:
                is_taken = catches(following.nodes[0], error)
            else:
                is_taken = any(isinstance(node, risky) for node in step.nodes)
            if is_taken:
                yield following, known

    def _after(self, node: cst.CSTNode, known: Known, run: SampleRun) -> Known:
        if isinstance(node, cst.Return):
            run.results.add(self.value(node.value, known) if node.value else None)
        elif isinstance(node, cst.Yield) and isinstance(node.value, cst.From):
            parts = elements(self.value(node.value.item, known))
            run.yielded.update(dict.fromkeys(parts or (UNKNOWN,)))
        elif isinstance(node, cst.Yield):
            run.yielded[self.value(node.value, known)] = None
        elif isinstance(node, cst.Call) and method_name(node) in ("append", "extend") and node.args:
            added, holder = self.value(node.args[0].value, known), receiver(node)
            parts = (added,) if method_name(node) == "append" else elements(added)
            if isinstance(holder, cst.Name) and parts and is_known(added) and is_sample(added):
                return {**known, variable_of(holder): Box(list, parts)}
        return known

    def _lookup_error(self, node: cst.Subscript, known: Known) -> str:
        index = node.slice[0].slice
        if (
            not isinstance(index, cst.Index)
            or is_target(node)
            or not reads_known(node.value, known)
        ):
            return ""
        whole, key = self.value(node.value, known), self.value(index.value, known)
        if isinstance(whole, str) and isinstance(key, str):
            return "TypeError"
        return "KeyError" if whole == Box(dict, ()) else ""


def catches(handler: cst.CSTNode, error: str) -> bool:
    """`error` "Exception" stands for one whose type is not known."""
    if not isinstance(handler, cst.ExceptHandler) or not handler.type or error == "Exception":
        return True
    listed = [origin for origin in origins(handler.type) if isinstance(origin, cst.Tuple)]
    names = {dotted(node) for each in (handler.type, *listed) for node in walk(each)}
    bases = {"KeyError": "LookupError", "RecursionError": "RuntimeError"}
    return not names.isdisjoint((error, bases.get(error, error), "Exception", "BaseException"))


def _is_negative(test: cst.CSTNode) -> bool:
    """Whether `test` says that the sample is nothing special, as `a != b` and `a is None` do."""
    if not isinstance(test, cst.Comparison):
        return False
    comparison = test.comparisons[0]
    is_negated = type(comparison.operator).__name__ in values.NEGATIONS
    return is_negated != (dotted(comparison.comparator) == "None")
