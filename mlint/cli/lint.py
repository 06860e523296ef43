"""What a command line that names files does: lint, fix, show a diff, or update the baseline."""

from __future__ import annotations

import os
import sys
from contextlib import closing
from dataclasses import replace

from mlint.base.findings import NOT_CHECKED, Finding
from mlint.catalog.registry import registry
from mlint.checking.check import Target
from mlint.cli import streams
from mlint.cli.arguments import STDIN, Arguments
from mlint.cli.baseline_upkeep import BaselineUpkeep
from mlint.cli.progress import ProgressBar
from mlint.cli.report import Reporter
from mlint.discovery.walk import discover
from mlint.formats import template
from mlint.formats.common import counted
from mlint.running.pool import Pool, available_cores
from mlint.running.run import Results, Run


class LintCommand:
    def __init__(self, arguments: Arguments) -> None:
        self._arguments = arguments
        self._paths = arguments.paths or (os.curdir,)
        self._is_stdin = STDIN in self._paths
        # As a filter, mlint gives standard output to the fixed code.
        self._is_filter = self._is_stdin and arguments.fix and not arguments.diff
        self._report = Reporter(arguments, sys.stderr if self._is_filter else sys.stdout)
        self._bar = ProgressBar(
            enabled=streams.is_terminal(sys.stderr) and not arguments.quiet,
            color=streams.wants_color(arguments.color, on_terminal=True),
        )
        self._run = self._new_run()
        roots = () if self._is_stdin else self._paths
        self._upkeep = BaselineUpkeep(arguments, self._run, roots, self._inform)

    def execute(self) -> int:
        """The exit status."""
        with closing(self._run), closing(self._bar):
            targets = self._stdin_targets() if self._is_stdin else self._file_targets()
            results = self._results(targets)
        for note in results.notes:
            streams.tell(note)
        if results.fixed:
            verb = "would fix" if self._arguments.diff else "fixed"
            self._inform(f"{verb} {counted(results.fixed, 'finding')}")
        excused = [finding for finding in results.findings if self._is_excused(finding)]
        if self._arguments.diff:
            self._tell_what_the_diff_omits(results)
        else:
            suggest_strict = self._leaves_out_opt_in_rules(targets)
            self._report.print(results, excused=excused, suggest_strict=suggest_strict)
        fails_as_stale = self._upkeep.handle_stale_entries(results)
        fails = fails_as_stale or len(results.findings) > len(excused)
        return 1 if fails and not self._arguments.exit_zero else 0

    def _is_excused(self, finding: Finding) -> bool:
        if finding.level == "error":
            return False
        return self._run.resolver.settings_for(finding.path).fail_on == "error"

    def _tell_what_the_diff_omits(self, results: Results) -> None:
        gaps = [finding for finding in results.findings if finding.code in NOT_CHECKED]
        default = template.template_for("default")
        for line in template.lines(gaps, default, color=False, show_source=False):
            streams.write(sys.stderr, f"{line}\n")
        bugs = [finding for finding in results.findings if finding.code not in NOT_CHECKED]
        unsafe = sum(not finding.fix.safe for finding in bugs if finding.fix)
        if unsafe and not self._arguments.unsafe_fixes:
            self._inform(f"--unsafe-fixes would add {counted(unsafe, 'fix', 'fixes')} to the diff")
        if unfixed := sum(not finding.fix for finding in bugs):
            have = counted(unfixed, "finding has", "findings have")
            self._inform(f"{have} no fix; run without --diff to see all findings")

    def _new_run(self) -> Run:
        arguments = self._arguments
        resolver = arguments.resolver()
        cache = None
        if not (arguments.no_cache or self._is_stdin):
            from mlint.running.cache import Cache, default_cache_dir

            cache = Cache(arguments.cache_dir or default_cache_dir())
        pool = Pool(arguments.jobs or available_cores(), tracks_paths=cache is not None)
        return Run(resolver, pool=pool, cache=cache, progress=self._bar.update)

    def _file_targets(self) -> list[Target]:
        files = discover(self._paths, self._run.resolver, self._arguments.force_exclude)
        if not files and not self._arguments.force_exclude:
            self._inform(f"no Python files or notebooks to check in {', '.join(self._paths)}")
        return [self._run.target(path) for path in files]

    def _stdin_targets(self) -> list[Target]:
        name = self._arguments.stdin_display_name or "stdin"
        content = streams.read_stdin()
        if self._arguments.force_exclude and self._run.resolver.is_excluded(name):
            streams.write(sys.stdout, content if self._is_filter else b"")
            return []
        return [self._run.target(name, content)]

    def _results(self, targets: list[Target]) -> Results:
        arguments = self._arguments
        if arguments.update_baseline:
            return self._upkeep.update(targets)
        if arguments.diff or self._is_filter:
            return self._fix_in_memory(targets)
        if arguments.fix:
            from mlint.fixing.files import fix_files

            return fix_files(self._run, targets, arguments.unsafe_fixes)
        if arguments.unsafe_fixes:
            self._inform("--unsafe-fixes changes nothing without --fix or --diff")
        return self._run.lint(targets)

    def _fix_in_memory(self, targets: list[Target]) -> Results:
        from mlint.fixing.files import diff, failure_notes, plan_repairs

        results = self._run.lint(targets)
        repairs = plan_repairs(self._run, targets, results, self._arguments.unsafe_fixes)
        if self._is_filter:
            fixed = [replace(each.target, content=each.content) for each in repairs] or targets
            results = self._run.lint(fixed) if repairs else results
            for target in fixed:
                streams.write(sys.stdout, target.content or b"")
        else:
            self._report.write(b"".join(line for repair in repairs for line in diff(repair)))
        results.fixed = sum(repair.fixed for repair in repairs)
        results.notes += failure_notes(repairs)
        return results

    def _leaves_out_opt_in_rules(self, targets: list[Target]) -> bool:
        opt_in = {rule.code for rule in registry() if rule.opt_in}
        selections = {target.checks.codes for target in targets}
        return not self._arguments.strict and not any(opt_in <= codes for codes in selections)

    def _inform(self, message: str) -> None:
        if not self._arguments.quiet:
            streams.tell(message)
