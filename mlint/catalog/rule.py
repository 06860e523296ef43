"""What a rule is, and what it hands back."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import ast

    import libcst as cst

    from mlint.base.findings import Fix, Level
    from mlint.semantic.scopes import Scope
    from mlint.syntax.sites import Site
    from mlint.values.model import Context

Check = Callable[["Scope"], Iterable["Report"]]
Fixes = Literal["none", "safe", "unsafe", "mixed"]


@dataclass(frozen=True)
class Report:
    """A bug at `node`. The problem and the remedy are joined into a one-line message."""

    node: cst.CSTNode
    problem: str
    remedy: str
    related: Sequence[tuple[cst.CSTNode, str]] = ()
    fix: Fix | None = None
    level: Level | None = None  # where the evidence differs from the rule's usual level
    # How `node` was reached. One in another file is reported at the call here that leads to it.
    context: Context = None


def _no_check(scope: Scope) -> Iterable[Report]:
    raise NotImplementedError("this rule has not been loaded")


@dataclass(frozen=True, eq=False)
class Rule:
    code: str
    name: str
    summary: str
    explanation: str
    opt_in: bool
    fixes: Fixes
    site: Site | None = None  # None for everywhere
    check: Check = _no_check
    module: str = ""  # where to import it from, if it is only listed so far
    level: Level = "error"
    written_site: ast.expr | None = None  # in that module

    @property
    def is_built_in(self) -> bool:
        return (self.module or self.check.__module__).startswith("mlint_rules.")


def rule(
    code: str,
    name: str,
    *,
    words: Iterable[str] = (),
    on: Site | None = None,
    opt_in: bool = False,
    fixes: Fixes = "none",
    level: Level = "error",
) -> Callable[[Check], Rule]:
    """Make a rule of a function that checks one scope.

    The docstring of its module explains it: a summary line, then Markdown. The function sees only
    the definitions that match the site `on`, and that hold one of `words` if any are given.
    """

    from mlint.syntax.sites import Spells

    site, spelled = on, frozenset(words)
    if spelled:
        site = Spells(spelled) & on if on else Spells(spelled)

    def declare(check: Check) -> Rule:
        summary, _, explanation = (sys.modules[check.__module__].__doc__ or name).partition("\n")
        return Rule(
            code,
            name,
            summary,
            explanation.strip(),
            opt_in,
            fixes,
            site,
            check,
            level="warning" if opt_in else level,
        )

    return declare
