"""The groups in which rules are shown. A rule's code decides which one it is in."""

from __future__ import annotations

from typing import NamedTuple

from mlint.catalog.registry import BUILT_IN, registry
from mlint.catalog.rule import Rule


class Family(NamedTuple):
    prefix: str
    title: str
    page: str = ""
    """The name of its page in docs/rules. A plugin's family has none."""

    @property
    def heading(self) -> str:
        return f"{self.prefix}: {self.title}" if self.prefix else self.title


# The first prefix that fits a code counts.
FAMILIES = (
    Family("ML1", "Recursion", "recursion"),
    Family("ML2", "Attribute hooks", "attribute-hooks"),
    Family("ML3", "Shared memory", "shared-memory"),
    Family("ML4", "MXNet graphs", "mxnet-graphs"),
    Family("ML5", "Training", "training"),
    Family("ML6", "Traced code (JAX, TensorFlow, PyTorch)", "traced-code"),
    Family("ML7", "Leakage and metrics", "leakage-and-metrics"),
    Family("", "About the run", "about-the-run"),
)


def rules_by_family() -> dict[Family, list[Rule]]:
    """mlint's families that have rules, and then one for each plugin."""
    groups: dict[Family, list[Rule]] = {family: [] for family in FAMILIES}
    for rule in registry():
        groups.setdefault(_family_of(rule), []).append(rule)
    return {family: rules for family, rules in groups.items() if rules}


def _family_of(rule: Rule) -> Family:
    owner = registry().owners[rule.code]
    if owner != BUILT_IN:
        return Family("", f"From {owner}")
    return next(family for family in FAMILIES if rule.code.startswith(family.prefix))
