"""--show-files and --show-settings."""

import re

from tests.support import BROKEN


def blocks(result):
    """The rows of each block, by its heading."""
    assert result.status == 0, result.err
    split = (block.splitlines() for block in result.out.split("\n\n"))
    return {lines[0]: [re.sub(" +", " ", line.strip()) for line in lines[1:]] for lines in split}


def test_show_files_lists_what_a_run_checks(project):
    project.write(dict.fromkeys(["a.py", "p/n.ipynb", "old/b.py", "made.py", "c.txt"], BROKEN))
    project.write({".gitignore": "made.py"}).configure('extend-exclude = ["old"]')
    result = project.mlint("--show-files")
    assert (result.status, result.out.split()) == (0, ["a.py", "p/n.ipynb"])
    assert not (project.root / ".mlint_cache").exists()
    assert project.mlint().paths == result.out.split()
    assert project.mlint("--show-files", "--force-exclude", "old/b.py", "c.txt").out == "c.txt\n"


def test_show_settings_names_the_source_of_each(project):
    project.write(dict.fromkeys(["a.py", "b.py", "tests/t.py", "own/c.py"], ""))
    project.configure('ignore = ["ML1"]\nfail-on = "error"\nper-file-ignores = {tests = ["ALL"]}')
    project.write({"requirements.txt": "torch>=1.13\n", ".mlint-baseline.json": ""})
    project.write({"own/pyproject.toml": '[tool.mlint]\ntorch-version = "2.1"\nbaseline = ""'})
    shown = blocks(project.mlint("--show-settings", "--unfixable=ML3", "--no-strict"))
    top = shown["Settings for a.py and 1 more file"]
    assert {
        "config pyproject.toml",
        "ignore ML1 (from pyproject.toml)",
        "strict false (from --no-strict)",
        "unfixable ML3 (from --unfixable)",
        "torch-version 1.13 (from requirements.txt)",
        "fail-on error (from pyproject.toml)",
        "baseline .mlint-baseline.json",
    } <= set(top)
    assert top[1].startswith("rules on ML201, ") and top[2].startswith("rules off ML001, ML101, ")
    assert {"rules on none", "per-file-ignores tests: ALL (from pyproject.toml)"} <= set(
        shown["Settings for tests/t.py"]
    )
    assert {
        "config own/pyproject.toml",
        "torch-version 2.1 (from the torch-version setting)",
        "fail-on warning",
        "baseline none (from own/pyproject.toml)",
    } <= set(shown["Settings for own/c.py"])


def test_show_settings_says_why_a_walk_skips_a_file(project):
    names = ["a.py", "old/b.py", "made.py", "c.txt", "._d.py"]
    project.write({**dict.fromkeys(names, ""), ".gitignore": "made.py"})
    shown = project.mlint("--show-settings", "--extend-exclude=ol?", *names).out
    assert re.findall("(.+) is skipped unless it is named: (.+)", shown) == [
        ("old/b.py", "the exclude pattern 'ol?' matches old."),
        ("made.py", "git ignores it, or it lies in an environment or behind a link."),
        ("c.txt", "a walk takes only .py and .ipynb files."),
        ("._d.py", "its name is that of an editor's or the system's scratch file."),
    ]


def test_show_settings_with_no_files_and_no_settings(project):
    [rows] = blocks(project.mlint("--show-settings")).values()
    assert "config none" in rows and any(row.startswith("torch-version any") for row in rows)
