"""Runs rules over the text of one file. Knows no rule by name, and nothing of settings."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from mlint.analysis.deep_stack import run_on_deep_stack
from mlint.analysis.outline import Outline
from mlint.analysis.outlining import checked_outline_of
from mlint.analysis.project import Project
from mlint.analysis.scopes import Scope, parse_function, parse_top_level, scope_of, span_of
from mlint.analysis.syntax import Unanalysable
from mlint.analysis.triggers import Candidate, candidate
from mlint.analysis.workspace import Workspace
from mlint.findings import Finding, Related, Span
from mlint.listing import loaded
from mlint.rule import Report, Rule

_Words = frozenset[str]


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
            outline = checked_outline_of(os.path.abspath(path), text)
            project = Project(outline, workspace, torch_version)
            with project.activated():
                findings = _findings(outline, path, rules, exhaustive)
            outline.raise_syntax_error()
        except SyntaxError as error:
            return Analysis((_syntax_error(path, text, error),))
        except Unanalysable as error:
            return Analysis((Finding(path, Span.at(1), "ML000", f"file not checked: {error}"),))
        outline.forget_syntax()
        return Analysis(findings, project.dependencies)

    return run_on_deep_stack(run)


def _findings(
    outline: Outline, path: str, rules: Sequence[Rule], exhaustive: bool
) -> tuple[Finding, ...]:
    findings: dict[tuple[Span, str, str], Finding] = {}
    known_words, rules_for = _index(tuple(rules))
    for code in (Candidate(outline, None), *map(candidate, outline.functions)):
        wanted = rules_for(known_words if exhaustive else known_words & code.words)
        for finding in _check(code, path, wanted, exhaustive):
            reason = finding.problem if finding.code == "ML000" else ""
            findings.setdefault((finding.span, finding.code, reason), finding)
    return tuple(findings[key] for key in sorted(findings))


@lru_cache
def _index(rules: tuple[Rule, ...]) -> tuple[_Words, Callable[[_Words], list[Rule]]]:
    """All the words that the rules ask for, and what finds the rules for some of them."""

    @lru_cache(maxsize=10_000)
    def rules_for(words: _Words) -> list[Rule]:
        return [loaded(rule) for rule in rules if not rule.words or rule.words & words]

    return frozenset().union(*(rule.words for rule in rules)), rules_for


def _syntax_error(path: str, text: str, error: SyntaxError) -> Finding:
    last_line = text.count("\n") + (not text.endswith("\n"))
    span = Span.at(max(min(error.lineno or 1, last_line), 1), max(error.offset or 1, 1))
    return Finding(path, span, "E999", f"{type(error).__name__}: {error.msg}")


def _check(
    code: Candidate, path: str, rules: Sequence[Rule], exhaustive: bool
) -> Iterator[Finding]:
    function = code.function
    for rule in rules:
        try:
            if rule.trigger and not exhaustive and not rule.trigger(code):
                continue
            body = parse_function(function) if function else parse_top_level(code.outline)
            if isinstance(body, Unanalysable):
                raise body
            yield from _run(rule, body, path)
        except Unanalysable as error:
            yield _not_checked(code, path, str(error))
            return
        except MemoryError:
            raise
        except Exception as error:
            # Only plain messages: formatting an exception that holds a tree may never end.
            detail = "".join(f": {arg}" for arg in error.args[:1] if isinstance(arg, str))
            reason = f"rule {rule.code} ({rule.name}) raised {type(error).__name__}{detail}"
            yield _not_checked(code, path, " ".join(reason.split()))


def _not_checked(code: Candidate, path: str, reason: str) -> Finding:
    function = code.function
    what = f"`{function.name}`" if function else "top-level code"
    span = Span.at(function.first if function else 1)
    return Finding(path, span, "ML000", f"{what} not checked: {reason}")


def _run(rule: Rule, body: Scope, path: str) -> Iterator[Finding]:
    for scope in body.with_inner():
        for report in rule.check(scope):
            # A bug in another file is reported when that file is checked.
            if scope_of(report.node).outline is body.outline:
                yield _finding(rule, report, path)


def _finding(rule: Rule, report: Report, path: str) -> Finding:
    home = scope_of(report.node).outline
    related = []
    for node, message in report.related:
        outline = scope_of(node).outline
        related.append(Related(path if outline is home else outline.path, span_of(node), message))
    span = span_of(report.node)
    return Finding(path, span, rule.code, report.problem, report.remedy, tuple(related), report.fix)
