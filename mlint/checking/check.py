"""Check one file. The command line, the flake8 plugin, the language server and the API end here."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from mlint.base.findings import NOT_CHECKED, Finding, Fix, Related, Span, reading_order
from mlint.catalog.diagnostics import DIAGNOSTICS, UNUSED_SUPPRESSION
from mlint.catalog.listing import ready
from mlint.catalog.registry import registry
from mlint.catalog.rule import Rule
from mlint.checking.suppression import MLINT_COMMENT, MlintComments, NoqaComments
from mlint.settings.resolver import Checks
from mlint.sources.causes import with_cause
from mlint.sources.reading import open_source
from mlint.sources.source import Refused, Source
from mlint.syntax.statements import Layout

if TYPE_CHECKING:
    from mlint.semantic.workspace import Workspace

_STATEMENT_LENGTH = 400
_SOURCE_LINE_LENGTH = 2000


@dataclass(frozen=True)
class Target:
    """A file to check. `content` stands in for what is on disk."""

    path: str
    checks: Checks
    content: bytes | str | None = None


@dataclass(frozen=True)
class Outcome:
    findings: tuple[Finding, ...] = ()
    notes: tuple[str, ...] = ()
    dependencies: Mapping[str, str] = field(default_factory=dict)
    """The stamp of each other path that the findings depend on."""

    @classmethod
    def failure(cls, path: str, cause: str, remedy: str = "") -> Outcome:
        return cls((Finding(path, Span.at(1), "ML000", f"not checked: {cause}", remedy),))


def check(target: Target, workspace: Workspace) -> Outcome:
    """The selected findings that no comment suppresses, in order. Never raises."""
    try:
        return _check(open_source(target.path, target.content), target.checks, workspace)
    except Refused as refusal:
        return Outcome((_on_one_line(refusal.finding(target.path)),))
    except MemoryError:
        return Outcome.failure(target.path, "mlint ran out of memory on this file")
    except Exception as error:
        # Only the type: the text of some libcst exceptions takes for ever to build.
        cause = f"mlint failed on this file with {type(error).__name__}"
        return Outcome.failure(target.path, cause, "please report this bug")


def import_rules() -> None:
    """Get ready for the usual selection. What fails here is reported by `check`."""
    with suppress(Exception):
        import_module("mlint.checking.engine")
        _rules_for(frozenset(rule.code for rule in registry() if not rule.opt_in))


def _check(source: Source, checks: Checks, workspace: Workspace) -> Outcome:
    from mlint.checking.engine import analyse

    dependencies: dict[str, str] = {}
    functions: set[range] = set()

    def run(codes: frozenset[str]) -> list[Finding]:
        rules = _rules_for(codes)
        result = analyse(
            source.text, source.path, rules, workspace, checks.torch_version, cells=source.cells
        )
        dependencies.update(result.dependencies)
        functions.update(result.functions)
        reportable = codes | NOT_CHECKED
        found = (with_cause(f, source.text) if f.code == "E999" else f for f in result.findings)
        return [each for each in (*source.problems, *found) if each.code in reportable]

    findings = run(checks.codes)
    has_comments = checks.obey_mlint_comments and MLINT_COMMENT.search(source.text)
    wants_unused = has_comments and UNUSED_SUPPRESSION.code in checks.codes
    if findings or wants_unused:
        lines = {each.line for each in findings}
        layout = (
            Layout(source.text) if has_comments else Layout.of_lines(source.text, lines, functions)
        )
        if has_comments:
            comments = MlintComments(source.path, layout)
            if wants_unused and not _has_gaps(findings):
                # A comment is in use if any rule needs it, selected or not.
                everything = frozenset(registry().rules) - NOT_CHECKED
                others = [] if checks.codes == everything else run(everything)
                findings += [] if _has_gaps(others) else [*comments.unused(findings + others)]
            findings = [each for each in findings if not comments.hide(each)]
        if checks.obey_noqa:
            noqa = NoqaComments(source.text, layout)
            findings = [each for each in findings if not noqa.hide(each)]
        findings = [
            replace(each, fix=None) if each.code.startswith(checks.unfixable) else each
            for each in findings
        ]
        findings = [_placed(_on_one_line(each), source, layout) for each in findings]
        findings = source.condensed(findings)
    return Outcome(tuple(sorted(findings, key=reading_order)), tuple(source.notes), dependencies)


@cache
def _rules_for(codes: frozenset[str]) -> list[Rule]:
    rules = (rule for rule in registry() if rule.code in codes and rule not in DIAGNOSTICS)
    return [ready(rule) for rule in rules]


def _has_gaps(findings: Sequence[Finding]) -> bool:
    return any(finding.code in NOT_CHECKED for finding in findings)


def _on_one_line(finding: Finding) -> Finding:
    def flatten(text: str) -> str:
        # An editor would take `:1:2:` in a message for the place.
        return re.sub(r":(?=\d*:\d*:)", ": ", " ".join(text.split()))

    return replace(finding, problem=flatten(finding.problem), remedy=flatten(finding.remedy))


def _placed(finding: Finding, source: Source, layout: Layout) -> Finding:
    """A finding in the coordinates of the file, with all that reports and baselines need."""
    place = source.place(finding.span)
    statement = layout.statement_at(finding.line, finding.column)
    return replace(
        finding,
        span=place.span,
        cell=place.cell,
        notebook_span=place.notebook_span,
        source_line=place.source_line[:_SOURCE_LINE_LENGTH],
        related=tuple(_placed_related(related, source) for related in finding.related),
        fix=finding.fix and _placed_fix(finding.fix, source),
        scope=statement.scope if statement else "",
        statement=layout.on_one_line(statement, _STATEMENT_LENGTH) if statement else "",
    )


def _placed_related(related: Related, source: Source) -> Related:
    try:
        home = source if related.path == source.path else open_source(related.path)
    except Refused:
        return related
    place = home.place(related.span)
    line = place.source_line[:_SOURCE_LINE_LENGTH]
    return Related(related.path, place.span, related.message, place.cell, place.notebook_span, line)


def _placed_fix(fix: Fix, source: Source) -> Fix | None:
    edits = tuple(filter(None, map(source.placed_edit, fix.edits)))
    return replace(fix, edits=edits) if len(edits) == len(fix.edits) else None
