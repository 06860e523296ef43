"""Find the rules: every module of `mlint_rules`, and the `mlint.rules` entry points."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from types import ModuleType

from mlint.base.errors import UsageError, did_you_mean
from mlint.catalog.diagnostics import DIAGNOSTICS
from mlint.catalog.listing import listed_rules
from mlint.catalog.rule import Rule

ENTRY_POINT_GROUP = "mlint.rules"
BUILT_IN = "mlint"


@dataclass
class Registry:
    rules: dict[str, Rule] = field(default_factory=dict)
    """By code, diagnostics included."""
    owners: dict[str, str] = field(default_factory=dict)
    packages: set[str] = field(default_factory=lambda: {"mlint", "mlint_rules"})
    """The top-level packages whose code decides what is found."""

    def __iter__(self) -> Iterator[Rule]:
        return (self.rules[code] for code in sorted(self.rules))

    def add(self, rule: Rule, owner: str) -> None:
        if self.rules.get(rule.code) is rule:
            return
        # Editors and suppression comments recognise no other shape of code.
        if not re.fullmatch(r"[A-Z]+[0-9]+", rule.code):
            raise UsageError(f"{owner}: the code '{rule.code}' must be capital letters then digits")
        if not re.fullmatch(r"[a-z][a-z0-9-]*", rule.name):
            raise UsageError(f"{owner}: the name '{rule.name}' must be lower-case-with-hyphens")
        for other in self.rules.values():
            if other.code == rule.code or other.name == rule.name:
                raise UsageError(
                    f"{owner}: {rule.code} {rule.name} reuses the code or name of "
                    f"{other.code} {other.name}, which belongs to {self.owners[other.code]}"
                )
        self.rules[rule.code] = rule
        self.owners[rule.code] = owner

    def find(self, code_or_name: str) -> Rule | None:
        named = (rule for rule in self.rules.values() if rule.name == code_or_name)
        return self.rules.get(code_or_name) or next(named, None)

    def matching(self, selector: str) -> list[Rule]:
        """The rules that a code, a prefix of codes or a name stands for."""
        rule = self.find(selector)
        return [rule] if rule else [rule for rule in self if rule.code.startswith(selector)]

    def unknown(self, selector: str, also: Iterable[str] = ()) -> str:
        """What to tell someone who asked for a rule that does not exist."""
        known = [*self.rules, *(rule.name for rule in self), *also]
        if not selector.isupper() and self.matching(selector.upper()):
            known = [selector.upper()]
        hint = did_you_mean(selector, known, otherwise="see `mlint --list-rules`")
        return f"unknown rule '{selector}'; {hint}"


@cache
def registry() -> Registry:
    found = Registry()
    for rule in (*DIAGNOSTICS, *listed_rules("mlint_rules")):
        found.add(rule, BUILT_IN)
    if _plugins_may_be_installed():
        _add_plugins(found)
    return found


def _rules_in(loaded: object) -> Iterator[Rule]:
    """The rules of a module, or of a package and all that is below it."""
    if isinstance(loaded, Rule):
        yield loaded
    elif isinstance(loaded, ModuleType):
        yield from (value for value in list(vars(loaded).values()) if isinstance(value, Rule))
        if hasattr(loaded, "__path__"):
            from pkgutil import iter_modules

            for child in iter_modules(loaded.__path__):
                if not child.name.startswith("_"):
                    yield from _rules_in(import_module(f"{loaded.__name__}.{child.name}"))


def _plugins_may_be_installed() -> bool:
    """A quick look that spares most runs the slow import of importlib.metadata."""
    for folder in sys.path:
        try:
            names = os.listdir(folder or ".")
        except OSError:
            continue
        for name in names:
            if name.endswith((".dist-info", ".egg-info")):
                try:
                    with open(os.path.join(folder, name, "entry_points.txt"), "rb") as file:
                        if ENTRY_POINT_GROUP.encode() in file.read():
                            return True
                except OSError:
                    continue
    return False


def _add_plugins(found: Registry) -> None:
    from contextlib import redirect_stdout
    from importlib.metadata import entry_points

    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        owner = f"plugin '{entry.name}' ({entry.value})"
        try:
            with redirect_stdout(sys.stderr):
                rules = list(_rules_in(entry.load()))
        except (Exception, SystemExit) as error:
            raise UsageError(
                f"{owner} failed to load: {type(error).__name__}: {error}; repair or uninstall it"
            ) from error
        if not rules:
            raise UsageError(f"{owner} holds no rule; declare one with mlint.plugin.rule")
        for rule in rules:
            found.add(rule, owner)
        found.packages.add(entry.module.partition(".")[0])
