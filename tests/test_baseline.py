import codecs
import json
import os

import pytest

import mlint
from tests.support import ADVISORY, BROKEN, BUG, PATCH, linux_only, notebook

KNOWN = """\
import torch
class Patcher:
    def install(self, on):
        if on: torch.nn.Module.__getattr__ = make('a', .5, [1.,2])  # why
"""
REFORMATTED = """\
import torch

x = 1


class Patcher:
  def install(self, on):
    if on:
      torch.nn.Module.__getattr__ = (
        make(
          "a",  # a comment
          0.5,
          [1.0, 2],
        )
      )
"""
FIRST_VERSION = """\
{
  "version": 1,
  "findings": [
    {"path": "src/a.py", "code": "ML201", "scope": "Patcher.install", \
"statement": "torch.nn.Module.__getattr__ = make('a', .5, [1.,2])"}
  ]
}
"""


@pytest.fixture
def project(project):
    return project.configure('baseline = "known.json"')


def listed(project):
    return [
        (row["path"], row["code"]) for row in json.loads(project.read("known.json"))["findings"]
    ]


def lines(project, text):
    return [finding.line for finding in mlint.lint_text(text, project.root / "src" / "a.py")]


def test_the_file_that_is_written(project):
    result = project.write({"src/a.py": KNOWN}).mlint("--update-baseline", cwd="src")
    assert (result.status, result.out) == (0, "")
    assert project.read("known.json") == FIRST_VERSION
    assert project.mlint().status == 0
    assert project.mlint("--no-baseline").codes == ["ML201"]


def test_it_survives_moves_and_reformatting(project):
    project.write({"known.json": FIRST_VERSION})
    assert lines(project, REFORMATTED) == []
    assert lines(project, REFORMATTED.replace("install", "renamed")) == []
    assert lines(project, REFORMATTED.replace("make", "other")) == [9]


def test_a_second_copy_is_reported_in_the_new_place(project):
    project.write({"known.json": FIRST_VERSION})
    copy = "def new():\n    torch.nn.Module.__getattr__ = make('a', .5, [1.,2])\n"
    assert lines(project, copy + KNOWN) == [2]
    assert lines(project, KNOWN + KNOWN.splitlines()[-1]) == [5]
    assert len(mlint.lint_text(KNOWN, "another.py")) == 1


def test_an_update_keeps_what_it_did_not_check(project):
    project.write({"a.py": BUG, "b.py": BUG + ADVISORY, "c.py": BUG, "d.py": BUG, "e.py": BUG})
    project.mlint("--update-baseline", "--strict")
    project.write({"a.py": "", "c.py": BUG + BROKEN})
    os.unlink("d.py")
    result = project.mlint("--update-baseline", "a.py", "b.py", "c.py")
    assert (result.status, result.codes) == (1, ["E999"])
    kept = [("b.py", "ML201"), ("b.py", "ML204"), ("c.py", "ML201")]
    assert listed(project) == [*kept, ("d.py", "ML201"), ("e.py", "ML201")]
    project.mlint("--update-baseline")
    assert listed(project) == [*kept, ("e.py", "ML201")]


def test_the_flag_and_a_notebook_whose_cells_move(project):
    project.write({"n.ipynb": notebook(BUG)}).mlint("--baseline=ci/b.json", "--update-baseline")
    project.write({"n.ipynb": notebook("x = 1", BUG, f"\n\n{PATCH}")})
    assert project.mlint("--baseline=ci/b.json").found == ["n.ipynb:3:1 ML201"]


@linux_only
def test_awkward_names_and_a_project_reached_through_a_link(project):
    project.write({os.fsdecode(b"\xff.py"): BUG, "e\u0301.py": BUG}).mlint("--update-baseline")
    os.rename("e\u0301.py", "\u00e9.py")
    os.symlink(project.root, "../link")
    assert project.mlint("../link", "--baseline=known.json").status == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<<<<<<< HEAD", "not valid JSON"),
        ("[]", "not an mlint baseline"),
        ('{"version": 2}', "version 2 needs a newer mlint"),
        ('{"version": 1, "findings": [{"path": "a"}]}', 'entry 1 has no "code"'),
    ],
)
def test_a_bad_baseline_is_refused_and_never_overwritten(project, content, message):
    project.write({"a.py": "", "known.json": content})
    for flags in ([], ["--update-baseline"]):
        result = project.mlint(*flags)
        assert result.status == 2 and f"baseline known.json: {message}" in result.err
    assert project.read("known.json") == content


def test_a_missing_baseline_is_an_error(project):
    result = project.write({"a.py": ""}).mlint()
    assert result.status == 2 and "--update-baseline" in result.err


@pytest.mark.parametrize("bom", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_kind_of_file_as_windows_saves_it(project, bom, line_end):
    files = {
        "pyproject.toml": '[tool.mlint]\nbaseline = "déjà vu.json"\nstrict = true\n',
        "déjà vu.json": FIRST_VERSION.replace("src/", "sé c/"),
        "sé c/a.py": KNOWN + ADVISORY,
        "sé c/n b.ipynb": notebook(BUG.replace("\n", line_end)),
    }
    for name, text in files.items():
        project.write({f"mon été/{name}": bom + text.replace("\n", line_end).encode()})
    assert project.mlint(cwd="mon été").found == ["sé c/a.py:6:1 ML204", "sé c/n b.ipynb:2:1 ML201"]
