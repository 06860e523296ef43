"""What must hold for any program.

A run tries a fixed share, so that the suite stays short. MLINT_FUZZ_EXAMPLES sets how many programs
are generated, and then each case also meets every respelling and every rule.
"""

import ast
import os
import random
import shutil
from collections import Counter

import pytest

from tests.properties.layouts import LAYOUTS
from tests.properties.programs import generated, mutated
from tests.properties.prose import amid_prose, as_comments, as_strings
from tests.properties.rewrites import REWRITES
from tests.rules.support import RULES, lint
from tests.support import ROOT

CASES = ROOT / "tests" / "cases"
FILES = sorted(CASES.glob("*/*.py"))
IS_THOROUGH = "MLINT_FUZZ_EXAMPLES" in os.environ
EXAMPLES = int(os.environ.get("MLINT_FUZZ_EXAMPLES", 20))
each_case = pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(CASES)))


def share(choices, count, seed):
    return choices if IS_THOROUGH else random.Random(seed).sample(choices, count)


def rules_for(path):
    return [rule for rule in RULES if IS_THOROUGH or rule.code.startswith(path.parent.name)]


def assert_analysed(text):
    findings = lint(text, exhaustive=True)
    assert [each.message for each in findings if each.code == "ML000"] == [], text
    assert lint(text) == findings, text


@pytest.mark.parametrize("seed", range(EXAMPLES))
def test_a_generated_program_is_analysed(seed):
    text = generated(seed)
    ast.parse(text)
    assert_analysed(text)


@pytest.mark.parametrize("seed", range(2 * EXAMPLES))
def test_a_mutated_case_is_analysed(seed):
    path = random.Random(seed).choice(FILES)
    assert_analysed(mutated(path.read_text(encoding="utf-8"), seed))


def found(text, rules):
    """How many findings of each code each definition has."""
    definitions = [node for node in ast.parse(text).body if hasattr(node, "name")]
    homes = {n: each.name for each in definitions for n in range(each.lineno, each.end_lineno + 1)}
    return Counter((homes.get(each.line), each.code) for each in lint(text, rules=rules))


@each_case
def test_spelling_and_prose_never_change_a_finding(path):
    # The mark of a cell is a comment with a meaning, and the rewrites drop comments.
    text, rules = path.read_text(encoding="utf-8").replace("# %%\n", ""), rules_for(path)
    expected = found(text, rules)
    rewrites = share([*REWRITES, *LAYOUTS, amid_prose], 2, path.name)
    results = {rewrite.__name__: found(rewrite(text), rules) for rewrite in rewrites}
    differences = {
        name: {"lost": expected - result, "gained": result - expected}
        for name, result in results.items()
        if result != expected
    }
    assert differences == {}


@each_case
def test_code_that_is_turned_into_prose_has_no_findings(path):
    text = path.read_text(encoding="utf-8")
    for rewrite in (as_comments, as_strings):
        assert lint(rewrite(text), rules=rules_for(path)) == ()


@pytest.fixture
def cases(project):
    shutil.copytree(CASES, project.root / "cases")
    return project


def test_jobs_and_the_cache_never_change_the_output(cases):
    # The cases that span files are in folders of their own, and all of them stay.
    for path in set(FILES).difference(share(FILES, 30, "jobs"), CASES.glob("ML3/*.py")):
        (cases.root / "cases" / path.relative_to(CASES)).unlink()
    expected = cases.mlint("--strict", "--format=json", "--no-cache", "--jobs=1").raw
    assert expected.count(b"ML301") > 10
    for options in (["--no-cache", "--jobs=3"], ["--jobs=2"], ["--jobs=2"]):
        assert cases.mlint("--strict", "--format=json", *options).raw == expected


def test_fixes_parse_and_settle(cases):
    def contents():
        return {path: path.read_bytes() for path in cases.root.rglob("*.py")}

    cases.write({f"generated/p{seed}.py": generated(seed) for seed in range(EXAMPLES)})
    before = contents()
    first = cases.mlint("--strict", "--fix", "--unsafe-fixes")
    assert first.err.startswith("mlint: fixed") and first.err.count("\n") == 1
    after = contents()
    assert sum(after[path] != before[path] for path in after) > 50
    for content in after.values():
        ast.parse(content)
    assert cases.mlint("--strict", "--fix", "--unsafe-fixes").out == first.out
    assert contents() == after
