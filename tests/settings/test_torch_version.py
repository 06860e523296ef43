import pytest

from mlint.settings.options import Options
from mlint.settings.resolver import Resolver
from tests.support import FIXABLE


def requires(*requirements):
    return {"pyproject.toml": f"[project]\ndependencies = {list(requirements)!r}\n"}


def poetry(constraint):
    return {"pyproject.toml": f"[tool.poetry.dependencies]\ntorch = {constraint}\n"}


def locked(*versions, name="uv.lock"):
    packages = [("numpy", "1.0"), *(("torch", each) for each in versions), ("torchvision", "0.1")]
    rows = (f'[[package]]\nname = "{name}"\nversion = "{each}"\n' for name, each in packages)
    return {name: "version = 1\n\n" + "\n".join(rows)}


def conda(*lines):
    return {"environment.yml": "channels:\n- pytorch\ndependencies:\n- " + "\n- ".join(lines)}


WHEEL = "https://example.org/cu118/torch-2.1.0%2Bcu118-cp310-cp310-linux_x86_64.whl"
WORKSPACE = {"pyproject.toml": "[tool.uv.workspace]", "src/pyproject.toml": "[project]"}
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
        (poetry('"^2.1 || ~1.9"'), (1, 9)),
        (poetry(f'[{{version = "2.2", platform = "darwin"}}, {{url = "{WHEEL}"}}]'), (2, 1)),
        (poetry('"*"'), None),
        ({"requirements.txt": "torch==1.13.1+cu117 -f ./wheels\n"}, (1, 13)),
        ({"requirements.txt": "torch >= 2.1.0+cpu\t--index-url ./cpu,3"}, (2, 1)),
        ({"requirements.txt": f"--find-links {WHEEL}\ntorch"}, None),
        ({"requirements.txt": f"torch @ {WHEEL}"}, (2, 1)),
        ({"requirements.txt": WHEEL}, (2, 1)),
        ({"requirements.txt": "torch @ git+https://example.org/pytorch@4f1"}, None),
        ({"requirements.txt": "pytorch=1.12.1=py3.9_cuda11.3_0\npytorch-cuda=11.3"}, (1, 12)),
        ({"requirements.txt": "torch>=1.8\ntorch==2.1.0\n"}, (2, 1)),
        ({"requirements.txt": "torch>=1.8\n-c c/pins.txt", "c/pins.txt": "torch==2.1"}, (2, 1)),
        (requires("torch>=1.8", 'torch>=2.2; python_version>="3.12"'), (1, 8)),
        (requires('torch>=2; os_name=="nt"', 'torch; os_name!="nt"'), None),
        ({**requires("torch"), **locked("2.5.1+cpu")}, (2, 5)),
        ({**requires("torch>=1.8"), **locked("2.5.1")}, (1, 8)),
        (locked("2.5.1", "1.10.2", name="poetry.lock"), (1, 10)),
        (locked(), None),
        ({**WORKSPACE, **locked("2.5.1")}, (2, 5)),
        ({"src/pyproject.toml": "[project]", **locked("2.5.1")}, None),
        (conda("python=3.9", "pytorch=2.0.1=py3.9_cuda11.7_0", "pytorch-cuda=11.7"), (2, 0)),
        (conda("'pytorch::pytorch >=1.12,<2'  # pinned"), (1, 12)),
        (conda("pytorch-gpu 1.13.*"), (1, 13)),
        (conda("pytorch", "pytorch-lightning=2.0"), None),
        (conda("pip", "pip:\n  - numpy\n  - torch==2.2.0 -f ./wheels"), (2, 2)),
        ({**conda("pip: [-r r/gpu.txt]"), "r/gpu.txt": "torch~=2.3"}, (2, 3)),
        ({"uv.lock": "[[package]] \r\nname = 'torch'  \r\n \r\nversion = '2.5.1' \r\n"}, (2, 5)),
    ],
)
def test_the_lower_bound(project, files, expected):
    project.write(files)
    assert Resolver(Options(str(project.root))).checks_for("src/a.py").torch_version == expected


def test_a_broken_environment_file_is_mentioned(project):
    resolver = Resolver(Options(str(project.write(conda("pytorch=2.0", "{{ broken")).root)))
    assert resolver.checks_for("a.py").torch_version is None
    assert resolver.notes == ["environment.yml: not valid YAML, so its torch version is not used"]


def test_the_bound_says_where_it_came_from(project):
    def origin(**flags):
        root = str(project.root)
        return Resolver(Options(root, **flags)).torch_in(root).origin

    steps = {
        "environment.yml": conda("pytorch=2.0"),
        "uv.lock": locked("2.1"),
        "base.txt": {"requirements.txt": "torch>=1\n-r base.txt", "base.txt": "torch>=2"},
        "pyproject.toml": requires("torch>=2"),
        "the torch-version setting": {"pyproject.toml": "tool.mlint.torch-version = '2'"},
    }
    for expected, files in steps.items():
        project.write(files)
        assert origin() == expected
    assert origin(torch_version=(2, 0)) == "--torch-version"


def test_from_1_11_the_exit_hang_is_opt_in(project):
    project.write({"a.py": FIXABLE, "requirements.txt": "torch>=1.11"})
    assert project.mlint().codes == []
    assert project.mlint("--strict").codes == ["ML305"]
    assert project.mlint("--select=ML305").codes == ["ML305"]
    assert project.mlint("--isolated").codes == ["ML302"]
    assert project.configure('torch-version = "1.10.2"').mlint().codes == ["ML302"]
    assert project.mlint("--torch-version=2").codes == []
