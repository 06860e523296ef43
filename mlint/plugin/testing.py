"""Tests a rule on code whose findings are marked in it."""

from __future__ import annotations

import re
from pathlib import Path
from textwrap import dedent

from mlint.catalog.rule import Rule
from mlint.checking.engine import analyse
from mlint.semantic.workspace import Workspace
from mlint.sources.script import Script
from mlint.syntax.splicing import apply

_MARKER = re.compile(r"# expect\b.*")


def assert_expected(rule: Rule, case: str | Path, *, fixed: str | None = None) -> None:
    """Fail unless the rule reports exactly the lines that have an `# expect` comment.

    `case` is code, or a file that may import its neighbours. The rule's site must turn no finding
    away. With `fixed`, the rule's fixes must give that code, `# expect` comments aside.
    """
    path = str(case if isinstance(case, Path) else "case.py")
    text = Script(path, case.read_bytes()).text if isinstance(case, Path) else dedent(case)
    marked = [number for number, line in enumerate(text.split("\n"), 1) if _MARKER.search(line)]
    everywhere, at_site = (
        analyse(text, path, [rule], Workspace(), exhaustive=exhaustive, raises=True).findings
        for exhaustive in (True, False)
    )
    found = "".join(f"\n  {path}:{each.line}: {each.code} {each.message}" for each in everywhere)
    lines = sorted({each.line for each in everywhere})
    if lines != marked or any(each.code != rule.code for each in everywhere):
        raise AssertionError(f"expected {rule.code} on lines {marked}, and got:{found or ' none'}")
    if at_site != everywhere:
        raise AssertionError(f"the site of {rule.code} turns away some of:{found}")
    if fixed is not None:
        result = apply(text, (edit for each in everywhere if each.fix for edit in each.fix.edits))
        if _unmarked(result) != _unmarked(dedent(fixed)):
            raise AssertionError(f"the fixes of {rule.code} give:\n{result}")


def _unmarked(text: str) -> str:
    return re.sub(rf"[ \t]*{_MARKER.pattern}", "", text).strip()
