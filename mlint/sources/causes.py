"""Name the cause of a syntax error, where it is more than a slip."""

from __future__ import annotations

import re
from dataclasses import replace

from mlint.base.findings import Finding, Span
from mlint.sources.scanner import Scanner
from mlint.sources.source import Refused

_LFS_POINTER = re.compile(r"version https://git-lfs\.github\.com/spec/")
_CONFLICT_MARKER = re.compile(r"(?:<{7,8}|>{7,8})(?: |$)|={7}$")
_STRING_OR_COMMENT = re.compile(r"""(["'])(?:\\.|(?!\1)[^\\])*\1|#.*""")
_PYTHON_2 = re.compile(
    r"""(?x)
      (?:^|[:;]) \s* (?:print|exec) (?:\s+[\w\[{`]|\s*["'])
    | ^\s* except \b (?:[^(,]|\(.*\))+ , \s*\w+\s* :
    | \b raise \s+ [\w.]+ \s* ,
    | (?<![\w.]) (?: \d+L | 0x[\da-fA-F]+L | 0+[1-7][0-7]{2} ) \b
    | [\w\s)\]"] <> [\w\s(\["]
    | \b[uU][rR]["']
    | (?:[=(+,%]|\breturn) \s* `[^`]+`
    | \b lambda \s* \( | \b def \s+ \w+ \s* \( (?:[^()]*,)? \s* \(
    """
)
_LONGEST_LINE = 500  # of those that are searched


def left_by_git(text: str, code: str) -> Refused | None:
    """Why the text is not what its file should hold, if git has put something else there."""
    if _LFS_POINTER.match(text):
        problem = "this is a Git LFS pointer, and not the file itself"
        return Refused(code, problem, "run `git lfs pull`, or exclude it")
    scanner = Scanner()
    for number, line in enumerate(text.split("\n"), 1):
        if not scanner.in_string and _CONFLICT_MARKER.match(line):
            return Refused(code, "a merge conflict is unresolved", "finish the merge", number)
        scanner.feed(line)
    return None


def with_cause(error: Finding, text: str) -> Finding:
    """An E999 in `text`, told by its cause where that is known."""
    if refusal := left_by_git(text, error.code):
        cause = refusal.finding(error.path)
        problem = f"SyntaxError: {cause.problem}"
        return replace(error, span=Span.at(cause.line), problem=problem, remedy=cause.remedy)
    line = "".join(text.split("\n")[error.line - 1 : error.line])[:_LONGEST_LINE]
    if _PYTHON_2.search(_STRING_OR_COMMENT.sub(lambda found: '""' if found[1] else "", line)):
        kind, _, detail = error.problem.partition(": ")
        problem = f"{kind}: this is Python 2 code ({detail})"
        return replace(error, problem=problem, remedy="port it to Python 3, or exclude the file")
    return error
