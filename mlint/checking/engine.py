"""Runs rules over the text of one file. Knows no rule by name, and nothing of settings."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from mlint.base.deep_stack import run_on_deep_stack
from mlint.base.findings import Finding, Related, Span
from mlint.catalog.listing import loaded
from mlint.catalog.rule import Report, Rule
from mlint.semantic.memo import Memo
from mlint.semantic.scopes import Scope, parse_function, parse_top_level, scope_of, span_of
from mlint.semantic.triggers import Candidate, candidate
from mlint.semantic.workspace import Workspace
from mlint.syntax.outline import Outline
from mlint.syntax.outlining import checked_outline_of
from mlint.syntax.parsing import Unanalysable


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
            project = Memo(outline, workspace, torch_version)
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
    definitions = [Candidate(outline, None), *map(candidate, outline.functions)]
    for finding in _check(definitions, path, rules, exhaustive):
        reason = finding.problem if finding.code == "ML000" else ""
        findings.setdefault((finding.span, finding.code, reason), finding)
    return tuple(findings[key] for key in sorted(findings))


def _syntax_error(path: str, text: str, error: SyntaxError) -> Finding:
    last_line = text.count("\n") + (not text.endswith("\n"))
    span = Span.at(max(min(error.lineno or 1, last_line), 1), max(error.offset or 1, 1))
    return Finding(path, span, "E999", f"{type(error).__name__}: {error.msg}")


def _check(
    definitions: list[Candidate], path: str, rules: Sequence[Rule], exhaustive: bool
) -> Iterator[Finding]:
    """Rule by rule, which keeps each trigger in the processor's cache."""
    present = _words_of(tuple(rules)).intersection
    words = {code: found for code in definitions if (found := present(code.words))}
    for rule in rules:
        wanted = definitions
        if rule.words and not exhaustive:
            wanted = [code for code in words if not rule.words.isdisjoint(words[code])]
        rule = loaded(rule) if wanted else rule
        trigger = None if exhaustive else rule.trigger
        for code in wanted:
            try:
                if not trigger or trigger(code):
                    yield from _run(rule, _parsed(code), path)
            except Unanalysable as error:
                yield _not_checked(code, path, str(error))
            except MemoryError:
                raise
            except Exception as error:
                # Only plain messages: formatting an exception that holds a tree may never end.
                detail = "".join(f": {arg}" for arg in error.args[:1] if isinstance(arg, str))
                reason = f"rule {rule.code} ({rule.name}) raised {type(error).__name__}{detail}"
                yield _not_checked(code, path, " ".join(reason.split()))


@lru_cache
def _words_of(rules: tuple[Rule, ...]) -> frozenset[str]:
    return frozenset().union(*(rule.words for rule in rules))


def _parsed(code: Candidate) -> Scope:
    body = parse_function(code.function) if code.function else parse_top_level(code.outline)
    if isinstance(body, Unanalysable):
        raise body
    return body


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
    level = report.level or rule.level
    return Finding(
        path,
        span,
        rule.code,
        report.problem,
        report.remedy,
        tuple(related),
        report.fix,
        level=level,
    )
