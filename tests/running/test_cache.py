import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from mlint.checking.check import Outcome, Target
from mlint.running.cache import Cache
from mlint.settings.resolver import Checks
from tests.support import ADVISORY, BUG, FIXABLE, ROOT, Project, notebook, posix_only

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


def moved(project, name):
    """A new checkout in another folder, with the cache restored into it."""
    files = {
        str(path.relative_to(project.root)): path.read_bytes()
        for path in project.root.rglob("*")
        if path.is_file()
    }
    other = Project(project.root.parent / name).write(files)
    (other.root / ".git").mkdir(exist_ok=True)
    other.env = project.env
    return other


def test_a_new_checkout_is_compared_by_content(project):
    files = {**logged("user", USES_BASE), **logged("base", IS_MODULE), **logged("other", BUG)}
    assert checked(project.add_plugin().write(files))[0] == ["base", "other", "user"]
    assert checked(project.write(files)) == ([], ["other.py", "user.py"])
    # The new stamps were noted, so the next run has nothing to read or write.
    written = cache_file(project).stat().st_mtime_ns
    assert checked(project)[0] == [] and cache_file(project).stat().st_mtime_ns == written
    elsewhere = moved(project, "else/where")
    assert checked(elsewhere) == ([], ["other.py", "user.py"])
    edited = moved(project, "edited").write(logged("base", IS_MODULE.replace("torch", "other")))
    assert checked(edited) == (["base", "user"], ["other.py"])


def test_places_in_other_files_move_with_the_checkout(project):
    helper = "import numpy as np, torch\ndef load():\n    return torch.from_numpy(np.ones(3))\n"
    user = "import torch, helper\nw = torch.nn.Parameter(helper.load())\n"
    project.add_plugin().write({"helper.py": helper, **logged("user", user)}).mlint()
    elsewhere = moved(project, "elsewhere").write({"log": ""})
    cached = elsewhere.mlint("--format=json")
    assert "helper.py" in cached.out and elsewhere.read("log") == ""
    assert cached == elsewhere.mlint("--format=json", "--no-cache")


def test_what_looked_beyond_the_project_does_not_move(project):
    # The root is a package, so its own name decides what the import means.
    project.write({"__init__.py": "", "base.py": IS_MODULE})
    assert project.write({"user.py": USES_BASE.replace("base", "project.base")}).mlint().status == 1
    renamed = moved(project, "renamed")
    os.unlink("base.py")  # Or the import would still find the old checkout.
    assert renamed.mlint().status == 0


def test_it_stays_bounded(project):
    def run(number):
        project.write({f"gone{number}.py": BUG, "edited.py": f"x = {number}", "same.py": ""})
        cache = Cache(".mlint_cache")
        checks = Checks(frozenset(), (1, number))
        targets = [Target(name, checks) for name in (f"gone{number}.py", "edited.py", "same.py")]
        assert cache.lookup(targets) == {}
        for target in targets:
            cache.store(target, Outcome())
        cache.save()
        os.unlink(f"gone{number}.py")
        return cache_file(project).stat().st_size

    sizes = [*map(run, range(30))]
    assert max(sizes) < 3 * sizes[0]


def test_a_file_that_is_edited_while_it_is_checked(project):
    project.add_plugin().write({"base.py": "", "a.py": USES_BASE})
    project.write({"a2.py": f"{USES_BASE}fault('append', 'base.py', {IS_MODULE!r})"})
    assert project.mlint("-j1", "a.py", "a2.py").status == 0
    assert project.mlint("a.py").status == 1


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
    assert project.write({"a.py": BUG}).mlint().status == 1
    written = cache_file(project).stat().st_mtime_ns
    # The same code, installed anew and elsewhere, finds the cache warm.
    project.env["PYTHONPATH"] = str(copy.parent)
    assert project.mlint().status == 1 and cache_file(project).stat().st_mtime_ns == written
    with open(copy / "checking" / "suppression.py", "a") as file:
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
