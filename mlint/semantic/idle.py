"""Statements whose result may be dropped on purpose."""

from __future__ import annotations

import re

from mlint.semantic.flow import ancestors, enclosing_tries, parent
from mlint.semantic.scopes import scope_of, span_of
from mlint.syntax import cst
from mlint.syntax.trees import last_word

_EXPECTS_FAILURE = re.compile(r"(?i)raises|warns|^assert|^suppress$")


def is_probe(statement: cst.CSTNode) -> bool:
    """It is there for the exception that it may raise."""
    if any(attempt.handlers for attempt in enclosing_tries(statement)):
        return True
    blocks = (outer for outer in ancestors(statement) if isinstance(outer, cst.With))
    managers = (getattr(each.item, "func", None) for block in blocks for each in block.items)
    return any(_EXPECTS_FAILURE.search(last_word(manager)) for manager in managers)


def is_displayed(statement: cst.Expr) -> bool:
    """It is the last line of a cell, whose value a notebook shows."""
    line = parent(statement)
    if not line or not isinstance(parent(line), cst.Module):
        return False
    return scope_of(statement).outline.ends_cell(span_of(statement).end_line)
