"""How edits are applied. Most use the test plugin, whose fixes can be made to go wrong."""

import codecs
import json
import os
import shutil

import pytest

from tests.support import FIXABLE, code_cell, markdown_cell, notebook, posix_only


@pytest.fixture
def project(project):
    return project.add_plugin()


def test_a_built_in_fix_settles(project):
    result = project.write({"a.py": FIXABLE}).mlint("--fix")
    assert (result.status, result.out, result.err) == (0, "", "mlint: fixed 1 finding\n")
    assert ".clone()" in project.read("a.py")
    before = os.stat("a.py")
    assert project.mlint("--fix").err == ""
    assert (os.stat("a.py").st_ino, os.stat("a.py").st_mtime) == (before.st_ino, before.st_mtime)


def test_safe_and_unsafe(project):
    project.write({"a.py": "old()\nrisky()\nrisky()\n"})
    assert "--fix would fix 1, and --unsafe-fixes 2 more." in project.mlint("--format=pretty").out
    assert "changes nothing without --fix" in project.mlint("--unsafe-fixes").err
    assert project.mlint("--fix").found == ["a.py:2:1 XY300", "a.py:3:1 XY300"]
    assert "--fix --unsafe-fixes would fix 2." in project.mlint("--format=pretty").out
    assert project.mlint("--fix", "--unsafe-fixes").status == 0
    assert project.read("a.py") == "new()\nbold()\nbold()\n"


def test_shared_overlapping_and_follow_on_fixes(project):
    project.write({"a.py": "x = imports()\nimports(outer(outer(older())))\n"})
    assert project.mlint("--fix").status == 0
    assert project.read("a.py") == "import shared\nx = shared.new()\nshared.new(new())\n"


def test_everything_but_the_edit_is_kept(project):
    texts = {
        "utf-8-sig": "splits()\r\n'é😀'; old()  # note\r\n",
        "latin-1": "# coding: latin-1\r'é'; splits()\r",
        "utf-8": "x = '\u2028'\r\n\f\ntry: old()\nexcept E : pass\r\nold()",
    }
    project.write({f"{codec}.py": text.encode(codec) for codec, text in texts.items()})
    assert project.mlint("--fix").status == 0
    for codec, text in texts.items():
        line_end = "\r" if codec == "latin-1" else "\r\n"
        expected = text.replace("old", "new").replace("splits", f"first(){line_end}second")
        assert (project.root / f"{codec}.py").read_bytes() == expected.encode(codec)


@posix_only
def test_permissions_and_symlinks_are_kept(project):
    project.write({"real/a.py": "old()\n"})
    os.chmod("real/a.py", 0o751)
    os.symlink("real/a.py", "link.py")
    assert project.mlint("--fix").err == "mlint: fixed 1 finding\n"
    assert os.path.islink("link.py") and project.read("link.py") == "new()\n"
    assert os.stat("real/a.py").st_mode & 0o777 == 0o751
    assert os.listdir("real") == ["a.py"]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"old()\nbreaks()\n", "the fixed code would not parse"),
        (b"ping()\n", "its fixes did not settle"),
        (b"# coding: latin-1\nsnowman()\n", "'latin-1' codec can't encode"),
        (b"# coding: cp932\n'\x87\x90'\nold()\n", "saving it as cp932 again would change other"),
    ],
)
def test_a_fix_that_would_do_harm_is_not_made(project, content, why):
    result = project.write({"a.py": content, "b.py": "old()\n"}).mlint("--fix")
    assert result.status == 1 and f"a.py: not fixed: {why}" in result.err
    assert (project.root / "a.py").read_bytes() == content
    assert project.read("b.py") == "new()\n"


def test_a_file_that_changes_meanwhile_keeps_the_change(project):
    result = project.write({"a.py": "old()\nfault('append', 'a.py', '#')\n"}).mlint("--fix")
    assert "a.py: not fixed: it changed while mlint was working on it" in result.err
    assert project.read("a.py").startswith("old()") and project.read("a.py").endswith("#")


@posix_only
def test_files_that_cannot_be_written(project):
    names = ["locked/a.py", "read_only.py", "linked.py"]
    project.write(dict.fromkeys(names, "old()\n"))
    os.chmod("locked", 0o555)
    os.chmod("read_only.py", 0o444)
    os.link("linked.py", "other_name")
    result = project.mlint_unprivileged("--fix")
    os.chmod("locked", 0o755)
    assert result.paths == sorted(names) and "fixed 1" not in result.err
    for why in ("Permission denied", "it is read-only", "hard links"):
        assert why in result.err
    assert {project.read(name) for name in names} == {"old()\n"}


def test_suppressed_and_baselined_findings_are_not_touched(project):
    kept = "old(1)\nold(2)  # noqa\nold(3)  # mlint: ignore[rename]\n"
    project.write({"a.py": kept}).configure('baseline = "b.json"').mlint("--update-baseline")
    assert project.write({"a.py": "older(4)\n" + kept}).mlint("--fix").status == 0
    assert project.read("a.py") == "new(4)\n" + kept


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_diff_writes_nothing_and_applies(project):
    files = {"a b.py": "x = 1\r\nold()\r\n", "c/d.py": "'é'\nold()", "n.ipynb": notebook("old()")}
    result = project.write(files).mlint("--diff", "--fix")
    assert (result.status, result.err) == (1, "mlint: would fix 3 findings\n")
    assert all(project.read(name) == text for name, text in files.items())
    project.run("git", "init")
    assert project.run("git", "apply", stdin=result.raw).status == 0
    assert all(project.read(name) == text.replace("old", "new") for name, text in files.items())


@pytest.mark.parametrize("text", ["old()\r\nrisky()", "x = 1\n", "old(\n"])
def test_on_standard_input_mlint_is_a_filter(project, text):
    result = project.mlint("-", "--fix", stdin=text)
    assert result.out == text.replace("old()", "new()")
    assert ("stdin:2:1: XY300" in result.err) == ("risky" in text)


@pytest.mark.parametrize("layout", [{}, {"indent": None}, {"indent": 2, "ensure_ascii": True}])
def test_a_notebook_changes_only_in_its_code(project, layout):
    def saved(first, second, third):
        outputs = [{"text": ["old()\n"], "data": {"é": 1.0}}]
        cells = [
            code_cell(f"%%time\n{first}", outputs=outputs, execution_count=7),
            markdown_cell("old()"),
            "x = (",
            f"!ls\n%time {second}\n",
            {**code_cell(""), "source": third},
        ]
        text = notebook(*cells, **layout).replace("1.0", "1.00")
        return codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()

    project.write({"n.ipynb": saved("!ls", "imports('é')", "splits()")})
    assert project.mlint("--fix").codes == ["E999"]
    expected = saved("import shared\n!ls", "shared.new('é')", "first()\nsecond()")
    assert (project.root / "n.ipynb").read_bytes() == expected
    assert json.loads(expected)
