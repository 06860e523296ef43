"""Where a bug is reported when its halves lie in different files."""

from __future__ import annotations

from dataclasses import replace

from mlint.catalog.rule import Report, Rule
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, holder_of
from mlint.syntax import cst
from mlint.syntax.outline import Outline
from mlint.values.model import invocations_of


def placed_in(home: Outline, report: Report, rule: Rule) -> Report | None:
    """A report in another file moves to the call here that leads to it.

    Unless that file has the bug by itself: then it is reported when that file is checked.
    """
    way = [report.node, *(invocation.call for invocation in invocations_of(report.context))]
    here = next((n for n, node in enumerate(way) if holder_of(node).outline is home), None)
    if not here:
        return None if here is None else report
    if any(report.node in _reported_nodes(rule, holder_of(node).outermost) for node in way[:here]):
        return None
    between = [(call, "it leads on to this call") for call in reversed(way[1:here])]
    related = (*report.related, *between, (report.node, "it happens here"))
    return replace(report, node=way[here], related=related, fix=None)


@query(start=frozenset())
def _reported_nodes(rule: Rule, body: Scope) -> frozenset[cst.CSTNode]:
    return frozenset(report.node for scope in body.with_inner() for report in rule.check(scope))
