"""Runs rules over the text of one file. Knows no rule by name, and nothing of settings."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mlint.base.deep_stack import run_on_deep_stack
from mlint.base.errors import Unanalysable
from mlint.base.findings import Finding, Related, Span
from mlint.catalog.rule import Report, Rule
from mlint.checking.placing import placed_in
from mlint.semantic.memo import Memo, memo
from mlint.semantic.scopes import Scope, parse_function, parse_top_level, scope_of, span_of
from mlint.semantic.selection import Unit, matches
from mlint.semantic.workspace import Workspace
from mlint.syntax.outline import Function, Outline
from mlint.syntax.outlining import outline_of


@dataclass(frozen=True)
class Analysis:
    findings: tuple[Finding, ...]
    # Every other path that was read or looked for, with its stamp at the time.
    dependencies: dict[str, str] = field(default_factory=dict)


def analyse(
    text: str,
    path: str,
    rules: Sequence[Rule],
    workspace: Workspace,
    torch_version: tuple[int, ...] | None = None,
    exhaustive: bool = False,
) -> Analysis:
    """Check `text`, whose lines end in "\\n". With `exhaustive`, every rule sees all of it."""

    def run() -> Analysis:
        try:
            outline = outline_of(os.path.abspath(path), text)
            known = Memo(outline, workspace, torch_version, selects=not exhaustive)
            with known.activated():
                findings = _findings(outline, path, rules)
        except SyntaxError as error:
            return Analysis((_syntax_error(path, text, error),))
        except Unanalysable as error:
            return Analysis((Finding(path, Span.at(1), "ML000", f"file not checked: {error}"),))
        return Analysis(findings, known.dependencies)

    return run_on_deep_stack(run)


def _findings(outline: Outline, path: str, rules: Sequence[Rule]) -> tuple[Finding, ...]:
    """One for each place and rule: an error before a warning, and then the shortest trail."""
    units: list[Unit] = [outline, *outline.functions]
    found = [finding for rule in rules for unit in units for finding in _check(rule, unit, path)]
    findings: dict[tuple[Span, str, str], Finding] = {}
    for finding in sorted(found, key=lambda each: (each.level, len(each.related))):
        reason = finding.problem if finding.code == "ML000" else ""
        findings.setdefault((finding.span, finding.code, reason), finding)
    return tuple(findings[key] for key in sorted(findings))


def _syntax_error(path: str, text: str, error: SyntaxError) -> Finding:
    last_line = text.count("\n") + (not text.endswith("\n"))
    span = Span.at(max(min(error.lineno or 1, last_line), 1), max(error.offset or 1, 1))
    return Finding(path, span, "E999", f"{type(error).__name__}: {error.msg}")


def _check(rule: Rule, unit: Unit, path: str) -> Iterator[Finding]:
    try:
        if not rule.site or matches(rule.site, unit):
            reports = [each for scope in _parsed(unit).with_inner() for each in rule.check(scope)]
            yield from filter(None, (_finding(rule, report, path) for report in reports))
    except Unanalysable as error:
        yield _not_checked(unit, path, str(error))
    except MemoryError:
        raise
    except Exception as error:
        if os.environ.get("MLINT_TRACEBACK"):
            raise
        # Only plain messages: formatting an exception that holds a tree may never end.
        detail = "".join(f": {arg}" for arg in error.args[:1] if isinstance(arg, str))
        reason = f"rule {rule.code} ({rule.name}) raised {type(error).__name__}{detail}"
        yield _not_checked(unit, path, " ".join(reason.split()))


def _parsed(unit: Unit) -> Scope:
    body = parse_function(unit) if isinstance(unit, Function) else parse_top_level(unit)
    if isinstance(body, Unanalysable):
        raise body
    return body


def _not_checked(unit: Unit, path: str, reason: str) -> Finding:
    what = f"`{unit.name}`" if isinstance(unit, Function) else "top-level code"
    span = Span.at(unit.first if isinstance(unit, Function) else 1)
    return Finding(path, span, "ML000", f"{what} not checked: {reason}")


def _finding(rule: Rule, report: Report, path: str) -> Finding | None:
    home = memo().outline
    if not (placed := placed_in(home, report, rule)):
        return None
    related = []
    for node, message in dict.fromkeys(placed.related):
        outline = scope_of(node).outline
        related.append(Related(path if outline is home else outline.path, span_of(node), message))
    details = (placed.problem, placed.remedy, tuple(related), placed.fix)
    return Finding(
        path, span_of(placed.node), rule.code, *details, level=placed.level or rule.level
    )
