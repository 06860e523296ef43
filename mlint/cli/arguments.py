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
        _list("--select", "RULES", "Run only these: codes, prefixes, names or ALL, with commas."),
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
        _flag("--show-files", "List the files that would be checked, and exit."),
    ],
    "Fixes": [
        _flag("--fix", "Apply the safe fixes."),
        _flag("--unsafe-fixes", "With --fix or --diff: also those that change behaviour."),
        _flag("--diff", "Print the fixes as a patch, and write nothing."),
        _list("--unfixable", "RULES", "Report these, but never fix them."),
    ],
    "Baseline": [
        _value("--baseline", "FILE", "Default: the nearest .mlint-baseline.json."),
        _flag("--update-baseline", "Record the current findings, so that later runs hide them."),
        _flag("--prune-baseline", "Drop the stale entries of the baseline, and add none."),
        Option(
            ["--fail-on-stale/--no-fail-on-stale"],
            default=None,
            help="Exit with 1 if the baseline has stale entries.",
        ),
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
        _value("--fail-on", "LEVEL", "With 'error', warnings are printed but do not fail the run."),
        _flag("--exit-zero", "Exit with 0 even if there are findings."),
    ],
    "Running": [
        _value("--config", "FILE", "Use this TOML file, not the nearest pyproject.toml."),
        _flag("--isolated", "Read no settings or requirements from files."),
        _flag("--show-settings", "Print the settings for the paths, and their sources, and exit."),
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
    show_files: bool
    fix: bool
    unsafe_fixes: bool
    diff: bool
    unfixable: tuple[str, ...]
    baseline: str | None
    update_baseline: bool
    prune_baseline: bool
    fail_on_stale: bool | None
    no_baseline: bool
    format: str | None
    output_file: str | None
    color: str
    show_source: bool
    statistics: bool
    count: bool
    quiet: int
    fail_on: str | None
    exit_zero: bool
    config: str | None
    isolated: bool
    show_settings: bool
    jobs: int | None
    no_cache: bool
    cache_dir: str | None
    version: bool
    advises: bool = True
    """Whether advice on standard error may have a reader. An editor only wants the findings."""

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
            ("--prune-baseline", "--no-baseline"),
            ("--prune-baseline", "--update-baseline"),
            ("--prune-baseline", "--diff"),
            ("--prune-baseline", STDIN),
            ("--show-files", "--show-settings"),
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
            "unfixable": self.unfixable,
            "fail-on": self.fail_on,
            "fail-on-stale": self.fail_on_stale,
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
