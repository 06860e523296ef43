import os

import pytest

from tests.support import BROKEN, linux_only, notebook, posix_only


def broken(*names):
    return dict.fromkeys(names, BROKEN)


def test_a_walk_skips_environments_and_tool_folders(project):
    skipped = [".git/a.py", ".tox/a.py", "lib/site-packages/a.py", "a.txt", "e/a.py", "c/a.py"]
    project.write(broken(*skipped, ".ipynb_checkpoints/a.ipynb", "build/a.py", "env/a.py"))
    project.write({"e/pyvenv.cfg": "", "c/conda-meta/history": "", "n.ipynb": notebook(BROKEN)})
    assert project.mlint().paths == ["build/a.py", "env/a.py", "n.ipynb"]
    named = ["a.txt", "e", "lib/site-packages"]
    assert project.mlint(*named).paths == ["a.txt", "e/a.py", "lib/site-packages/a.py"]


def test_gitignore(project):
    project.write(broken("gen_a.py", "gen_keep.py", "out/a.py", "src/out/a.py", "src/gen_b.py"))
    project.write(broken("src/gen_c.py", "src/local.py", "local.py", "mine.py"))
    project.write({".gitignore": "\ufeffgen_*.py\r\n!gen_keep.py\r\n/out/\r\n!\r\n[z-a]\r\n"})
    project.write({"src/.gitignore": "local.py\n!gen_c.py\n", ".git/info/exclude": "mine.py\n"})
    assert project.mlint().paths == ["gen_keep.py", "local.py", "src/gen_c.py", "src/out/a.py"]
    assert project.mlint(cwd="src").paths == ["gen_c.py", "out/a.py"]
    assert project.mlint("out", "gen_a.py").paths == ["gen_a.py", "out/a.py"]


@pytest.mark.parametrize(
    ("pattern", "left"),
    [
        ("gen", ["a_pb2.py", "src/b_pb2.py"]),
        ("./gen/", ["a_pb2.py", "src/b_pb2.py", "src/gen/d.py"]),
        ("/gen", ["a_pb2.py", "src/b_pb2.py", "src/gen/d.py"]),
        ("src\\gen", ["a_pb2.py", "gen/c.py", "src/b_pb2.py"]),
        ("*_pb2.py", ["gen/c.py", "src/gen/d.py"]),
        ("**/gen/**", ["a_pb2.py", "src/b_pb2.py"]),
        ("project", ["a_pb2.py", "gen/c.py", "src/b_pb2.py", "src/gen/d.py"]),
    ],
)
def test_a_walk_and_force_exclude_agree(project, pattern, left):
    files = broken("a_pb2.py", "src/b_pb2.py", "gen/c.py", "src/gen/d.py")
    project.write(files).configure(f"extend-exclude = ['{pattern}']")
    assert project.mlint().paths == left
    assert project.mlint("--force-exclude", *files).paths == left


def test_exclude_replaces_the_defaults_and_extend_exclude_adds(project):
    project.write(broken("a.py", "b.py", ".tox/c.py")).configure('exclude = ["a.py"]')
    assert project.mlint().paths == [".tox/c.py", "b.py"]
    assert project.mlint("a.py").paths == ["a.py"]
    assert project.mlint("--exclude=b.py,.tox").paths == ["a.py"]
    assert project.mlint("--extend-exclude=b.py").paths == [".tox/c.py"]


def test_when_every_named_file_is_excluded_the_run_is_silent(project):
    project.write(broken("old/a.py")).configure('exclude = ["old"]')
    for arguments in (["old/a.py"], ["-", "--stdin-display-name=old/a.py"]):
        result = project.mlint("--force-exclude", *arguments, stdin=BROKEN)
        assert (result.status, result.out, result.err) == (0, "", "")


@posix_only
def test_links_and_pipes(project):
    project.write(broken("real/a.py"))
    for name, target in {"real/up": "..", "loop.py": "loop.py", "dangling.py": "gone"}.items():
        os.symlink(target, name)
    os.symlink("real/a.py", "link.py")
    for name in ("pipe.py", "pyproject.toml", ".gitignore", "requirements.txt"):
        os.mkfifo(name)
    result = project.mlint()
    assert result.paths == ["dangling.py", "link.py", "loop.py", "pipe.py", "real/a.py"]
    for cause in ("link leads nowhere", "levels of symbolic links", "not a regular file"):
        assert cause in result.out


@posix_only
def test_unreadable_files_and_folders(project):
    project.write(broken("a.py", "locked/b.py", "z.py"))
    os.chmod("a.py", 0)
    os.chmod("locked", 0)
    result = project.mlint_unprivileged()
    os.chmod("locked", 0o700)
    assert result.found == ["a.py:1:1 E902", "locked:1:1 E902", "z.py:1:5 E999"]
    assert result.out.count("Permission denied") == 2


def test_a_file_that_vanishes_during_the_run(project):
    project.add_plugin().write({"a.py": "fault('delete', 'b.py')", **broken("b.py", "c.py")})
    assert project.mlint("--jobs=1").found == ["b.py:1:1 E902", "c.py:1:5 E999"]


@linux_only
def test_a_name_that_is_not_utf8(project):
    project.write(broken(os.fsdecode(b"caf\xe9.py")))
    assert project.mlint().paths == project.mlint().paths == ["caf\\xe9.py"]
    for name in ("json", "sarif", "github", "gitlab", "junit", "pretty"):
        result = project.mlint(f"--format={name}")
        assert result.status == 1 and "caf" in result.out


def test_output_is_utf8_unless_stdout_is_ascii(project):
    project.write(broken("é模.py"))
    assert project.mlint(env={"PYTHONIOENCODING": "cp1252"}).paths == ["é模.py"]
    assert project.mlint(env={"PYTHONIOENCODING": "ascii"}).paths == ["\\xe9\\u6a21.py"]
    assert project.mlint("--format=pretty", env={"PYTHONIOENCODING": "ascii"}).raw.isascii()


def test_droppings_are_not_source(project):
    droppings = ["._a.py", "sub/.#a.py", ".~n.ipynb", ".virtual_documents/n.ipynb"]
    project.write(broken(*droppings, ".hidden.py", "_a.py"))
    assert project.mlint().paths == [".hidden.py", "_a.py"]
    assert project.mlint("--force-exclude", *droppings).status == 0
    assert project.mlint("._a.py").paths == ["._a.py"]
