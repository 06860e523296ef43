"""`# noqa` as flake8 reads it, and mlint's own `# mlint: ignore[...]`."""

from __future__ import annotations

import re
import tokenize
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mlint.base.findings import NOT_CHECKED, Finding, Span
from mlint.catalog.diagnostics import UNUSED_SUPPRESSION
from mlint.catalog.registry import registry
from mlint.settings.options import split_list
from mlint.syntax.statements import Layout

MLINT_COMMENT = re.compile(
    r"#\s*mlint\s*:\s*ignore(?P<file>-file)?(?![\w-])"
    r"(?:\s*\[(?P<rules>[^\]#\n]*)\]|(?P<malformed>\s*[\[(=:]|\s+[A-Z]+\d))?",
    re.IGNORECASE,
)
_NOQA = re.compile(r"# noqa(?::\s?(?P<codes>(?:[A-Z]+[0-9]+[,\s]*)+))?", re.IGNORECASE)
_FILE_NOQA = re.compile(r"^[^\S\n]*# flake8[:=][^\S\n]*noqa", re.IGNORECASE | re.MULTILINE)


class NoqaComments:
    def __init__(self, text: str, layout: Layout) -> None:
        self._covers_file = bool(_FILE_NOQA.search(text))
        self._lines = text.split("\n")
        # flake8 searches as one the lines that backslashes or a multi-line string join.
        self._joined: dict[int, range] = {}
        first = None
        for token in layout.tokens:
            first = first or token.start[0]
            if token.type in (tokenize.NL, tokenize.NEWLINE):
                lines = range(first, token.end[0] + 1)
                self._joined.update(dict.fromkeys(lines, lines))
                first = None

    def hide(self, finding: Finding) -> bool:
        lines = self._joined.get(finding.line, range(finding.line, finding.line + 1))
        comment = _NOQA.search("\n".join(self._lines[lines.start - 1 : lines.stop - 1]))
        codes = tuple(split_list(comment["codes"] or "")) if comment else ()
        if finding.code in NOT_CHECKED:
            return finding.code in codes
        if self._covers_file or (comment and not codes):
            return True
        return finding.code.startswith(codes)


@dataclass(frozen=True)
class _Ignore:
    """One rule of one comment."""

    span: Span
    selector: str | None
    """None stands for every rule, and "" for a comment that cannot be read."""
    covers_file: bool

    def names(self, code: str) -> bool:
        # Only a comment that spells it out may hide that something was not checked.
        rule = registry().find(self.selector or "")
        if rule or code in NOT_CHECKED or code == UNUSED_SUPPRESSION.code:
            return rule is not None and rule.code == code
        return self.selector is None or (self.selector != "" and code.startswith(self.selector))


class MlintComments:
    def __init__(self, path: str, layout: Layout) -> None:
        self._path = path
        self._layout = layout
        self._ignores = list(_read_ignores(layout))
        self._whole_file = [ignore for ignore in self._ignores if ignore.covers_file]
        self._by_line: dict[int, list[_Ignore]] = {}
        for ignore in self._ignores:
            self._by_line.setdefault(ignore.span.line, []).append(ignore)

    def hide(self, finding: Finding) -> bool:
        return any(self._hiding(finding))

    def unused(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """ML001 for each suppression that none of `findings` needs."""
        used = {ignore for finding in findings for ignore in self._hiding(finding)}
        for ignore in self._ignores:
            if ignore not in used and not ignore.names(UNUSED_SUPPRESSION.code):
                code, level = UNUSED_SUPPRESSION.code, UNUSED_SUPPRESSION.level
                yield Finding(self._path, ignore.span, code, *_complaint(ignore), level=level)

    def _hiding(self, finding: Finding) -> Iterator[_Ignore]:
        statement = self._layout.statement_at(finding.line, finding.column)
        lines = statement.lines if statement else [finding.line]
        nearby = [ignore for line in lines for ignore in self._by_line.get(line, ())]
        return (ignore for ignore in (*nearby, *self._whole_file) if ignore.names(finding.code))


def _read_ignores(layout: Layout) -> Iterator[_Ignore]:
    for line, column, comment in layout.comments():
        for match in MLINT_COMMENT.finditer(comment):
            span = Span(line, column + match.start(), line, column + match.end())
            if match["rules"] is None and not match["malformed"]:
                yield _Ignore(span, None, bool(match["file"]))
                continue
            for selector in dict.fromkeys(split_list(match["rules"] or "") or [""]):
                # Names are in lower case and codes in capitals, however they were typed.
                spelling = (
                    selector.lower() if registry().find(selector.lower()) else selector.upper()
                )
                known = registry().matching(spelling)
                yield _Ignore(span, spelling if known else selector, bool(match["file"]))


def _complaint(ignore: _Ignore) -> tuple[str, str]:
    where = "in this file" if ignore.covers_file else "on this statement"
    if ignore.selector is None:
        return f"this comment suppresses nothing {where}", "remove it"
    if not ignore.selector:
        return "this comment is malformed and suppresses nothing", "write `# mlint: ignore[CODE]`"
    if not registry().matching(ignore.selector):
        return "this comment suppresses nothing", registry().unknown(ignore.selector)
    return f"there is no `{ignore.selector}` finding to suppress {where}", "remove the suppression"
