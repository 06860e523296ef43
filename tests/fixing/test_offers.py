"""Which fixes are on offer, and how a user hears of them."""

import pytest

import mlint
from tests.support import BUG, FIXABLE, script

UNSAFE = "import torch\nwith torch.no_grad() and torch.autocast('cpu'):\n    pass\n"  # ML510


def test_a_piped_run_mentions_fixes_on_standard_error(project):
    result = project.write({"a.py": FIXABLE, "b.py": UNSAFE}).mlint()
    assert result.codes == ["ML302", "ML510"]
    assert result.err == "mlint: --fix would fix 1, and --unsafe-fixes 1 more.\n"
    assert "mlint: --fix --unsafe-fixes would fix 1.\n" in project.mlint("--fix").err
    assert project.mlint("-q").err == project.run(script("mlint-flake8")).err == ""


def test_an_empty_diff_says_why(project):
    result = project.write({"a.py": UNSAFE, "b.py": BUG}).mlint("--diff")
    assert (result.status, result.out) == (1, "")
    assert "--unsafe-fixes would add 1 fix to the diff" in result.err
    assert "1 finding has no fix" in result.err


def test_unfixable_rules_are_reported_and_left_alone(project):
    project.write({"a.py": FIXABLE, "b.py": UNSAFE})
    assert "would fix 1, and" in project.mlint().err  # The cache now holds both fixes.
    result = project.configure('unfixable = ["ML3"]').mlint("--fix", "--unsafe-fixes")
    assert (result.codes, result.err) == (["ML302"], "mlint: fixed 1 finding\n")
    assert project.read("a.py") == FIXABLE and project.read("b.py") != UNSAFE
    assert (
        project.mlint("-", "--fix", "--unsafe-fixes", "--unfixable=ML5", stdin=UNSAFE).out == UNSAFE
    )


@pytest.mark.parametrize(
    ("selector", "has_fix"), [("ALL", False), ("contexts-joined-with-and", False), ("ML1", True)]
)
def test_an_unfixable_finding_carries_no_fix(project, selector, has_fix):
    project.configure(f'unfixable = ["{selector}"]')
    assert [bool(finding.fix) for finding in mlint.lint_text(UNSAFE)] == [has_fix]
