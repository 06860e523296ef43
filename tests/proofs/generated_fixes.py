"""Hold a rule's fixes to their promises, on seeded programs that run before and after."""

import io
import random
import subprocess
import sys
import tempfile
import tokenize
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

import mlint
from tests.proofs.frameworks import Ran


class Trial(NamedTuple):
    """One program that a run of `mlint --fix` changed."""

    seed: int
    safe: bool
    original: str
    fixed: str
    before: Ran
    after: Ran
    findings_without_fix: int
    findings_left: int


def prove_fixes(framework, code, generate, *, programs=40, least_fixed=0.25, cured=None):
    """Fix the programs that `generate(rng)` writes, and return the trials for further claims.

    `least_fixed` is the share of programs that must get a fix. `cured(printed)` says whether the
    harm is gone, and is asked of each fixed program that has no finding left.
    """
    sources = [generate(random.Random(seed)) for seed in range(programs)]
    run = cache(framework.run)
    trials = []
    safely_fixed = fixed_by_mlint(sources, code)
    fully_fixed = fixed_by_mlint(sources, code, "--unsafe-fixes")
    for seed, source in enumerate(sources):
        fixes = [finding.fix for finding in findings(source, code)]
        for fixed, safe in [(safely_fixed[seed], True), (fully_fixed[seed], False)]:
            without_fix = sum(not fix or (safe and not fix.safe) for fix in fixes)
            if fixed == source:
                assert without_fix == len(fixes), f"seed {seed}: a fix was not applied:\n{source}"
            elif safe or fixed != safely_fixed[seed]:
                runs, left = (run(source), run(fixed)), len(findings(fixed, code))
                trials.append(Trial(seed, safe, source, fixed, *runs, without_fix, left))

    faults = [(each, fault) for each in trials if (fault := broken_promise(each, cured))]
    assert not faults, f"seeds {[each.seed for each, _ in faults]} fail. {described(*faults[0])}"
    assert len({each.seed for each in trials}) >= least_fixed * programs, "too few got a fix"
    return trials


def broken_promise(trial, cured):
    if not trial.after.ok and (trial.before.ok or not trial.findings_left):
        return "the fixed program fails"
    if trial.safe and trial.before.ok and trial.after.printed != trial.before.printed:
        return "a safe fix changed the output"
    if comments(trial.original) - comments(trial.fixed):
        return "a comment was lost"
    if trial.findings_left > trial.findings_without_fix:
        return "the finding is still there"
    if cured and not trial.findings_left and not cured(trial.after.printed):
        return "the finding is gone, but the harm is not"
    return None


def described(trial, fault):
    return (
        f"Seed {trial.seed}: {fault}.\n{trial.original}\n{trial.before}\n\n"
        f"After {'--fix' if trial.safe else '--unsafe-fixes'}:\n{trial.fixed}\n{trial.after}"
    )


def findings(source, code):
    found = mlint.lint_text(source, "program.py", select=[code], isolated=True)
    assert all(each.code == code for each in found), f"{found}\n{source}"
    return found


def fixed_by_mlint(sources, code, *flags):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"seed{seed}.py") for seed in range(len(sources))]
        for path, source in zip(paths, sources, strict=True):
            path.write_text(source)
        options = ["--isolated", "--no-cache", "-j1", "--select", code, "--fix", *flags]
        command = [sys.executable, "-m", "mlint", *options]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        return [path.read_text() for path in paths]


def comments(source):
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    return Counter(token.string for token in tokens if token.type == tokenize.COMMENT)
