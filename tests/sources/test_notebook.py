import json

import pytest

import mlint
from tests.support import BUG, FIXABLE, PATCH, code_cell, markdown_cell, notebook


def places(content):
    return [(f.cell, f.line, f.column, f.code) for f in mlint.lint_text(content, "n.ipynb")]


def test_cells_share_one_namespace_and_all_cells_count(project):
    content = notebook(
        markdown_cell("# Title"), "import torch as t", "", "\nt.nn.Module.__getattr__ = f"
    )
    result = project.write({"n.ipynb": content}).mlint()
    assert result.out.startswith("n.ipynb:2:1: ML201 [cell 4] ")


@pytest.mark.parametrize(
    "line",
    [
        "%matplotlib inline",
        "!pip install 'torch",
        "!echo a \\\n  b (",
        "files = !ls (",
        "a, b = %env HOME",
        "torch.nn??",
        "?torch",
        "pip install torch",
        "cd ..",
        "if x:\n    !ls",
        "for i in x:\n    %time f(i)",
        "%time for i in x: f(i)",
        "%timeit -n 1 f()",
        "%ls\nx = (1\n% 2\n!= 3)",
        "%ls\nx = '''\n!(\n%('''",
        "%ls\nls = 1; run (ls)",
        "%ls\nx = 1  # what?",
        "await f()",
        "%%time",
        "# slow\n%%capture out\n%%time",
    ],
)
def test_magics_hide_nothing(project, line):
    assert places(notebook(f"{line}\n{PATCH}")) == [(1, line.count("\n") + 2, 1, "ML201")]


def test_code_after_time_and_an_indented_cell_keep_their_columns(project):
    content = notebook(f"%time {PATCH}", f"\n  x = 1\n  {PATCH}")
    assert places(content) == [(1, 1, 7, "ML201"), (2, 3, 3, "ML201")]


def test_other_languages_and_broken_cells_hide_nothing(project):
    content = notebook(
        "%%bash\nfor f in *; do echo; done",
        f"%%writefile a.py\n{BUG}",
        code_cell("SELECT * FROM t", metadata={"vscode": {"languageId": "sql"}}),
        "%ls\nx = (",
        "y = '''",
        "z = '\0'",
        PATCH,
    )
    broken, bug = mlint.lint_text(content)
    assert (broken.cell, broken.line, broken.code, broken.level) == (4, 2, "E999", "warning")
    assert "never closed (and 2 more cells with a syntax error)" in broken.message
    assert (bug.cell, bug.code, bug.level) == (7, "ML201", "error")


def test_a_notebook_of_which_nothing_was_checked_is_an_error(project):
    [finding] = mlint.lint_text(notebook("!ls\n# setup", "x = (", "%%bash\nls", "y = ("))
    assert (finding.cell, finding.level) == (2, "error") and "1 more cell " in finding.message


def test_suppressing_one_broken_cell_does_not_hide_the_next(project):
    [finding] = mlint.lint_text(notebook("x = (  # noqa: E999", "y = ("))
    assert finding.cell == 2 and "more" not in finding.message


def test_databricks_cells(project):
    cells = ["%sql\nSELECT a FROM t", "%md ## It's here\nWe train it.", "%run\n../my setup"]
    cells += [f"%sh\n{PATCH}", f"%python\n{PATCH}", f"%sql SELECT 1\n{PATCH}"]
    assert places(notebook(*cells)) == [(5, 2, 1, "ML201"), (6, 2, 1, "ML201")]
    assert places(notebook("SELECT a FROM t", cells[4], language="sql")) == [(2, 2, 1, "ML201")]


def test_a_cell_without_source_or_with_a_language_of_its_own(project):
    sql = code_cell("SELECT a FROM t", metadata={"language": "sql"})
    content = notebook({**code_cell(""), "source": None}, {"cell_type": "code"}, sql, PATCH)
    assert places(content) == [(4, 1, 1, "ML201")]


@pytest.mark.parametrize("margin", ["", "  ", ">>> ", "In [1]: "])
def test_places_and_fixes_behind_a_margin(project, margin):
    def cell(code):
        return notebook("".join(margin + line for line in code.splitlines(keepends=True)))

    project.write({"a.py": FIXABLE, "n.ipynb": cell(FIXABLE)})
    in_script, in_cell = mlint.lint_paths(".")
    assert (in_cell.line, in_cell.column) == (in_script.line, in_script.column + len(margin))
    project.mlint("--fix", "--unsafe-fixes")
    assert project.read("a.py") != FIXABLE and project.read("n.ipynb") == cell(project.read("a.py"))


def test_suppression_comments_work_in_cells(project):
    content = notebook(
        f"{PATCH}  # noqa", f"{PATCH}  # mlint: ignore", "x = (  # noqa: E999", PATCH
    )
    assert places(content) == [(4, 1, 1, "ML201")]


def test_a_notebook_in_another_language_is_mentioned(project):
    project.write({"r.ipynb": notebook("x <- c(1, 2) %>% f", language="R")})
    for _ in ("cold", "cached"):
        result = project.mlint()
        assert (result.status, result.out) == (0, "")
        assert result.err == "mlint: r.ipynb: skipped, since its language is R\n"


def test_standard_input_is_told_by_content(project):
    as_json = project.mlint("-", stdin=notebook(BUG))
    assert as_json.out.startswith("stdin:2:1: ML201 [cell 1] ")
    joined = project.mlint("-", "--stdin-display-name=n.ipynb", stdin=f"%ls\n{BUG}")
    assert joined.found == ["n.ipynb:3:1 ML201"] and "[cell" not in joined.out


def test_version_3(project):
    cells = [{"cell_type": "heading"}, {"cell_type": "code", "input": BUG}]
    assert places(json.dumps({"worksheets": [{"cells": cells}]})) == [(2, 2, 1, "ML201")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"cells": [\n', "its JSON is broken"),
        ("", "the file is empty"),
        ("\ufeff\r\n", "the file is empty"),
        (BUG, "its JSON is broken"),
        ("[" * 200_000, "nested too deeply"),
        ("[]", "no list of cells"),
        ('{"cells": [1]}', "cell 1 has no cell_type"),
        ('{"cells": [{"cell_type": "code", "source": [1]}]}', "source of cell 1 is not text"),
        (b'{"cells": ["\xff"]}', "not UTF-8"),
    ],
    ids=range(9),
)
def test_what_is_not_a_notebook(project, content, cause):
    project.write({"n.ipynb": content})
    [finding] = mlint.lint_paths("n.ipynb")
    assert finding.code == "E902" and cause in finding.message


@pytest.mark.parametrize("layout", [{}, {"indent": None}, {"ensure_ascii": True}])
@pytest.mark.parametrize("as_list", [True, False])
def test_the_place_in_the_file(project, layout, as_list):
    code = f'x = "\\n"\n"é😀"; {PATCH}\ny = 1'
    cell = code_cell(code, outputs=[{"text": [PATCH], "source": [PATCH]}])
    content = notebook(
        markdown_cell(PATCH), cell if as_list else {**cell, "source": code}, **layout
    )
    [finding] = mlint.lint_text(content)
    span = finding.notebook_span
    line = content.split("\n")[span.line - 1]
    assert line[: span.column - 1].endswith('\\"; ')
    assert line[span.column - 1 : span.end_column - 1] == "torch.nn.Module.__getattr__"
