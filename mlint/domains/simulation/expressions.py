"""The value of an expression, given the values of some variables."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from mlint.domains.simulation import values
from mlint.domains.simulation.type_tests import passes, types_in
from mlint.domains.simulation.values import Box, TypeOf, elements, is_known, is_sample, truth_of
from mlint.semantic.bindings import variable_of
from mlint.syntax import cst
from mlint.syntax.targets import Path, unpacked
from mlint.syntax.trees import children
from mlint.values.constants import UNKNOWN, arithmetic, constant
from mlint.values.model import SHALLOW
from mlint.values.names import alternatives, called

Known: TypeAlias = Mapping[str, Any]  # by variable

_MAX_DEPTH = 24


class Evaluator:
    def __init__(self) -> None:
        self._depth = 0

    def value(self, node: cst.CSTNode | None, known: Known) -> Any:
        if not isinstance(node, cst.BaseExpression) or self._depth >= _MAX_DEPTH:
            return UNKNOWN
        self._depth += 1
        try:
            evaluate = getattr(self, f"_{type(node).__name__}", None)
            return evaluate(node, known) if evaluate else _fixed(node)
        except (TypeError, ValueError):  # A builtin was given what it does not take.
            return UNKNOWN
        finally:
            self._depth -= 1

    def call_helper(self, call: cst.Call, known: Known) -> Any:
        return UNKNOWN

    def matches(self, pattern: cst.CSTNode, subject: Any, known: Known) -> bool | None:
        if isinstance(pattern, cst.MatchAs):
            return self.matches(pattern.pattern, subject, known) if pattern.pattern else True
        if not is_known(subject):
            return None
        if isinstance(pattern, cst.MatchOr):
            return _any(self.matches(each.pattern, subject, known) for each in pattern.patterns)
        if isinstance(pattern, cst.MatchClass):
            return passes(subject, types_in(pattern.cls))
        if isinstance(pattern, cst.MatchValue | cst.MatchSingleton):
            return values.compare("Equal", subject, self.value(pattern.value, known))
        kinds = dict if isinstance(pattern, cst.MatchMapping) else (list, tuple)
        return isinstance(values.stand_in(subject), kinds)

    def _Name(self, node: cst.Name, known: Known) -> Any:
        variable = variable_of(node)
        return known[variable] if variable in known else _fixed(node)

    def _Attribute(self, node: cst.Attribute, known: Known) -> Any:
        found = values.attribute(self.value(node.value, known), node.attr.value)
        return _fixed(node) if found is UNKNOWN else found

    def _NamedExpr(self, node: cst.NamedExpr, known: Known) -> Any:
        return self.value(node.value, known)

    def _IfExp(self, node: cst.IfExp, known: Known) -> Any:
        test = truth_of(self.value(node.test, known))
        if test is not None:
            return self.value(node.body if test else node.orelse, known)
        either = {self.value(node.body, known), self.value(node.orelse, known)}
        return either.pop() if len(either) == 1 else UNKNOWN

    def _BooleanOperation(self, node: cst.BooleanOperation, known: Known) -> Any:
        decisive = isinstance(node.operator, cst.Or)
        left = self.value(node.left, known)
        if truth_of(left) is decisive:
            return left
        right = self.value(node.right, known)
        is_settled = truth_of(left) is not None or right is decisive
        return right if is_settled else UNKNOWN

    def _UnaryOperation(self, node: cst.UnaryOperation, known: Known) -> Any:
        if not isinstance(node.operator, cst.Not):
            return _fixed(node)
        inner = truth_of(self.value(node.expression, known))
        return UNKNOWN if inner is None else not inner

    def _BinaryOperation(self, node: cst.BinaryOperation, known: Known) -> Any:
        left, right = self.value(node.left, known), self.value(node.right, known)
        if isinstance(node.operator, cst.Add) and Box in (type(left), type(right)):
            return values.FUNCTIONS["list"](values.FUNCTIONS["itertools.chain"](left, right))
        return arithmetic(node.operator, left, right)

    def _Comparison(self, node: cst.Comparison, known: Known) -> Any:
        left = self.value(node.left, known)
        for comparison in node.comparisons:
            written = type(comparison.operator).__name__
            relation = values.NEGATIONS.get(written, written)
            right = self.value(comparison.comparator, known)
            if isinstance(left, TypeOf) and not isinstance(right, TypeOf):
                holds = passes(left.value, types_in(comparison.comparator), exactly=True)
            else:
                holds = values.compare(relation, left, right)
            if holds is None:
                return UNKNOWN
            if holds != (relation == written):
                return False
            left = right
        return True

    def _Subscript(self, node: cst.Subscript, known: Known) -> Any:
        whole, index = self.value(node.value, known), node.slice[0].slice
        if isinstance(index, cst.Index):
            return values.item(whole, self.value(index.value, known))
        assert isinstance(index, cst.Slice)
        parts = (index.lower, index.upper, index.step)
        cut = slice(*(self.value(part, known) if part else None for part in parts))
        return Box(whole.kind, whole.items[cut]) if isinstance(whole, Box) else whole[cut]

    def _Tuple(self, node: cst.Tuple | cst.List | cst.Set, known: Known) -> Any:
        parts = tuple(self._spread(node.elements, known))
        if not any(map(is_known, parts)):
            return UNKNOWN if parts or not isinstance(node, cst.Tuple) else ()
        kind = list if isinstance(node, cst.List) else set
        return parts if isinstance(node, cst.Tuple) else Box(kind, parts)

    _List = _Set = _Tuple

    def _ListComp(self, node: cst.BaseSimpleComp | cst.DictComp, known: Known) -> Any:
        clause = node.for_in
        parts = elements(self.value(clause.iter, known))
        if not parts or clause.inner_for_in:
            return UNKNOWN
        kept = []
        for part in parts:
            inner = dict(known)
            for name, _, path in unpacked(clause.target, None):
                if isinstance(name, cst.Name):
                    inner[variable_of(name)] = unpacked_part(part, path)
            if all(truth_of(self.value(each.test, inner)) is not False for each in clause.ifs):
                kept.append(inner)
        if isinstance(node, cst.DictComp):
            keys = tuple(self.value(node.key, inner) for inner in kept)
            return Box(dict, tuple(self.value(node.value, inner) for inner in kept), keys)
        return Box(list, tuple(self.value(node.elt, inner) for inner in kept))

    _SetComp = _GeneratorExp = _DictComp = _ListComp

    def _Call(self, node: cst.Call, known: Known) -> Any:
        if not reads_known(node, known):
            return _fixed(node)
        if parts := alternatives(node):
            return self.value(parts[0], known)
        name = called(node)
        arguments = list(self._spread([each for each in node.args if not each.keyword], known))
        if name in ("isinstance", "issubclass") and len(node.args) == 2:
            tested = arguments[0].value if isinstance(arguments[0], TypeOf) else arguments[0]
            outcome = passes(tested, types_in(node.args[1].value))
            return UNKNOWN if outcome is None else outcome
        if name in values.FUNCTIONS:
            return values.FUNCTIONS[name](*arguments)
        if isinstance(node.func, cst.Attribute):
            holder = self.value(node.func.value, known)
            if isinstance(holder, str | Box):
                return values.method_result(holder, node.func.attr.value, *arguments)
        return UNKNOWN if name else self.call_helper(node, known)

    def _spread(self, parts: Iterable[cst.BaseElement | cst.Arg], known: Known) -> Iterable[Any]:
        for part in parts:
            value = self.value(part.value, known)
            is_starred = (
                bool(part.star) if isinstance(part, cst.Arg) else type(part) is not cst.Element
            )
            yield from (elements(value) or (UNKNOWN,)) if is_starred else (value,)


def _fixed(node: cst.BaseExpression) -> Any:
    """A constant that holds whoever the caller is."""
    return constant(node, SHALLOW)


def unpacked_part(value: Any, path: Path) -> Any:
    """What an unpacking gives to the target at `path`."""
    for index in path:
        value = values.item(value, index) if index is not None else Box(list, elements(value) or ())
    return value


def reads_known(node: cst.CSTNode, known: Known, sample_only: bool = False) -> bool:
    """Whether `node` reads a known variable.

    With `sample_only`, flags do not count, nor do `id(x)` and `len(x)`, which test no type.
    """
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, cst.Name):
            variable = variable_of(node)
            if variable in known and (not sample_only or is_sample(known[variable])):
                return True
        elif not (sample_only and isinstance(node, cst.Call) and called(node) in ("id", "len")):
            pending += children(node)
    return False


def _any(outcomes: Iterable[bool | None]) -> bool | None:
    seen = set(outcomes)
    return True if True in seen else None if None in seen else False
