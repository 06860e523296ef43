import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import ADVISORY, BUG, FIXABLE, ROOT, notebook, posix_only

# ML201 only while `base.Module` turns out to be torch's.
USES_BASE = "from base import Module\nModule.__getattr__ = hook\n"
IS_MODULE = "from torch.nn import Module\n"


def logged(name, text=""):
    """A file that makes the test plugin note each time that it is checked."""
    return {f"{name}.py": f"{text}fault('append', 'log', '{name} ')\n"}


def checked(project, *arguments):
    """The files that a run really checks, and the paths of its findings."""
    result = project.write({"log": ""}).mlint(*arguments)
    return sorted(project.read("log").split()), result.paths


def cache_file(project):
    [path] = (project.root / ".mlint_cache").glob("*.json")
    return path


def test_only_what_an_edit_reaches_is_checked_again(project):
    project.add_plugin().write({**logged("user", USES_BASE), **logged("other", BUG)})
    assert checked(project) == (["other", "user"], ["other.py"])
    assert checked(project) == ([], ["other.py"])
    project.write(logged("base", IS_MODULE))
    assert checked(project) == (["base", "user"], ["other.py", "user.py"])
    project.write(logged("other"))
    assert checked(project) == (["other"], ["user.py"])
    project.write(logged("base", "class Module: pass\n"))
    assert checked(project) == (["base", "user"], [])
    assert checked(project, "--no-cache") == (["base", "other", "user"], [])


def test_an_edit_that_keeps_size_and_modification_time(project):
    project.write({"a.py": BUG}).mlint()
    before = os.stat("a.py")
    project.write({"a.py": BUG.replace("torch", "other")})
    os.utime("a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.mlint().status == 0


def test_settings_are_part_of_the_key(project):
    project.write({"a.py": ADVISORY, "b.py": FIXABLE + BUG.strip() + "  # noqa"})
    assert project.mlint().codes == ["ML302"]
    assert project.mlint("--strict").codes == ["ML204", "ML302"]
    assert project.mlint("--disable-noqa").codes == ["ML302", "ML201"]
    assert project.write({"requirements.txt": "torch>=2"}).mlint().codes == []


def test_the_code_of_a_plugin_is_part_of_the_key(project):
    source = (ROOT / "tests/plugin/mlint_test_plugin/no_pickle.py").read_text()
    project.write({"a.py": "import pickle\npickle.loads(x)\n"})
    assert project.mlint().status == 0
    assert "use json" in project.add_plugin("mine").write({"../site/mine.py": source}).mlint().out
    project.write({"../site/mine.py": source.replace("use json", "use safetensors")})
    assert "use safetensors" in project.mlint().out


def test_the_code_of_mlint_is_part_of_the_key(project):
    copy = project.root.parent / "copy" / "mlint"
    shutil.copytree(ROOT / "mlint", copy)
    project.env["PYTHONPATH"] = str(copy.parent)
    assert project.write({"a.py": BUG}).mlint().status == 1
    with open(copy / "suppression.py", "a") as file:
        file.write("NoqaComments.hide = lambda self, finding: True\n")
    assert project.mlint().status == 0


def test_a_cached_finding_is_whole_and_takes_the_name_of_the_run(project):
    project.write({"sub/a.py": FIXABLE, "sub/n.ipynb": notebook(*FIXABLE.split("\n", 2))}).mlint()
    written = cache_file(project).stat().st_mtime_ns
    for name in ("json", "sarif", "pretty"):
        cached = project.mlint(f"--format={name}", cwd="sub")
        assert cached.status == 1 and cached == project.mlint(
            f"--format={name}", "--no-cache", cwd="sub"
        )
    assert cache_file(project).stat().st_mtime_ns == written


def test_it_is_plain_data_that_git_ignores(project):
    project.write({"a.py": BUG}).mlint()
    assert json.loads(cache_file(project).read_text())
    project.run("git", "init")
    assert project.run("git", "status", "--porcelain").out == "?? a.py\n"


def test_cache_dir_never_hides_the_users_own_files(project):
    project.write({"a.py": BUG, "mine/notes": ""})
    project.mlint("--cache-dir=mine")
    project.mlint(env={"MLINT_CACHE_DIR": "deep/er"})
    assert len(os.listdir("mine")) == 2 and ".gitignore" not in os.listdir("mine")
    assert ".gitignore" in os.listdir("deep/er") and not os.path.exists(".mlint_cache")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"ML201", b"ML202"),
        lambda data: bytes(range(256)),
    ],
)
def test_a_corrupt_cache(project, damage):
    expected = project.write({"a.py": BUG}).mlint()
    cache_file(project).write_bytes(damage(cache_file(project).read_bytes()))
    assert project.mlint() == expected


@posix_only
def test_a_cache_that_cannot_be_written(project):
    import resource

    expected = project.write({"a.py": BUG, "file": ""}).mlint("--no-cache")
    assert project.mlint("--cache-dir=file/below") == expected
    full = project.mlint(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9)))
    assert full == expected and os.listdir(".mlint_cache") == []
    os.chmod(".mlint_cache", 0o555)
    assert project.mlint_unprivileged() == expected


def test_runs_at_the_same_time(project):
    project.write({f"{number}.py": "x = (\n" for number in range(20)})
    expected = project.mlint("--no-cache")
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda _: project.mlint(), range(6))) == [expected] * 6


def test_a_crash_is_not_remembered(project):
    project.add_plugin().write({"a.py": "fault('append', 'log', 'a ')\nfault('exit')\n"})
    assert checked(project) == checked(project) == (["a"], ["a.py"])
