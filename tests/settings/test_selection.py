import pytest

import mlint
from tests.support import ADVISORY, BUG, PATCH

BOTH = f"{ADVISORY}{PATCH}\n"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["ML201"]),
        ({"strict": True}, ["ML204", "ML201"]),
        ({"select": ["ML2"]}, ["ML201"]),
        ({"select": ["ML2"], "strict": True}, ["ML204", "ML201"]),
        ({"select": ["ML1"], "strict": True}, []),
        ({"select": ["ML204"]}, ["ML204"]),
        ({"select": ["other-module-patch"]}, ["ML204"]),
        ({"extend_select": ["ML204"]}, ["ML204", "ML201"]),
        ({"extend_select": ["ML"]}, ["ML201"]),
        ({"ignore": ["global-module-patch"]}, []),
        ({"ignore": ["ML204"], "strict": True}, ["ML201"]),
        ({"select": ["ML201"], "ignore": ["ML"]}, ["ML201"]),
        ({"select": ["ML"], "ignore": ["ML2"]}, []),
        ({"select": ["ML201"], "ignore": ["ML201"]}, []),
        ({"select": []}, []),
        ({"select": ["ALL"]}, ["ML204", "ML201"]),
        ({"extend_select": ["ALL"], "ignore": ["ML201"]}, ["ML204"]),
        ({"select": ["ALL"], "ignore": ["ML"]}, []),
        ({"extend_select": ["ML2"], "ignore": ["ALL"]}, ["ML201"]),
        ({"select": ["ALL"], "ignore": ["ALL"]}, []),
    ],
)
def test_selection(project, options, expected):
    assert [finding.code for finding in mlint.lint_text(BOTH, **options)] == expected


@pytest.mark.parametrize(
    ("config", "flags", "expected"),
    [
        ('ignore = ["ML201"]', ["--select=ML2"], ["ML201"]),
        ('ignore = ["ML201"]', ["--ignore=ML001"], []),
        ('extend-select = ["ML204"]', ["--select=ML201"], ["ML201"]),
        ('select = ["ML201"]', ["--ignore=ML"], []),
        ('select = ["ML204"]', ["--extend-select", "ML001, ML201"], ["ML204", "ML201"]),
        ("strict = true", [], ["ML204", "ML201"]),
        ("strict = true", ["--no-strict"], ["ML201"]),
        ("strict = true", ["--isolated"], ["ML201"]),
    ],
)
def test_flags_overrule_the_config(project, config, flags, expected):
    assert project.configure(config).write({"a.py": BOTH}).mlint(*flags).codes == expected


@pytest.mark.parametrize(
    ("selector", "hint"),
    [
        ("all", "did you mean 'ALL'?"),
        ("ml3", "did you mean 'ML3'?"),
        ("snapshot", "did you mean 'live-snapshot'?"),
        ("missing-zerograd", "did you mean 'missing-zero-grad'?"),
        ("everything", "see `mlint --list-rules`"),
        ("E501", "see `mlint --list-rules`"),
    ],
)
def test_only_a_close_name_is_suggested(project, selector, hint):
    with pytest.raises(mlint.UsageError) as error:
        mlint.lint_text("", select=[selector])
    assert str(error.value) == f"select: unknown rule '{selector}'; {hint}"


def test_per_file_ignores(project):
    project.write(dict.fromkeys(["a.py", "b.py", "c.py", "tests/deep/t.py", "x/a.py"], BUG))
    project.configure('[tool.mlint.per-file-ignores]\n"tests/*" = ["ML2"]\n"a.py" = ["ML201"]')
    assert project.mlint().paths == ["b.py", "c.py"]
    assert project.mlint("--per-file-ignores", "z.py, b.py: ML001, ML2 c.py:ML0").paths == ["c.py"]
    assert project.mlint("..", cwd="tests").paths == ["../b.py", "../c.py"]
