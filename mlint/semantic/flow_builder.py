"""One forward walk that turns a body into steps."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from mlint.semantic.flow import Binding, BindingKind, Step
from mlint.syntax import cst
from mlint.syntax.spellings import Import
from mlint.syntax.targets import captures, parameters_of, unpacked
from mlint.syntax.trees import children, code_fields, dotted

if TYPE_CHECKING:
    from mlint.semantic.scopes import Scope


@dataclass
class _Exits:
    """Where a test, or the body of a loop, leaves off."""

    passed: list[Step] = field(default_factory=list)  # true; `continue`
    failed: list[Step] = field(default_factory=list)  # false; `break`


_FIXED = {"True": True, "False": False}


def build(scope: Scope) -> None:
    _Builder(scope).body()


class _Builder:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.flow = scope.flow
        self.parents, self.steps, self.renamed = scope.links
        self.nodes = scope.nodes
        self.step = Step(0, scope, [], [], [], True)
        self.flow.steps.append(self.step)
        self.loops: list[_Exits] = []
        self.shadows: list[dict[str, str]] = []
        self.class_shadow: dict[str, str] | None = None

    def body(self) -> None:
        node = self.scope.node
        if isinstance(node, cst.FunctionDef):
            for part in (*node.decorators, node.params, node.returns):
                self.visit(part, node)
            for parameter in parameters_of(node.params):
                self.bind(Binding(parameter.name.value, "parameter", parameter))
            self.visit(node.body, node)
        else:
            self.block(node)
        self.flow.end = self.advance()

    # Steps

    def advance(self, before: Iterable[Step] | None = None) -> Step:
        """Start a step that follows `before`, or the current one."""
        steps, last = self.flow.steps, self.step
        if before is None and last.is_live:
            self.step = step = Step(len(steps), self.scope, [last], [], [], True)
            step.dominator, step.last_test = last, last.last_test
            last.after.append(step)
            steps.append(step)
            return step
        live = [each for each in before or () if each.is_live]
        self.step = step = Step(len(steps), self.scope, live, [], [], bool(live))
        steps.append(step)
        if live:
            for earlier in live:
                earlier.after.append(step)
            step.dominator = dominator = reduce(_common_dominator, live)
            step.last_test = dominator.last_test
        return step

    def go_round(self, head: Step, ends: Iterable[Step]) -> None:
        for end in ends:
            if end.is_live:
                end.after.append(head)
                head.before.append(end)

    def bind(self, binding: Binding) -> None:
        if self.class_shadow is not None and self.shadows[-1] is self.class_shadow:
            self.class_shadow.setdefault(binding.variable, f"{binding.variable}#{self.step.index}")
        binding.variable = self.variable(binding.variable)
        binding.step = self.advance()
        binding.step.binding = binding
        self.flow.bindings.setdefault(binding.variable, []).append(binding)

    def variable(self, name: str) -> str:
        for shadow in reversed(self.shadows):
            if name in shadow:
                return shadow[name]
        return name

    def shadow(self, names: Iterable[str]) -> None:
        self.shadows.append({name: f"{name}#{self.step.index}" for name in names})

    def record(self, node: cst.CSTNode) -> None:
        self.steps[node] = step = self.step
        step.nodes.append(node)
        self.nodes[type(node)].append(node)

    # Nodes in general

    def visit(self, node: cst.CSTNode | None, parent: cst.CSTNode) -> None:
        if node is None:
            return
        self.parents[node] = parent
        kind: Any = type(node)
        walker = _WALKERS[kind]
        if type(walker) is not tuple:
            walker(self, node)
            return
        for name in walker:
            part = getattr(node, name)
            if type(part) is list or type(part) is tuple:
                for each in part:
                    self.visit(each, node)
            elif part and isinstance(part, cst.CSTNode):
                self.visit(part, node)
        if self.shadows and kind is cst.Name:
            self.renamed[node] = self.variable(node.value)  # type: ignore[attr-defined, index]
        self.steps[node] = step = self.step
        step.nodes.append(node)
        self.nodes[kind].append(node)

    def parts(self, node: cst.CSTNode) -> None:
        for child in children(node):
            self.visit(child, node)

    def block(self, node: cst.Module | cst.IndentedBlock) -> None:
        """Each statement starts a step."""
        for child in node.body:
            self.advance()
            self.visit(child, node)
        self.record(node)

    on_SimpleStatementSuite = on_IndentedBlock = block

    def on_SimpleStatementLine(self, node: cst.SimpleStatementLine) -> None:
        self.visit(node.body[0], node)
        for statement in node.body[1:]:
            self.advance()
            self.visit(statement, node)
        self.record(node)

    def branch(self, test: cst.BaseExpression, parent: cst.CSTNode, exits: _Exits) -> None:
        if isinstance(test, cst.UnaryOperation) and isinstance(test.operator, cst.Not):
            self.parents[test] = parent
            self.record(test)
            self.branch(test.expression, test, _Exits(exits.failed, exits.passed))
        elif isinstance(test, cst.BooleanOperation):
            self.parents[test] = parent
            self.record(test)
            undecided: list[Step] = []
            is_and = isinstance(test.operator, cst.And)
            left = _Exits(undecided, exits.failed) if is_and else _Exits(exits.passed, undecided)
            self.branch(test.left, test, left)
            self.advance(undecided)
            self.branch(test.right, test, exits)
        else:
            self.visit(test, parent)
            self.fork(test, exits)

    def fork(self, test: cst.CSTNode, exits: _Exits) -> None:
        here = self.step
        fixed = _FIXED.get(test.value) if isinstance(test, cst.Name) else None
        for outcome, steps in ((True, exits.passed), (False, exits.failed)):
            if fixed is not (not outcome):
                step = self.advance([here])
                step.test, step.outcome, step.last_test = test, outcome, step
                steps.append(step)

    def assign(
        self, target: cst.BaseExpression, parent: cst.CSTNode, kind: BindingKind, value: Any
    ) -> None:
        self.visit(target, parent)
        for name, part, path in unpacked(target, value, pair_up=kind == "assignment"):
            if isinstance(name, cst.Name):
                self.bind(Binding(name.value, kind, name, part, path))
                if self.shadows:
                    self.renamed[name] = self.variable(name.value)

    # Expressions

    def on_BooleanOperation(self, node: cst.BooleanOperation) -> None:
        exits = _Exits()
        self.branch(node.left, node, exits)
        is_and = isinstance(node.operator, cst.And)
        self.advance(exits.passed if is_and else exits.failed)
        self.visit(node.right, node)
        self.advance([self.step, *(exits.failed if is_and else exits.passed)])
        self.record(node)

    def on_NamedExpr(self, node: cst.NamedExpr) -> None:
        self.visit(node.value, node)
        self.assign(node.target, node, "assignment", node.value)
        self.record(node)

    def on_Lambda(self, node: cst.Lambda) -> None:
        """Its body counts as something that may run here."""
        self.visit(node.params, node)
        skipped = self.step
        self.advance()
        parameters = parameters_of(node.params)
        self.shadow(parameter.name.value for parameter in parameters)
        for parameter, iterable in zip_longest(parameters, self.mapped_by(node)[: len(parameters)]):
            kind: BindingKind = "element" if iterable else "other"
            self.bind(Binding(parameter.name.value, kind, parameter, iterable))
        self.visit(node.body, node)
        self.shadows.pop()
        self.advance([skipped, self.step])
        self.record(node)

    def mapped_by(self, function: cst.Lambda) -> list[cst.BaseExpression]:
        """The iterables of `map(function, ...)`."""
        call = self.parents[self.parents[function]]
        if isinstance(call, cst.Call) and dotted(call.func) == "map":
            return [given.value for given in call.args[1:]]
        return []

    def comprehension(self, node: cst.BaseComp) -> None:
        clause: cst.CompFor | None = node.for_in
        outer: cst.CSTNode = node
        heads, depth = [], len(self.shadows)
        while clause:
            self.parents[clause] = outer
            self.visit(clause.iter, clause)
            self.record(clause)
            heads.append(self.advance())
            self.advance()
            names = (name for name, _, _ in unpacked(clause.target, None))
            self.shadow(name.value for name in names if isinstance(name, cst.Name))
            self.assign(clause.target, clause, "element", clause.iter)
            for condition in clause.ifs:
                self.parents[condition] = clause
                self.record(condition)
                exits = _Exits()
                self.branch(condition.test, condition, exits)
                self.go_round(heads[-1], exits.failed)
                self.advance(exits.passed)
            outer, clause = clause, clause.inner_for_in
        for child in children(node):
            if child is not node.for_in:
                self.visit(child, node)
        for head in reversed(heads):
            self.go_round(head, [self.step])
            self.advance([head])
        del self.shadows[depth:]
        self.record(node)

    on_ListComp = on_SetComp = on_DictComp = on_GeneratorExp = on_StarredDictComp = comprehension

    # Simple statements

    def on_Assign(self, node: cst.Assign) -> None:
        self.visit(node.value, node)
        self.record(node)
        for target in node.targets:
            self.parents[target] = node
            self.record(target)
            self.assign(target.target, target, "assignment", node.value)

    def on_AnnAssign(self, node: cst.AnnAssign) -> None:
        self.visit(node.annotation, node)
        self.visit(node.value, node)
        self.record(node)
        if node.value:
            self.assign(node.target, node, "assignment", node.value)
        else:
            self.visit(node.target, node)

    def on_AugAssign(self, node: cst.AugAssign) -> None:
        self.parts(node)
        self.record(node)
        if isinstance(node.target, cst.Name):
            self.bind(Binding(node.target.value, "augmented", node.target, node.value))

    def on_Import(self, node: cst.Import | cst.ImportFrom) -> None:
        self.record(node)
        module = dotted(getattr(node, "module", None))
        prefix = tuple(module.split(".")) if module else ()
        for alias in node.names if isinstance(node.names, Sequence) else ():
            parts = tuple(alias.evaluated_name.split("."))
            name = alias.evaluated_alias or parts[0]
            level = len(getattr(node, "relative", ()))
            imported = Import(prefix + (parts if alias.asname else parts[:1]), level)
            self.bind(Binding(name, "import", node, imported=imported))

    on_ImportFrom = on_LazyImport = on_LazyImportFrom = on_Import

    def on_Global(self, node: cst.Global | cst.Nonlocal) -> None:
        self.record(node)
        for item in node.names:
            is_global = isinstance(node, cst.Global)
            self.flow.outer_names[item.name.value] = "global" if is_global else "nonlocal"

    on_Nonlocal = on_Global

    def leave(self, node: cst.CSTNode) -> None:
        self.parts(node)
        self.record(node)
        if self.loops and isinstance(node, cst.Break | cst.Continue):
            exits = self.loops[-1]
            (exits.failed if isinstance(node, cst.Break) else exits.passed).append(self.step)
        self.advance([])

    on_Return = on_Raise = on_Break = on_Continue = leave

    def on_Assert(self, node: cst.Assert) -> None:
        self.record(node)
        exits = _Exits()
        self.branch(node.test, node, exits)
        self.advance(exits.failed)
        self.visit(node.msg, node)
        self.advance(exits.passed)

    # Compound statements

    def on_If(self, node: cst.If | cst.IfExp) -> None:
        if isinstance(node, cst.If):
            self.record(node)
        exits = _Exits()
        self.branch(node.test, node, exits)
        self.advance(exits.passed)
        self.visit(node.body, node)
        taken = self.step
        self.advance(exits.failed)
        self.visit(node.orelse, node)
        self.advance([taken, self.step])
        if isinstance(node, cst.IfExp):
            self.record(node)

    on_IfExp = on_If

    def on_For(self, node: cst.For) -> None:
        self.visit(node.iter, node)
        self.record(node)
        head = self.advance()
        self.advance()
        self.assign(node.target, node, "element", node.iter)
        self.loop(node, head, [head])

    def on_While(self, node: cst.While) -> None:
        self.record(node)
        head, exits = self.advance(), _Exits()
        self.branch(node.test, node, exits)
        self.advance(exits.passed)
        self.loop(node, head, exits.failed)

    def loop(self, node: cst.For | cst.While, head: Step, exhausted: list[Step]) -> None:
        self.loops.append(_Exits())
        self.visit(node.body, node)
        exits = self.loops.pop()
        self.go_round(head, [self.step, *exits.passed])
        self.advance(exhausted)
        self.visit(node.orelse, node)
        self.advance([self.step, *exits.failed])

    def on_Try(self, node: cst.Try | cst.TryStar) -> None:
        self.record(node)
        start = self.step.index
        self.visit(node.body, node)
        attempted = self.flow.steps[start:]
        self.advance()
        self.visit(node.orelse, node)
        ends = [self.step]
        for handler in node.handlers:
            self.parents[handler] = node
            self.advance(attempted).is_handler = True
            self.record(handler)
            self.visit(handler.type, handler)
            if handler.name:
                self.assign(handler.name.name, handler, "other", None)
            self.visit(handler.body, handler)
            ends.append(self.step)
        # `finally` is walked once: on the normal path if there is one, else on the others.
        goes_on = any(end.is_live for end in ends)
        self.advance(ends if goes_on or not node.finalbody else attempted)
        self.visit(node.finalbody, node)
        if not goes_on:
            self.advance([])

    on_TryStar = on_Try

    def on_WithItem(self, node: cst.WithItem) -> None:
        self.visit(node.item, node)
        self.record(node)
        if node.asname:
            self.assign(node.asname.name, node, "context", node.item)

    def on_Match(self, node: cst.Match) -> None:
        self.visit(node.subject, node)
        self.record(node)
        ends = []
        for case in node.cases:
            self.parents[case] = node
            self.record(case)
            self.visit(case.pattern, case)
            matched = exits = _Exits()
            self.fork(case.pattern, matched)
            if isinstance(case.pattern, cst.MatchAs) and not case.pattern.pattern:
                matched.failed.clear()
            self.advance(matched.passed)
            for name, path in captures(case.pattern):
                kind: BindingKind = "other" if path is None else "assignment"
                self.bind(Binding(name.value, kind, name, node.subject, path or ()))
            if case.guard:
                exits = _Exits(failed=matched.failed)
                self.branch(case.guard, case, exits)
                self.advance(exits.passed)
            self.visit(case.body, case)
            ends.append(self.step)
            self.advance(exits.failed)
        self.advance([self.step, *ends])

    def on_FunctionDef(self, node: cst.FunctionDef) -> None:
        self.record(node)
        if self.scope.is_function:  # The others are the outline's.
            self.bind(Binding(node.name.value, "definition", node))

    def on_ClassDef(self, node: cst.ClassDef) -> None:
        for part in (*node.decorators, *node.bases, *node.keywords):
            self.visit(part, node)
        self.record(node)
        outer, self.class_shadow = self.class_shadow, {}
        self.shadows.append(self.class_shadow)
        self.visit(node.body, node)
        self.shadows.pop()
        self.class_shadow = outer
        if self.scope.is_function:  # The outline knows the others better: it has their methods.
            self.bind(Binding(node.name.value, "definition", node))


class _Walkers(dict[type, Any]):
    """The method for each class of node. One that has none is walked by its fields."""

    def __missing__(self, kind: type) -> Any:
        self[kind] = walker = getattr(_Builder, f"on_{kind.__name__}", None) or code_fields(kind)
        return walker


_WALKERS = _Walkers()


def _common_dominator(one: Step, other: Step) -> Step:
    while one is not other:
        if one.index < other.index:
            one, other = other, one
        one = one.dominator or other
    return one
