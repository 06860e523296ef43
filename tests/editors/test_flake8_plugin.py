import pytest

from tests.support import ADVISORY, BUG, FIXABLE, PATCH, ROOT, script


def flake8(project, *arguments, **more):
    return project.run(script("flake8"), *arguments, **more)


def ours(result):
    return [code for code in result.codes if code.startswith("ML")]


def test_it_agrees_with_the_command(project):
    project.write({"a.py": f"\ufeff'é😀'; {PATCH}\r\n\f\r\n{PATCH}\r\n"})
    paths = (str(ROOT / "examples"), "a.py")
    expected = project.mlint(*paths).out
    assert expected.count("a.py:") == 2
    assert flake8(project, "--select=ML", "--jobs=2", *paths).out == expected


def test_both_tools_report_by_default(project):
    assert flake8(project, "-", stdin=BUG).codes == ["ML201", "F821"]
    assert "mlint: " in flake8(project, "--version").out


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", []),
        ("ignore = E501", []),
        ("extend-select = ML", []),
        ("select = ML2", []),
        ("extend-select = ML204", ["ML204"]),
        ("select = ML204", ["ML204"]),
    ],
)
def test_opt_in_rules_need_their_full_code(project, settings, expected):
    project.write({"a.py": ADVISORY, ".flake8": f"[flake8]\n{settings}\n"})
    assert ours(flake8(project)) == expected


def test_of_the_config_only_the_torch_version_counts(project):
    project.write({"a.py": f"{FIXABLE}{PATCH}\n{PATCH}  # mlint: ignore\n{PATCH}  # noqa\n"})
    project.configure('baseline = "b.json"').mlint("--update-baseline")
    assert ours(flake8(project)) == ["ML302", "ML201"]
    project.configure('torch-version = "2.0"\nignore = ["ML"]\nexclude = ["a.py"]')
    assert ours(flake8(project)) == ["ML201"]
    assert ours(flake8(project, "--disable-noqa")) == ["ML201"] * 3


def test_it_never_aborts_flake8(project):
    project.add_plugin().write({"a.py": "fault('raise')\n"})
    assert sorted(flake8(project).codes) == ["F821", "ML000"]
    assert "did you mean 'select'?" in flake8(project.configure("selct = []")).out
    result = flake8(project.configure("").add_plugin("absent", "broken"))
    assert sorted(result.codes) == ["F821", "ML000"] and "failed to load" in result.out
