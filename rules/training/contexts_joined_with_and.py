"""`with a() and b():` enters only one of the two contexts.

`and` evaluates to its last operand, so the first context manager is created and never entered.
After `with torch.no_grad() and torch.autocast(...)`, gradients are still tracked; the other way
round, autocast is off.

Quiet: `a or nullcontext()`, which picks one on purpose; a flag or a test on the left of `and`.

Separate the contexts with a comma.

Reported in NVIDIA/Megatron-LM#5760.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from mlint.domains.training.containers import returned_by
from mlint.domains.training.updates import spelled_name
from mlint.toolkit import (
    Construct,
    Edit,
    Fix,
    Has,
    Report,
    Scope,
    Span,
    attribute_stores,
    constant,
    cst,
    origins,
    outer_span,
    owner_of,
    query,
    quote,
    rule,
    scope_of,
    self_attribute,
)

_PREDICATE = re.compile(r"(is|has|can|should)_\w+|isinstance|hasattr|getattr|bool|len|all|any|get")
_AND = re.compile(r"\A[ \t]*and\b|\band\b[ \t]*|(#.*)")


@rule("ML510", "contexts-joined-with-and", on=Has(Construct.JOINED_CONTEXTS), fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    for statement in scope.all(cst.With):
        for item in statement.items:
            operands = _operands(item.item)
            skipped = [operand for operand in operands[:-1] if _is_context(operand)]
            if not skipped:
                continue
            # With anything else around, parentheses and commas would make a tuple.
            is_alone = len(statement.items) == 1 and not item.asname and len(item.item.lpar) == 1
            is_fixable = skipped == operands[:-1] and (is_alone or not item.item.lpar)
            yield Report(
                item.item,
                f"`and` hands on only its last operand, so {quote(skipped[0])} is never entered",
                "separate the contexts with a comma",
                fix=_commas(operands) if is_fixable else None,
            )


def _operands(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    operands: list[cst.BaseExpression] = []
    while isinstance(node, cst.BooleanOperation) and isinstance(node.operator, cst.And):
        if operands and node.lpar:
            break
        operands.append(node.right)
        node = node.left
    return [node, *reversed(operands)]


@query(start=False)
def _is_context(node: cst.BaseExpression) -> bool:
    """The result of a call that is no test. Were it false, `with` would raise."""
    cls, name = owner_of(scope_of(node)), self_attribute(node)
    if cls and name and (stores := attribute_stores(cls, name)):
        return all(_is_context(store.value) for store in stores)
    made = origins(node)
    return bool(made) and all(isinstance(each, cst.Call) and not _is_test(each) for each in made)


def _is_test(call: cst.Call) -> bool:
    tests = (cst.Comparison, cst.UnaryOperation)
    return bool(_PREDICATE.fullmatch(spelled_name(call))) or any(
        isinstance(value, tests) or isinstance(constant(value), bool) for value in returned_by(call)
    )


def _commas(operands: list[cst.BaseExpression]) -> Fix:
    lines, edits = scope_of(operands[0]).outline.lines, []
    for left, right in pairwise(map(outer_span, operands)):
        between = lines[left.end_line - 1 : right.line]
        between[-1] = between[-1][: right.column - 1]
        between[0] = between[0][left.end_column - 1 :]
        kept = _AND.sub(lambda match: match[1] or "", "\n".join(between))
        gap = Span(left.end_line, left.end_column, right.line, right.column)
        edits.append(Edit(gap, "," + (kept if "\n" in kept else " ")))
    return Fix("Separate the contexts with a comma", tuple(edits), safe=False)
