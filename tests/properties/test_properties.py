"""What must hold for any program. MLINT_FUZZ_EXAMPLES sets how many are generated."""

import ast
import os
import shutil
from collections import Counter

import pytest

from tests.properties.layouts import LAYOUTS
from tests.properties.programs import generated, mutated
from tests.properties.rewrites import REWRITES
from tests.rules.support import lint
from tests.support import ROOT

CASES = ROOT / "tests" / "cases"
FILES = sorted(CASES.glob("*/*.py"))
EXAMPLES = int(os.environ.get("MLINT_FUZZ_EXAMPLES", 100))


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
    assert_analysed(mutated(FILES[seed % len(FILES)].read_text(encoding="utf-8"), seed))


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(CASES)))
def test_spelling_never_changes_a_finding(path):
    def found(text):
        definitions = [node for node in ast.parse(text).body if hasattr(node, "name")]
        homes = {
            n: each.name for each in definitions for n in range(each.lineno, each.end_lineno + 1)
        }
        return Counter((homes.get(each.line), each.code) for each in lint(text))

    text = path.read_text(encoding="utf-8")
    expected = found(text)
    results = {rewrite.__name__: found(rewrite(text)) for rewrite in REWRITES + LAYOUTS}
    differences = {
        name: {"lost": expected - result, "gained": result - expected}
        for name, result in results.items()
        if result != expected
    }
    assert differences == {}


@pytest.fixture
def cases(project):
    shutil.copytree(CASES, project.root / "cases")
    return project


def test_jobs_and_the_cache_never_change_the_output(cases):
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
