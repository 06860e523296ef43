"""What --list-rules prints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from mlint.catalog.explanations import when_it_runs
from mlint.catalog.families import rules_by_family
from mlint.catalog.registry import registry
from mlint.catalog.rule import Rule
from mlint.formats.common import wrapped

# With less room than this beside the other columns, a summary goes below them.
_NARROWEST_SUMMARY = 50
_BELOW = " " * 11


def one_line_each() -> Iterator[str]:
    """For programs: sorted by code, and with no headings."""
    return (columns + rule.summary for rule, columns in _columns(registry()).items())


def by_family(width: int) -> Iterator[str]:
    columns = _columns(registry())
    margin = 2 + max(map(len, columns.values()))
    for family, rules in rules_by_family().items():
        yield from wrapped(family.heading, width)
        for rule in rules:
            if width - margin >= _NARROWEST_SUMMARY:
                yield from wrapped(rule.summary, width, f"  {columns[rule]}", " " * margin)
            else:
                facts = columns[rule] if margin <= width else " ".join(columns[rule].split())
                yield from wrapped(facts, width, "  ", _BELOW)
                yield from wrapped(rule.summary, width, _BELOW, _BELOW)
        yield ""
    yield from wrapped("To learn about a rule: mlint --explain RULE", width)


def _columns(rules: Iterable[Rule]) -> dict[Rule, str]:
    """All that stands before each summary, aligned."""
    rows = {
        rule: (rule.code, rule.name, when_it_runs(rule), rule.level, _fix_label(rule))
        for rule in rules
    }
    widths = [2 + max(map(len, column)) for column in zip(*rows.values(), strict=True)]
    return {rule: "".join(map(str.ljust, row, widths)) for rule, row in rows.items()}


def _fix_label(rule: Rule) -> str:
    return "" if rule.fixes == "none" else f"{rule.fixes} fix"
