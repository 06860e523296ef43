import subprocess

import pytest

from tests.realcode.demo import FILES


@pytest.fixture
def demo(tmp_path):
    """The arguments for a group of one repository, whose clone has moved on from the pin."""
    clone = tmp_path / "clones" / "lab+net" / "repo"
    clone.mkdir(parents=True)

    def git(*arguments):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        return subprocess.check_output(["git", *who, *arguments], cwd=clone, text=True).strip()

    git("init", "-q")
    for name, text in FILES.items():
        (clone / name).write_text(text)
    git("add", ".")
    git("commit", "-qm", "pinned")
    data = tmp_path / "data"
    data.mkdir()
    (data / "packages.txt").write_text("")
    (data / "repositories.txt").write_text(f"demo lab/net@{git('rev-parse', 'HEAD')}\n")
    git("rm", "-q", "net.py")
    git("commit", "-qm", "later")
    folders = {"--data": data, "--clones": tmp_path / "clones", "--scratch": tmp_path / "scratch"}
    return ["--only", "demo", *(f"{flag}={folder}" for flag, folder in folders.items())]
