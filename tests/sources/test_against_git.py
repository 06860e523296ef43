"""Seeded random trees and .gitignore files, listed by mlint's walk and by `git ls-files`."""

import os
import random

import pytest

from mlint.discovery.walk import discover
from mlint.settings.options import Options
from mlint.settings.resolver import Resolver
from tests.support import BROKEN, posix_only

pytestmark = posix_only

FOLDERS = ["a", "b", "ab", "B", "a b", "[a]", "x.py.d"]
FILES = ["a.py", "b.py", "ab.py", "1.py", "é.py", "#a.py", "!a.py", "*.py", "-.py", "].py"]
STEPS = [
    *FOLDERS,
    *FILES,
    *("*", "*", "**", "**", "***", "*.py", "*.py", "a*", "*b*", "?", "?.py", "??.py", "*a**"),
    *("[ab]", "[!a]*", "[^a-b].py", "[a-]*", "[]a].py", "[b-a]*", "[[:digit:][:upper:]]*"),
    *("\\#a.py", "\\!a.py", "\\*.py", "\\[a]", "a\\ b", "[\\]].py", "[a", "[]", "[[:no:]a]*"),
]


def random_patterns(rng):
    def pattern():
        steps = "/".join(rng.choices(STEPS, k=rng.choice([1, 1, 1, 2, 2, 3])))
        start = rng.choice(["", "", "!"]) + rng.choice(["", "", "", "/"])
        return start + steps + rng.choice(["", "", "", "", "/", "/", " ", "\\ ", "\\", "\r"])

    start = rng.choice([[], [], ["*", "!*/"], ["a/**"], ["/*", "!/a"]])
    return "\n".join(start + [pattern() for _ in range(rng.randint(1, 6))])


def random_tree(rng, top):
    paths = ["/".join([top, *rng.choices(FOLDERS[:4] * 2 + FOLDERS, k=n % 4)]) for n in range(10)]
    files = {f"{folder}/{name}": "" for folder in paths for name in rng.sample(FILES, 3)}
    return files | {f"{f}/.gitignore": random_patterns(rng) for f in [top, *rng.sample(paths, 2)]}


def git(project, *arguments, cwd="."):
    command = ("git", "--literal-pathspecs", "-c", f"core.excludesFile={os.devnull}")
    settings = ("-c", "core.ignoreCase=false", "-c", "user.name=t", "-c", "user.email=t@t")
    result = project.run(*command, *settings, *arguments, cwd=cwd)
    assert result.status == 0, result.err
    return result.out


def listed_by_git(project, top=""):
    options = ("-z", "--cached", "--others", "--exclude-standard")
    for name in git(project, "ls-files", *options, cwd=top).split("\0"):
        if name.endswith("/"):  # A nested repository.
            yield from listed_by_git(project, top + name)
        elif name.endswith(".py"):
            yield top + name


def walked(*paths):
    return discover(paths or ["."], Resolver(Options(os.getcwd())))


@pytest.mark.parametrize("seed", range(2))
def test_the_walk_lists_what_git_does(project, seed):
    rng = random.Random(seed)
    files = {}
    for number in range(100):
        files |= random_tree(rng, f"t{number}")
    git(project.write(files), "init")
    project.write({".git/info/exclude": "t1*/**/1.py\n"})
    nested = {f"t{number}/a" for number in range(12) if os.path.isdir(f"t{number}/a")}
    for top in sorted(nested):
        git(project, "init", top)
        project.write({f"{top}/.git/info/exclude": random_patterns(rng)})
    outer = [path for path in files if "/".join(path.split("/")[:2]) not in nested]
    git(project, "add", "--force", *rng.sample(outer, 100))
    expected = sorted(listed_by_git(project))
    assert len(files) / 4 < len(expected) < len(files) * 3 / 4
    assert walked() == expected
    # A walk that starts lower down reads the same rules from above.
    hidden = git(project, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
    starts = {os.path.dirname(path) for path in expected if path not in hidden.split("\0")}
    for start in rng.sample(sorted(starts), 30):
        assert walked(start) == [path for path in expected if path.startswith(f"{start}/")]


def test_a_linked_work_tree_shares_the_exclude_file(project):
    git(project, "init")
    git(project, "commit", "--allow-empty", "-m", "start")
    git(project, "worktree", "add", "../linked")
    project.write({".git/info/exclude": "b.py", "../linked/a.py": "", "../linked/b.py": ""})
    assert walked("../linked") == ["../linked/a.py"]


def test_without_git_the_patterns_alone_decide(project):
    project.write({".gitignore": "data/", **dict.fromkeys(["a.py", "data/b.py"], BROKEN)})
    git(project, "init")
    git(project, "add", "--force", "data")
    assert project.mlint().paths == ["a.py", "data/b.py"]
    assert project.mlint(env={"PATH": ""}).paths == ["a.py"]


def test_git_runs_nothing_that_the_repository_names(project):
    git(project.write({".gitignore": "a.py", "a.py": ""}), "init")
    git(project, "add", "--force", "a.py")
    git(project, "config", "core.fsmonitor", "touch ran; false")
    assert walked() == ["a.py"] and not os.path.exists("ran")
