import pytest

from mlint.settings.options import Options
from mlint.settings.resolver import Resolver
from tests.support import FIXABLE


def requires(*requirements):
    return {"pyproject.toml": f"[project]\ndependencies = {list(requirements)!r}\n"}


def poetry(constraint):
    return {"pyproject.toml": f"[tool.poetry.dependencies]\ntorch = {constraint}\n"}


DYNAMIC = '[project]\n[tool.setuptools.dynamic]\ndependencies = {file = ["r/run.txt"]}'


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, None),
        (requires("torch>=1.11"), (1, 11)),
        (requires("numpy", "Torch[opt] (>=1.9.1, <3, !=2.0)"), (1, 9)),
        (requires("torch~=2.1"), (2, 1)),
        (requires("torch==2.*"), (2, 0)),
        (requires("torch>1.10"), (1, 10)),
        (requires("torch<2"), None),
        (requires("torch"), None),
        (requires("torchvision>=2", "torch-scatter>=2", "torch_geometric>=2"), None),
        (requires('torch>=2; os_name=="nt"', 'torch>=1.8; os_name!="nt"'), (1, 8)),
        (requires('torch>=2; extra=="gpu"'), None),
        ({"pyproject.toml": '[project.optional-dependencies]\ngpu = ["torch>=2"]'}, None),
        ({"requirements.txt": "# torch==1.0\ntorch==1.13.1+cu117  # pinned\n"}, (1, 13)),
        ({"requirements.txt": "torch==2.2.0 \\\n    --hash=sha256:ab\n"}, (2, 2)),
        ({"requirements.txt": "torch==2.3\r\n".encode("utf-16")}, (2, 3)),
        ({"requirements.txt": "torch\n-r b.txt", "b.txt": "-r b.txt\ntorch>=2.4"}, (2, 4)),
        ({"requirements.txt": "torch>=what?\n"}, None),
        ({**requires("torch>=1.8"), "requirements.txt": "torch==2.0"}, (1, 8)),
        ({**requires("torch>=2"), "src/requirements.txt": "sphinx"}, (2, 0)),
        ({**requires("torch>=2"), "src/pyproject.toml": "[project]"}, None),
        ({"pyproject.toml": DYNAMIC, "r/run.txt": "torch>=1.12"}, (1, 12)),
        (poetry('"^1.13"'), (1, 13)),
        (poetry('{version = ">=2.0,<3", source = "cpu"}'), (2, 0)),
        (poetry('{version = "2.0.1", optional = true}'), None),
    ],
)
def test_the_lower_bound(project, files, expected):
    project.write(files)
    assert Resolver(Options(str(project.root))).checks_for("src/a.py").torch_version == expected


def test_from_1_11_the_exit_hang_is_opt_in(project):
    project.write({"a.py": FIXABLE, "requirements.txt": "torch>=1.11"})
    assert project.mlint().codes == []
    assert project.mlint("--strict").codes == ["ML305"]
    assert project.mlint("--select=ML305").codes == ["ML305"]
    assert project.mlint("--isolated").codes == ["ML302"]
    assert project.configure('torch-version = "1.10.2"').mlint().codes == ["ML302"]
    assert project.mlint("--torch-version=2").codes == []
