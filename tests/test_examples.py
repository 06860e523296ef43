"""Each rule fires on its example and not on the twin. tests/proofs runs the same programs."""

import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from tests.rules.support import RULES, lint

EXAMPLES = Path(__file__).parents[1] / "examples"
MLINT = shutil.which("mlint", path=sysconfig.get_path("scripts"))
FIXABLE = [rule.code for rule in RULES if rule.fixes != "none"]
INCIDENTS = {"ML101", "ML103", "ML201", "ML302", "ML401"}
# The repair for a string is none for a list that contains itself.
ADVICE_THAT_REMAINS = {"ML101": {"ML105"}}


def codes(path):
    return {finding.code for finding in lint(path.read_text(encoding="utf-8"), path)}


def test_rules_and_examples_match():
    for twin in ("bug.py", "fixed.py"):
        assert {path.parent.name for path in EXAMPLES.glob(f"*/{twin}")} == {r.code for r in RULES}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.code)
def test_the_bug_fires_its_rule_and_no_other(rule):
    assert codes(EXAMPLES / rule.code / "bug.py") == {rule.code}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.code)
def test_the_twin_is_quiet(rule):
    assert codes(EXAMPLES / rule.code / "fixed.py") <= ADVICE_THAT_REMAINS.get(rule.code, set())


@pytest.fixture(scope="module")
def fixed_examples(tmp_path_factory):
    """Each is a project of its own, and one run fixes them all."""
    root = tmp_path_factory.mktemp("examples")
    for code in FIXABLE:
        (root / code).mkdir()
        (root / code / "pyproject.toml").write_text(f'[tool.mlint]\nextend-select = ["{code}"]\n')
        shutil.copy(EXAMPLES / code / "bug.py", root / code)
    command = [MLINT, "--fix", "--unsafe-fixes"]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return root


@pytest.mark.parametrize("code", FIXABLE)
def test_the_twin_is_what_the_fix_makes(code, fixed_examples):
    made = (fixed_examples / code / "bug.py").read_bytes()
    assert made == (EXAMPLES / code / "fixed.py").read_bytes()


def test_the_readme_shows_real_output():
    shown = (EXAMPLES.parent / "README.md").read_text(encoding="utf-8").split("```")[1]
    command = [MLINT, "--no-cache", "--format", "pretty"]
    done = subprocess.run(command, cwd=EXAMPLES / "two_files", capture_output=True, text=True)
    assert done.stdout.split("\n\n")[0].split() == shown.split()


def test_the_five_incidents_show_by_default():
    command = [MLINT, "--no-cache", "examples"]
    done = subprocess.run(command, cwd=EXAMPLES.parent, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    assert {line.split()[1] for line in done.stdout.splitlines()} >= INCIDENTS
