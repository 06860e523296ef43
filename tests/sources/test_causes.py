import pytest

import mlint
from tests.support import BUG, notebook

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'4d' * 32}\nsize 12345\n"
CONFLICT = "x = f(\n<<<<<<< HEAD\n    1,\n=======\n    (2,\n>>>>>>> main\n)\n"


def only_finding(project, name, content):
    project.write({name: content})
    [finding] = mlint.lint_paths(name)
    return finding


@pytest.mark.parametrize(
    "code",
    [
        "print 'hi'",
        'if x: print"%d" % x,',
        "exec code in scope",
        "try: pass\nexcept (A, B), error: print error",
        "raise ValueError, 'no'",
        "x = 10L",
        "os.chmod(path, 0755)",
        "if a <> b: pass",
        "x = ur'a'",
        "x = 'a' + `b`",
        "f = lambda (a, b): a",
        "def f(a, (b, c)): pass",
    ],
)
def test_python_2(project, code):
    for name, content in {"a.py": code, "n.ipynb": notebook(f"%ls\n{code}")}.items():
        finding = only_finding(project, name, content)
        assert finding.code == "E999" and "Python 2" in finding.message


@pytest.mark.parametrize(
    "code",
    [
        "print('a' 1)",
        "x = = 'print a <> 10L'  # exec it",
        "```python",
        "date(2020, 01, 02)",
        "'''\nTitle\n=======\n'''\nx = = 1",
    ],
)
def test_a_slip_is_not_given_a_cause(project, code):
    finding = only_finding(project, "a.py", code)
    assert (finding.code, finding.remedy) == ("E999", "")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "content", "code", "line", "cause"),
    [
        ("a.py", POINTER, "E999", 1, "Git LFS pointer"),
        ("n.ipynb", POINTER, "E902", 1, "Git LFS pointer"),
        ("a.py", CONFLICT, "E999", 2, "merge conflict"),
        ("n.ipynb", notebook("x = 1", CONFLICT), "E999", 2, "merge conflict"),
        ("n.ipynb", notebook(BUG).replace("[\n", "[\n<<<<<<< HEAD\n"), "E902", 3, "merge conflict"),
    ],
    ids=range(5),
)
def test_what_git_left(project, name, content, code, line, cause, line_end):
    finding = only_finding(project, name, content.replace("\n", line_end))
    assert (finding.code, finding.line) == (code, line) and cause in finding.message
