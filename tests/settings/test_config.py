import pytest

import mlint
from tests.support import BUG

QUIET = '[tool.mlint]\nignore = ["ML201"]\n'


def test_each_file_follows_its_nearest_table(project):
    project.write(dict.fromkeys(["a.py", "own/b.py", "inherits/c.py"], BUG))
    project.write({"pyproject.toml": QUIET, "own/pyproject.toml": "[tool.mlint]\n"})
    project.write({"inherits/pyproject.toml": "[tool.other]\n"})
    assert project.mlint().paths == ["own/b.py"]
    assert project.mlint("../a.py", cwd="own").paths == []
    assert project.mlint("-", "--stdin-display-name=own/new.py", stdin=BUG).paths == ["own/new.py"]
    assert project.mlint("-", stdin=BUG).paths == []


@pytest.mark.parametrize("content", [QUIET, 'ignore = ["ML201"]'])
def test_a_named_config_replaces_the_nearest(project, content):
    project.write({"a.py": BUG, "ci/lint.toml": content}).configure("bad-key = 1")
    assert project.mlint("--config=ci/lint.toml").status == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("selct = []", "tool.mlint.selct: unknown key; did you mean 'select'?"),
        ("extend_select = []", "did you mean 'extend-select'?"),
        ("line-length = 1", "unknown key; expected one of select, extend-select, "),
        ('select = "ML1"', "tool.mlint.select: expected a list of strings"),
        ('ignore = ["ML2011"]', "tool.mlint.ignore: unknown rule 'ML2011'; did you mean 'ML201'?"),
        ('strict = "yes"', "tool.mlint.strict: expected true or false, not 'yes'"),
        ("exclude = [1]", "tool.mlint.exclude: expected a list of strings"),
        ("torch-version = 1.10", 'torch-version: expected a version string such as "1.10"'),
        ("baseline = true", "tool.mlint.baseline: expected a path, not true"),
        ('per-file-ignores = ["a"]', "tool.mlint.per-file-ignores: expected a table"),
        ('per-file-ignores = {a = ["X1"]}', "per-file-ignores: 'a': unknown rule 'X1'"),
        ("select = [", "not valid TOML"),
    ],
)
def test_errors_name_the_file_and_the_key(project, settings, message):
    project.write({"sub/a.py": "", "sub/pyproject.toml": f"[tool.mlint]\n{settings}"})
    with pytest.raises(mlint.UsageError, match=r"^sub.pyproject\.toml: ") as error:
        mlint.lint_paths(".")
    assert message in str(error.value)


def test_broken_toml_that_is_not_mlints_is_mentioned_once(project):
    template = "[tool.poetry.dependencies]\nmlint = '*'\n{% if x %}\n[tool.mlint-x]\n# tool.mlint"
    project.write({"t/pyproject.toml": template, "t/a.py": BUG, "t/sub/b.py": BUG})
    project.configure("per-file-ignores = {'b.py' = ['ML201']}")
    for _ in ("cold", "cached"):
        result = project.mlint()
        assert result.paths == ["t/a.py"]
        assert result.err.count("pyproject.toml: not valid TOML") == 1 and "line 3" in result.err


@pytest.mark.parametrize(
    "ours",
    [
        "[tool.mlint.per-file-ignores]",
        ' [ "tool" . mlint ]',
        "[tool.mlint",
        "tool.mlint.strict = true",
        "[tool]\nother.x = 1\nmlint = {strict = true}",
    ],
)
def test_broken_toml_with_mlints_settings_stops_the_run(project, ours):
    project.write({"pyproject.toml": f"{ours}\n<<<<<<< HEAD\n", "a.py": ""})
    with pytest.raises(mlint.UsageError, match="not valid TOML"):
        mlint.lint_paths(".")


def test_a_bad_config_exits_with_2_even_under_exit_zero(project):
    result = project.configure("selct = []").write({"a.py": BUG}).mlint("--exit-zero")
    assert (result.status, result.out) == (2, "")
    assert "pyproject.toml: tool.mlint.selct" in result.err
