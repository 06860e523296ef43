import os

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support import Project  # noqa: E402

# The tests start mlint hundreds of times, and without bytecode each start compiles all of it.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty repository, which is also the working directory."""
    root = tmp_path / "project"
    (root / ".git").mkdir(parents=True)
    monkeypatch.chdir(root)
    return Project(root)
