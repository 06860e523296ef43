"""Decide which rules run."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from mlint.base.findings import NOT_CHECKED
from mlint.catalog.registry import registry
from mlint.catalog.rule import Rule
from mlint.settings.options import EVERY_RULE, Options


def selected_codes(layers: Sequence[Options]) -> frozenset[str]:
    """Start from the default rules, and let each layer overrule those before it."""
    strict = next((layer.strict for layer in reversed(layers) if layer.strict is not None), False)
    rules = (rule for rule in registry() if rule.code not in NOT_CHECKED)
    return frozenset(rule.code for rule in rules if _is_selected(rule, layers, strict))


def _is_selected(rule: Rule, layers: Sequence[Options], strict: bool) -> bool:
    by_prefix = strict or not rule.opt_in
    in_full = (rule.code, EVERY_RULE)
    selected = by_prefix
    for layer in layers:
        if layer.select is not None:
            selected = False
        wanted = (*(layer.select or ()), *layer.extend_select)
        chosen = _longest_match(rule, (each for each in wanted if by_prefix or each in in_full))
        ignored = _longest_match(rule, layer.ignore)
        if max(chosen, ignored) >= 0:
            selected = chosen > ignored
    return selected


def _longest_match(rule: Rule, selectors: Iterable[str]) -> int:
    return max((len(each) for each in selectors if rule.code.startswith(each)), default=-1)
