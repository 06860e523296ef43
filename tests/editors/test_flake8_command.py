"""Each editor's own arguments, and its own pattern for reading the answer."""

import re

import pytest

from tests.editors.client import Client
from tests.support import BUG, script

VS_CODE = "--format=%(row)d,%(col)d,%(code).1s,%(code)s:%(text)s"
VS_CODE_LINE = r"(?P<line>\d+),(?P<column>-?\d+),(?P<type>\w+),(?P<code>\w+\d+):([^\r\n]*)"
NVIM_LINT = "--format=%(path)s:%(row)d:%(col)d:%(code)s:%(text)s --no-show-source"
NVIM_LINT_LINE = r"[^:]+:(?P<line>\d+):(?P<column>\d+):(?P<code>[^\W_]+):(.+)"

CLIENTS = {
    "vscode": (f"{VS_CODE} {{root}}/a.py", VS_CODE_LINE),
    "vscode-notebook": (f"{VS_CODE} --stdin-display-name {{root}}/n.ipynb -", VS_CODE_LINE),
    "ale": (
        "--format=default --stdin-display-name {root}/a.py -",
        r"[a-zA-Z]?:?[^:]+:(?P<line>\d+):?(?P<column>\d+)?: (?P<code>[^\W_]+):? (.*)",
    ),
    "nvim-lint": (f"{NVIM_LINT} --stdin-display-name {{root}}/a.py -", NVIM_LINT_LINE),
    "nvim-lint-unnamed": (f"{NVIM_LINT} --stdin-display-name {{empty}} -", NVIM_LINT_LINE),
    "flycheck": (
        "--format=default --append-config {root}/tox.ini --max-complexity 9 --max-line-length 99 "
        "--stdin-display-name={root}/a.py -",
        r".*a\.py:(?P<line>\d+):(?:(?P<column>\d+):)? (?P<code>[A-Za-z]+\d+) (.*)",
    ),
    "pylsp": (
        "- --config={root}/tox.ini --exclude=build,*.pyi --extend-ignore=E203 --extend-select=B9 "
        "--filename=*.py --hang-closing --ignore=E501,W --max-complexity=9 --max-line-length=99 "
        "--indent-size=2 --select=E,E9,F --stdin-display-name a.py",
        r"(.*):(?P<line>\d*):(?P<column>\d*): (?P<code>\w*) (.*)",
    ),
}


def as_flake8(project, *arguments, **more):
    return project.run(script("mlint-flake8"), *arguments, **more)


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize(("text", "code"), [(BUG, "ML201"), ("x = 1\n)\n", "E999")])
def test_clients(project, client, text, code):
    arguments, pattern = CLIENTS[client]
    project.write({"a.py": text, "tox.ini": "[flake8]\nselect = E\n"})
    arguments = [each.format(root=project.root, empty="") for each in arguments.split()]
    result = as_flake8(project, *arguments, stdin=text)
    assert (result.status, result.err) == (1, "")
    match = re.fullmatch(pattern, result.out.removesuffix("\n"))
    assert match.group("line", "column", "code") == ("2", "1", code)


def test_version_probes(project):
    version = as_flake8(project, "--version").out
    assert version.startswith("7.0.0 (mlint: ")
    assert re.search(r"(\d+)\.(\d+)(\.(\d+))?", version)[0] == version.split(" ")[0]


@pytest.mark.parametrize(
    "flag",
    ["--ignore=E501,ML2", "--select=E,ML001", "--exclude=a.py", "--per-file-ignores=a.py:F401,ML"],
)
def test_what_is_meant_for_mlint_still_counts(project, flag):
    result = as_flake8(project, flag, "--stdin-display-name=a.py", "-", stdin=BUG)
    assert (result.status, result.out, result.err) == (0, "", "")


def test_an_error_at_the_end_lies_within_the_file(project):
    assert as_flake8(project, "-", stdin="if x:\n").found[0].startswith("stdin:1:")


def test_real_python_lsp_server(project):
    project.write({"a.py": BUG, "setup.cfg": "[flake8]\nmax-line-length = 99\nignore = E203\n"})
    plugins = {name: {"enabled": False} for name in ("pyflakes", "pycodestyle", "mccabe")}
    plugins["flake8"] = {"enabled": True, "executable": script("mlint-flake8")}
    settings = {"pylsp": {"configurationSources": ["flake8"], "plugins": plugins}}
    with Client(project, script("pylsp")) as client:
        client.notify("workspace/didChangeConfiguration", settings=settings)
        [diagnostic] = client.diagnostics(client.open("a.py", BUG))
    assert diagnostic["code"] == "ML201"
    assert diagnostic["range"]["start"] == {"line": 1, "character": 0}
