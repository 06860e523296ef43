"""Triggers for the rules about freezing weights and about the training step."""

from __future__ import annotations

import ast

from mlint.semantic.triggers import Candidate
from mlint.syntax.sketch import last_word


def may_set_requires_grad(where: Candidate) -> bool:
    if not where.matches(r"\.req\w+\s*[=,]"):
        return False
    targets = (target for target, _ in where.sketch.assignments)
    return any(
        isinstance(target, ast.Attribute)
        and target.attr.startswith("req")
        and (target.attr != "requires_grad" or not _is_plainly_a_parameter(target.value, where))
        for target in targets
    )


def _is_plainly_a_parameter(node: ast.expr, where: Candidate) -> bool:
    """A variable that only loops over `parameters()` bind."""
    sketch = where.sketch
    if not isinstance(node, ast.Name) or node.id in sketch.values:
        return False
    loops = [
        loop.iter
        for loop in sketch.statements
        if isinstance(loop, ast.For) and node.id in map(last_word, ast.walk(loop.target))
    ]
    return bool(loops) and all(
        isinstance(each, ast.Call) and last_word(each.func).endswith("parameters") for each in loops
    )


def may_misplace_clip(where: Candidate) -> bool:
    return "step" in where.words and "backward" in where.text


def may_forget_zero_grad(where: Candidate) -> bool:
    is_training = where.matches(r"backward\s*\(") and where.matches(r"\.step\s*\(")
    return is_training and where.mentions("for", "while")
