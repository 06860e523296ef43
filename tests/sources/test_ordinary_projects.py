import os
from pathlib import Path

import pytest

import mlint
from mlint.settings.config_file import read_toml
from tests.support import BUG, code_cell, notebook, posix_only

PARAMETER = "import numpy as np, torch\nw = torch.nn.Parameter(torch.from_numpy(np.ones(3)))\n"
PROJECTS = read_toml(str(Path(__file__).with_name("ordinary_projects.toml")))


def lay_out(project, name, content):
    def expanded(text):
        return text.replace("BUG", BUG).replace("PARAMETER", PARAMETER)

    match content:
        case str(text):
            project.write({name: expanded(text)})
        case list(sources):
            cells = (expanded(s) if s else {**code_cell(""), "source": None} for s in sources)
            project.write({name: notebook(*cells)})
        case {"link": target}:
            os.symlink(target, name)
        case {"git": True}:
            project.run("git", "init", name)


@posix_only
@pytest.mark.parametrize("name", PROJECTS)
def test_an_ordinary_project(project, name):
    for path, content in PROJECTS[name]["files"].items():
        lay_out(project, path, content)
    found = [f"{finding.path} {finding.code}" for finding in mlint.lint_paths(".")]
    assert found == PROJECTS[name]["expect"]
