"""The flags of `mlint`."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from typing import Any

from click import Argument, Choice, Option, Parameter

from mlint.base.errors import UsageError
from mlint.settings.options import read_options, split_list
from mlint.settings.resolver import Resolver

STDIN = "-"


def _jobs(value: str) -> int:
    if value != "auto" and not value.isdecimal():
        raise ValueError(f"expected a number of processes or 'auto', not '{value}'.")
    return 0 if value == "auto" else int(value)


def _flag(names: str, text: str) -> Option:
    return Option(names.split(), is_flag=True, default=False, help=text)


def _value(names: str, metavar: str, text: str, **more: Any) -> Option:
    return Option(names.split(), metavar=metavar, help=text, **more)


def _list(names: str, metavar: str, text: str) -> Option:
    return _value(names, metavar, text, multiple=True)


SECTIONS: dict[str, list[Option]] = {
    "Rules": [
        _list("--select", "RULES", "Run only these: codes, prefixes or names, with commas."),
        _list("--extend-select", "RULES", "Run these as well."),
        _list("--ignore --extend-ignore", "RULES", "Do not run these."),
        Option(["--strict/--no-strict"], default=None, help="Run the opt-in rules too."),
        _list("--per-file-ignores", "SPEC", "For example 'tests/*:ML201,ML3 old.py:ML1'."),
        _value("--torch-version", "X.Y", "The oldest torch that the code has to run on."),
        _flag("--disable-noqa", "Disregard all suppression comments."),
        _flag("--list-rules", "List the rules and exit."),
        _value("--explain", "RULE", "Explain a rule, with an example, and exit."),
    ],
    "Files": [
        _list("--exclude", "PATTERNS", "Skip these in place of the default ones, with commas."),
        _list("--extend-exclude", "PATTERNS", "Skip these as well."),
        _flag("--force-exclude", "Skip excluded files even when they are named."),
        _value("--stdin-display-name", "PATH", "The path that standard input stands for."),
    ],
    "Fixes": [
        _flag("--fix", "Apply the safe fixes."),
        _flag("--unsafe-fixes", "With --fix or --diff: also those that change behaviour."),
        _flag("--diff", "Print the fixes as a patch, and write nothing."),
    ],
    "Baseline": [
        _value("--baseline", "FILE", "Hide the known findings that FILE lists."),
        _flag("--update-baseline", "Write the current findings to the baseline."),
        _flag("--no-baseline", "Show known findings too."),
    ],
    "Output": [
        _value(
            "--format",
            "FORMAT",
            "pretty (on a terminal), default (elsewhere), pylint, json, sarif, github, gitlab, "
            "junit, or a template such as '%(path)s:%(row)d %(code)s'.",
        ),
        _value("--output-file", "FILE", "Write the report to FILE."),
        Option(
            ["--color"], type=Choice(["auto", "always", "never"]), default="auto", help="Colour."
        ),
        Option(["--show-source/--no-show-source"], help="Print the source line of each finding."),
        _flag("--statistics", "Print how often each code was found."),
        _flag("--count", "Print the number of findings last."),
        Option(["-q", "--quiet"], count=True, help="Print only file names; twice, nothing."),
        _flag("--exit-zero", "Exit with 0 even if there are findings."),
    ],
    "Running": [
        _value("--config", "FILE", "Use this TOML file, not the nearest pyproject.toml."),
        _flag("--isolated", "Read no settings or requirements from files."),
        Option(["-j", "--jobs"], metavar="N", type=_jobs, help="Workers (default: one a core)."),
        _flag("--no-cache", "Neither read nor write the cache."),
        _value("--cache-dir", "DIR", "Default: .mlint_cache.", envvar="MLINT_CACHE_DIR"),
        _flag("--version", "Print the version and exit."),
    ],
}
PARAMETERS: list[Parameter] = [
    Argument(["paths"], nargs=-1, metavar="[PATH]..."),
    *(option for options in SECTIONS.values() for option in options),
]


@dataclass(frozen=True)
class Arguments:
    paths: tuple[str, ...]
    select: tuple[str, ...]
    extend_select: tuple[str, ...]
    ignore: tuple[str, ...]
    strict: bool | None
    per_file_ignores: tuple[str, ...]
    torch_version: str | None
    disable_noqa: bool
    list_rules: bool
    explain: str | None
    exclude: tuple[str, ...]
    extend_exclude: tuple[str, ...]
    force_exclude: bool
    stdin_display_name: str | None
    fix: bool
    unsafe_fixes: bool
    diff: bool
    baseline: str | None
    update_baseline: bool
    no_baseline: bool
    format: str | None
    output_file: str | None
    color: str
    show_source: bool
    statistics: bool
    count: bool
    quiet: int
    exit_zero: bool
    config: str | None
    isolated: bool
    jobs: int | None
    no_cache: bool
    cache_dir: str | None
    version: bool

    def __post_init__(self) -> None:
        given = {
            **{f"--{name.replace('_', '-')}": value for name, value in vars(self).items()},
            STDIN: STDIN in self.paths,
            "other paths": set(self.paths) - {STDIN},
        }
        conflicts = (
            ("--config", "--isolated"),
            ("--update-baseline", "--no-baseline"),
            ("--update-baseline", "--fix"),
            ("--update-baseline", "--diff"),
            (STDIN, "other paths"),
        )
        for one, other in conflicts:
            if given[one] and given[other]:
                raise UsageError(f"{one} cannot be used with {other}")

    def resolver(self) -> Resolver:
        values = {
            "select": self.select if split_list(",".join(self.select)) else None,
            "extend-select": self.extend_select,
            "ignore": self.ignore,
            "strict": self.strict,
            "exclude": ",".join(self.exclude).split(",") if self.exclude else None,
            "extend-exclude": ",".join(self.extend_exclude).split(","),
            "per-file-ignores": per_file_table(" ".join(self.per_file_ignores)),
            "baseline": "" if self.no_baseline else self.baseline,
            "torch-version": self.torch_version,
        }
        return Resolver(
            read_options(values, os.getcwd(), "--"),
            config=self.config,
            isolated=self.isolated,
            disable_noqa=self.disable_noqa,
        )


def per_file_table(text: str) -> dict[str, list[str]]:
    """Read flake8's `a.py,tests/*:ML1,ML201 b.py:ML3`."""
    table: dict[str, list[str]] = {}
    # Only a space with no comma or colon beside it ends an entry.
    for entry in re.sub(r"\s*([,:])\s*", r"\1", text).split():
        patterns, colon, selectors = entry.rpartition(":")
        if not (colon and patterns and selectors):
            raise UsageError(f"--per-file-ignores: expected PATTERN:RULES, not '{entry}'")
        for pattern in patterns.split(","):
            table.setdefault(pattern, []).extend(split_list(selectors))
    return table
