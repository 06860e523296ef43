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

from mlint.toolkit import (
    Construct,
    Container,
    Edit,
    Fix,
    Has,
    Instance,
    Report,
    Result,
    Scope,
    Value,
    between,
    cst,
    infer,
    laid_out,
    last_word,
    outer_span,
    quote,
    rule,
    text_in,
)

_PREDICATE = re.compile(r"(is|has|can|should)_\w+|isinstance|hasattr|getattr|bool|len|all|any|get")
_AND = re.compile(r"\A[ \t]*and\b|\band\b[ \t]*|(#.*)")


@rule("ML510", "contexts-joined-with-and", on=Has(Construct.JOINED_CONTEXTS), fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    for statement in scope.all(cst.With):
        for item in statement.items:
            operands = _operands(item.item)
            skipped = [each for each in operands[:-1] if all(map(_is_context, infer(each)))]
            if not skipped:
                continue
            # With anything else around, parentheses and commas would make a tuple.
            parentheses = len(laid_out(item.item).lpar)
            is_alone = len(statement.items) == 1 and not item.asname and parentheses == 1
            is_alone &= not isinstance(laid_out(statement).lpar, cst.LeftParen)
            is_fixable = skipped == operands[:-1] and (is_alone or not parentheses)
            is_fixable &= not any(laid_out(each).lpar for each in _joints(item.item)[1:])
            yield Report(
                item.item,
                f"`and` hands on only its last operand, so {quote(skipped[0])} is never entered",
                "separate the contexts with a comma",
                fix=_commas(operands) if is_fixable else None,
            )


def _joints(node: cst.BaseExpression) -> list[cst.BooleanOperation]:
    if not isinstance(node, cst.BooleanOperation) or not isinstance(node.operator, cst.And):
        return []
    return [node, *_joints(node.left), *_joints(node.right)]


def _operands(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    if not isinstance(node, cst.BooleanOperation) or not isinstance(node.operator, cst.And):
        return [node]
    return [*_operands(node.left), *_operands(node.right)]


def _is_context(value: Value) -> bool:
    """The result of a call that is no test. Were it false, `with` would raise."""
    if isinstance(value, Result) and isinstance(value.node, cst.Call):
        return not _PREDICATE.fullmatch(
            value.operation.rpartition(".")[2] or last_word(value.node.func)
        )
    return isinstance(value, Instance) or (
        isinstance(value, Container) and value.maker == "generator"
    )


def _commas(operands: list[cst.BaseExpression]) -> Fix:
    edits = []
    for gap in (between(*pair) for pair in pairwise(map(outer_span, operands))):
        kept = _AND.sub(lambda match: match[1] or "", text_in(gap, operands[0]))
        edits.append(Edit(gap, "," + (kept if "\n" in kept else " ")))
    return Fix("Separate the contexts with a comma", tuple(edits), safe=False)
