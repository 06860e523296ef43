"""The codes that mlint reports about a run, and not about a bug."""

from __future__ import annotations

from mlint.base import limits
from mlint.base.findings import Level
from mlint.catalog.rule import Rule


def _diagnostic(code: str, name: str, summary: str, explanation: str, opt_in: bool = False) -> Rule:
    level: Level = "warning" if opt_in else "error"
    return Rule(code, name, summary, explanation.strip(), opt_in, fixes="none", level=level)


UNREADABLE = _diagnostic(
    "E902",
    "unreadable-file",
    "A file is missing, unreadable or cannot be decoded.",
    """
Nothing in the file was checked. The message gives the cause: no such file, no permission, a
dangling link, a pipe or device, bytes that are not in the file's encoding, or a notebook that is
not valid JSON. Repair the file, or exclude it.
""",
)

SYNTAX_ERROR = _diagnostic(
    "E999",
    "syntax-error",
    "A file or a notebook cell is not valid Python.",
    """
The place and the message are CPython's. Nothing in that file was checked; in a notebook, the other
cells still were, and the finding is a warning. Syntax newer than the Python that runs mlint is
accepted.
""",
)

NOT_ANALYSED = _diagnostic(
    "ML000",
    "not-analysed",
    "mlint could not analyse some code.",
    f"""
The message says why: the code is past a limit (over {limits.CODE_BYTES // limits.MIB} MiB, nested \
too deeply, or more than
{limits.SECONDS_PER_FILE} seconds of work), the parser refused it, a rule raised an exception, or \
the worker process died.
The run goes on with the rest. To accept the gap, exclude the file or name the code in a comment:
`# mlint: ignore[ML000]`.
""",
)

UNUSED_SUPPRESSION = _diagnostic(
    "ML001",
    "unused-suppression",
    "An mlint suppression comment suppresses nothing.",
    """
A `# mlint: ignore` or `# mlint: ignore-file` comment that outlives its finding would hide the next
bug in that place. Each code in the comment is judged on its own, against all rules, selected or
not. A misspelt rule and a malformed comment are reported too. `# noqa` comments are left alone,
since they may be meant for another tool.
""",
    opt_in=True,
)

DIAGNOSTICS = (UNREADABLE, SYNTAX_ERROR, NOT_ANALYSED, UNUSED_SUPPRESSION)
