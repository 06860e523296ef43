import pytest

from tests.support import BROKEN, PATCH

ERROR = "SyntaxError: '(' was never closed"


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], f"a.py:1:5: E999 {ERROR}\n"),
        (["--format=pylint"], f"a.py:1: [E999] {ERROR}\n"),
        (["--format=%(red)s%(code).1s %(row)3d 100%%%(reset)s"], "E   1 100%\n"),
        (["--format=%(red)s%(col)d", "--color=always"], "\033[31m5\n"),
        (["--format=%(code)s", "--show-source"], "E999\nx = (\n    ^\n"),
        (["--format=%(code)s", "--show-source", "--no-show-source"], "E999\n"),
        (["-q"], "a.py\n"),
        (["-qq"], ""),
        (["-qq", "--count", "--statistics"], f"1     E999 {ERROR}\n1\n"),
    ],
)
def test_flake8s_output_options(project, flags, expected):
    result = project.write({"a.py": BROKEN}).mlint(*flags)
    assert (result.status, result.out, result.err) == (1, expected, "")


def test_the_caret_keeps_tabs(project):
    result = project.mlint("-", "--show-source", stdin=f"if x:\n\ty = 1; {PATCH}\n")
    assert result.out.splitlines()[1:] == [f"\ty = 1; {PATCH}", "\t       ^"]


def test_output_file(project):
    result = project.write({"a.py": BROKEN}).mlint("--output-file=reports/out.txt")
    assert (result.status, result.out) == (1, "")
    assert project.read("reports/out.txt") == f"a.py:1:5: E999 {ERROR}\n"
    project.write({"a.py": ""}).mlint("--output-file=reports/out.txt")
    assert project.read("reports/out.txt") == ""


def test_a_message_is_one_line_that_no_editor_takes_for_a_place(project):
    result = project.add_plugin().mlint("-", stdin=r"fault('say', 'a\nb.py:9:2: c\x1b')")
    assert result.out == "stdin:1:1: XY200 a b.py: 9:2: c\\x1b; stop\n"
