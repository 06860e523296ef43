"""The default baseline, and entries that have gone stale."""

import json
import os
import re
import shlex

from tests.support import ADVISORY, BROKEN, BUG, PATCH, ROOT

DEFAULT = ".mlint-baseline.json"


def listed(project, name=DEFAULT):
    rows = json.loads(project.read(name))["findings"]
    return [" ".join(filter(None, (row["path"], row["code"], row["scope"]))) for row in rows]


def test_the_readmes_command_is_all_that_it_takes(project):
    [command] = re.findall("^mlint .*--update-baseline.*", (ROOT / "README.md").read_text(), re.M)
    project.write({"a.py": BUG, "src/b.py": BUG})
    assert project.mlint(*shlex.split(command, comments=True)[1:]).status == 0
    assert listed(project) == ["a.py ML201", "src/b.py ML201"]
    for result in (project.mlint(), project.mlint("--force-exclude", "b.py", cwd="src")):
        assert (result.status, result.out, result.err) == (0, "", "")
    assert (
        project.mlint("--no-baseline").codes == project.mlint("--isolated").codes == ["ML201"] * 2
    )


def test_the_default_baseline_is_begun_at_the_top_of_the_project(project):
    project.write({"src/b.py": BUG, "../other/deep/c.py": BUG, "../other/d.py": BUG})
    project.mlint("--update-baseline", ".", "../../other", cwd="src")
    assert listed(project) == ["src/b.py ML201"]
    assert listed(project, f"../other/{DEFAULT}") == ["d.py ML201", "deep/c.py ML201"]


def test_no_default_baseline_is_begun_beside_a_named_one(project):
    project.write({"a.py": BUG, "old/b.py": BUG})
    project.write({"old/pyproject.toml": '[tool.mlint]\nbaseline = "known.json"'})
    assert project.mlint("--update-baseline").paths == ["a.py"]
    assert not (project.root / DEFAULT).exists()


def test_a_baseline_that_plain_runs_would_not_read_is_pointed_out(project):
    flags = ("--baseline=known.json", "--update-baseline")
    assert "only runs with --baseline will read known.json" in project.mlint(*flags).err
    assert "only runs" not in project.configure('baseline = "known.json"').mlint(*flags).err


def test_stale_entries_are_counted_failed_on_and_dropped(project):
    first, second = f"def first():\n    {PATCH}\n", f"def second():\n    {PATCH}\n"
    project.write({"a.py": first + second, "b.py": BUG, "gone.py": BUG, "moved.py": first})
    project.mlint("--update-baseline")
    project.write({"a.py": second, "b.py": "", "moved.py": second})
    os.unlink("gone.py")

    result = project.mlint()
    assert (result.status, result.out) == (0, "")
    assert f"{DEFAULT} has 3 stale entries" in result.err and "--prune-baseline" in result.err
    result = project.mlint("--fail-on-stale", "--format=json", "b.py")
    assert (result.status, result.json) == (1, [])
    assert f"b.py: stale baseline entry: ML201 {PATCH}\n" in result.err
    assert "has 1 stale entry," in result.err
    assert project.configure("fail-on-stale = true").mlint().status == 1
    assert project.mlint("--no-fail-on-stale").status == 0

    result = project.write({"new.py": BUG}).mlint("--prune-baseline")
    assert (result.status, result.paths) == (1, ["new.py"])
    assert "dropped 3 stale entries" in result.err
    assert listed(project) == ["a.py ML201 second", "moved.py ML201 first"]
    result = project.write({"b.py": BUG}).mlint()
    assert (result.paths, result.err) == (["b.py", "new.py"], "")


def test_an_entry_is_not_stale_if_the_run_could_not_have_found_it(project):
    project.write({"opt.py": ADVISORY, "broken.py": BUG, "old/a.py": BUG, "ignored.py": BUG})
    project.write({"e\u0301.py": BUG}).mlint("--update-baseline", "--strict")
    before = project.write({"broken.py": BROKEN}).read(DEFAULT)
    flags = ("--exclude=old,e*", "--per-file-ignores=ignored.py:ML2")
    assert "dropped 0 stale entries" in project.mlint("--prune-baseline", *flags).err
    assert project.read(DEFAULT) == before
    result = project.mlint("-", "--stdin-display-name=ignored.py", "--fail-on-stale")
    assert (result.status, result.err) == (0, "")


def test_the_entries_of_the_last_file_go_stale_too(project):
    project.write({"a.py": BUG}).mlint("--update-baseline")
    os.unlink("a.py")
    assert "dropped 1 stale entry" in project.mlint("--prune-baseline").err
    assert listed(project) == []
