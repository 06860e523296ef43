"""mlint as users install it. These tests download its dependencies."""

import os
import re
import shutil
import sys
import zipfile

import pytest

from tests.support import ADVISORY, BUG, ROOT, notebook, script

PACKAGES = {"mlint": "mlint", "rules": "mlint_rules", "examples": "mlint_examples"}
FILES = ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml")
AGAINST_TEAM = """\
class Net(AcmeModel):
    def __init__(self): pass
torch.save(torch.nn.ReLU(), path)
"""
GIT = ("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=0")


def succeeds(project, *command, **more):
    result = project.run(*map(str, command), **more)
    assert result.status == 0, result.out + result.err
    return result


@pytest.fixture
def clone(project):
    """A repository that holds the working tree as it is now."""
    clone = project.root.parent / "clone"
    for folder in PACKAGES:
        shutil.copytree(ROOT / folder, clone / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in FILES:
        shutil.copy(ROOT / name, clone)
    for command in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        succeeds(project, *GIT, *command, cwd=clone)
    return clone


@pytest.fixture
def team_rules(project):
    """The package that docs/plugins.md builds, cut out of that page."""
    page = (ROOT / "docs" / "plugins.md").read_text("utf-8")
    files = re.findall(r"^`([\w/.]+)`[^\n]*:\n\n```\w+\n(.*?)```", page, re.DOTALL | re.MULTILINE)
    assert len(files) == 4
    files.append(("acme_rules/__init__.py", ""))
    project.write({f"../acme/{name}": text for name, text in files})
    return project.root.parent / "acme"


def test_the_tests_of_the_documented_rules_pass(project, team_rules):
    assert "2 passed" in succeeds(project, sys.executable, "-m", "pytest", cwd=team_rules).out


def test_the_wheel_is_whole_and_works_with_plugins(project, clone, team_rules):
    sources = {
        "/".join([package, *path.relative_to(clone / folder).parts])
        for folder, package in PACKAGES.items()
        for path in (clone / folder).rglob("*")
        if path.suffix in (".py", ".typed")
    }
    succeeds(project, sys.executable, "-m", "build", "--wheel", clone)
    [wheel] = (clone / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == sources

    plugin = shutil.copytree(ROOT / "tests" / "plugin", project.root.parent / "plugin")
    packages = (wheel, plugin, team_rules)
    succeeds(project, sys.executable, "-m", "venv", "../env")
    scripts = project.root.parent / "env" / ("Scripts" if os.name == "nt" else "bin")
    succeeds(project, scripts / "python", "-m", "pip", "install", "--no-compile", *packages)

    project.write({"a.py": BUG + "import pickle\npickle.loads(x)\n"})
    assert project.run(scripts / "mlint").codes == ["ML201", "XY100"]
    assert project.run(scripts / "mlint-flake8").codes == ["ML201", "XY100"]
    assert "```python" in succeeds(project, scripts / "mlint", "--explain=ML201").out
    assert project.run(scripts / "mlint", "-", stdin=AGAINST_TEAM).codes == ["ACME2", "ACME1"]
    without_extra = project.run(scripts / "mlint-lsp")
    assert without_extra.status == 2 and "`lsp` extra" in without_extra.err


def test_real_pre_commit(project, clone, team_rules):
    revision = succeeds(project, "git", "rev-parse", "HEAD", cwd=clone).out.strip()
    config = f"repos:\n- repo: {clone.as_uri()}\n  rev: {revision}\n  hooks:\n  - id: mlint\n"
    project.write({".pre-commit-config.yaml": config, "n.ipynb": notebook(BUG), "notes.txt": BUG})
    project.write({"a.py": BUG, "old/b.py": BUG}).configure('extend-exclude = ["old"]')
    project.env["PRE_COMMIT_HOME"] = str(project.root.parent / "hooks")
    succeeds(project, *GIT, "init")
    succeeds(project, *GIT, "add", ".")

    result = project.run(script("pre-commit"), "run", "--all-files")
    reported = [line.split(":")[0] for line in result.out.splitlines() if " ML201 " in line]
    assert (result.status, reported) == (1, ["a.py", "n.ipynb"]), result.out
    succeeds(project, script("pre-commit"), "run", "--files", "old/b.py")

    # The README's set-up obeys the default baseline, and shows a warning without failing.
    [config] = re.findall(r"```yaml\n(repos:.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    config = config.replace("MLINT_URL", clone.as_uri()).replace("COMMIT_OR_TAG", revision)
    project.configure("strict = true").mlint("--update-baseline")
    project.write({".pre-commit-config.yaml": config, "new.py": ADVISORY})
    succeeds(project, *GIT, "add", ".")
    shown = succeeds(project, script("pre-commit"), "run", "--all-files").out
    assert "new.py:2:1: ML204" in shown and "ML201" not in shown

    [config] = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/plugins.md").read_text(), re.DOTALL)
    config = config.replace("MLINT_URL", clone.as_uri()).replace("COMMIT_OR_TAG", revision)
    config = config.replace("ACME_RULES_URL", team_rules.as_posix())
    project.write({".pre-commit-config.yaml": config, "team.py": AGAINST_TEAM})
    result = project.run(script("pre-commit"), "run", "--files", "team.py")
    assert result.status == 1 and re.findall(r"ACME\d", result.out) == ["ACME2", "ACME1"]
