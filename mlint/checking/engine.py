"""Runs rules over the text of one file. Knows no rule by name, and nothing of settings."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from traceback import format_tb

from mlint.base.deep_stack import run_on_deep_stack
from mlint.base.errors import Unanalysable
from mlint.base.findings import CellLines, Finding, Related, Span
from mlint.catalog.rule import Report, Rule
from mlint.checking.placing import placed_in
from mlint.semantic.memo import Memo, Trees, memo
from mlint.semantic.scopes import Scope, holder_of, parse_function, parse_top_level, span_of
from mlint.semantic.selection import Survey
from mlint.semantic.suppliers import Unit
from mlint.semantic.workspace import Workspace
from mlint.syntax.outline import Function

_Job = tuple[Rule, Unit]


@dataclass(frozen=True)
class Analysis:
    findings: tuple[Finding, ...]
    # Every other path that was read or looked for, with its stamp at the time.
    dependencies: dict[str, str] = field(default_factory=dict)
    functions: Sequence[range] = ()  # the lines of each outermost one


def analyse(
    text: str,
    path: str,
    rules: Sequence[Rule],
    workspace: Workspace,
    torch_version: tuple[int, ...] | None = None,
    exhaustive: bool = False,
    raises: bool = False,
    cells: Sequence[CellLines] = (),
) -> Analysis:
    """Check `text`, whose lines end in "\\n". With `exhaustive`, every rule sees all of it.

    With `raises`, the exception of a rule comes through, and is not made an ML000.
    """

    def run() -> Analysis:
        try:
            outline, index = workspace.open(os.path.abspath(path), text)
            outline.cells = cells
        except SyntaxError as error:
            return Analysis((_syntax_error(path, text, error),))
        except Unanalysable as error:
            return Analysis((Finding(path, Span.at(1), "ML000", f"file not checked: {error}"),))
        new_memo = partial(Memo, outline, index, torch_version, not exhaustive)
        found: list[Finding] = []
        with new_memo("drafted").activated():
            file = Survey([outline, *outline.functions])
            jobs = [(rule, unit) for rule in rules for unit in file.selected(rule.site)]
            own = [job for job in jobs if job[0].is_built_in]
            if not exhaustive:
                found, own = _on_drafts(own, path)
        plugins = [job for job in jobs if not job[0].is_built_in]
        passes: dict[Trees, list[_Job]] = {"parsed": own, "whole": plugins}
        for trees in filter(passes.get, passes):
            with new_memo(trees).activated():
                found += (each for job in passes[trees] for each in _check(*job, path, raises))
        workspace.close(outline)
        functions = [range(each.first, each.last + 1) for each in outline.functions]
        return Analysis(_distinct(found), index.take_dependencies(), functions)

    return run_on_deep_stack(run)


def _on_drafts(jobs: list[_Job], path: str) -> tuple[list[Finding], list[_Job]]:
    """With the jobs that went wrong there, which are left to a run on parsed trees."""
    found, failed = [], []
    for job in jobs:
        try:
            found += _findings(*job, path)
        except Exception:
            failed.append(job)
    return found, failed


def _findings(rule: Rule, unit: Unit, path: str) -> list[Finding]:
    reports = [each for scope in _parsed(unit).with_inner() for each in rule.check(scope)]
    return [finding for report in reports if (finding := _finding(rule, report, path))]


def _distinct(found: list[Finding]) -> tuple[Finding, ...]:
    """One for each place and rule: an error before a warning, and then the shortest trail."""
    findings: dict[tuple[Span, str, str], Finding] = {}
    for finding in sorted(found, key=lambda each: (each.level, len(each.related))):
        reason = finding.problem if finding.code == "ML000" else ""
        findings.setdefault((finding.span, finding.code, reason), finding)
    return tuple(findings[key] for key in sorted(findings))


def _syntax_error(path: str, text: str, error: SyntaxError) -> Finding:
    last_line = text.count("\n") + (not text.endswith("\n"))
    span = Span.at(max(min(error.lineno or 1, last_line), 1), max(error.offset or 1, 1))
    return Finding(path, span, "E999", f"{type(error).__name__}: {error.msg}")


def _check(rule: Rule, unit: Unit, path: str, raises: bool) -> Iterator[Finding]:
    try:
        yield from _findings(rule, unit, path)
    except Unanalysable as error:
        yield _not_checked(unit, path, str(error))
    except MemoryError:
        raise
    except Exception as error:
        if raises:
            raise
        # Only plain messages: formatting an exception that holds a tree may never end.
        details = [arg for arg in error.args[:1] if isinstance(arg, str)]
        what = ": ".join([type(error).__name__, *details])
        if os.environ.get("MLINT_TRACEBACK"):
            frames = "".join(format_tb(error.__traceback__))
            print(f"{rule.code} failed on {path}:\n{frames}{what}", file=sys.stderr)
        reason = f"rule {rule.code} ({rule.name}) raised {' '.join(what.split())}"
        yield replace(_not_checked(unit, path, reason), remedy="MLINT_TRACEBACK=1 shows where")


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
        outline = holder_of(node).outline
        related.append(Related(path if outline is home else outline.path, span_of(node), message))
    details = (placed.problem, placed.remedy, tuple(related), placed.fix)
    return Finding(
        path, span_of(placed.node), rule.code, *details, level=placed.level or rule.level
    )
