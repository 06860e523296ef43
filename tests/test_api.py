from pathlib import Path

import pytest

import mlint
from tests.support import BROKEN, BUG


def test_what_is_exported():
    assert sorted(mlint.__all__) == ["Finding", "UsageError", "lint_paths", "lint_text"]
    assert all(getattr(mlint, name).__name__ == name for name in mlint.__all__)
    assert not hasattr(mlint, "Run")


def test_lint_text(project):
    [finding] = mlint.lint_text(BUG, Path("a.py"))
    assert isinstance(finding, mlint.Finding)
    assert (finding.path, finding.line, finding.column, finding.code) == ("a.py", 2, 1, "ML201")


@pytest.mark.parametrize("jobs", [None, 2])
def test_lint_paths_agrees_with_the_command(project, jobs):
    project.write({"a.py": BUG, "b/c.py": BROKEN, "d.py": BUG}).configure('exclude = ["d.py"]')
    findings = mlint.lint_paths([Path(), "gone.py"], jobs=jobs)
    assert not (project.root / ".mlint_cache").exists()
    printed = [f"{f.path}:{f.line}:{f.column}: {f.code} {f.message}" for f in findings]
    assert len(printed) == 3 and printed == project.mlint(".", "gone.py").out.splitlines()


def test_isolated_and_bad_settings(project):
    project.configure('ignore = ["ML"]')
    assert not mlint.lint_text(BUG) and mlint.lint_text(BUG, isolated=True)
    with pytest.raises(mlint.UsageError, match="select: unknown rule 'Q1'"):
        mlint.lint_text("", select=["Q1"])
    with pytest.raises(mlint.UsageError, match="jobs"):
        mlint.lint_paths(".", jobs=0)
