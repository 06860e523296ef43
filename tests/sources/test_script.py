import codecs

import pytest

import mlint
from mlint.base import limits
from tests.support import BUG, PATCH, notebook


@pytest.mark.parametrize(
    ("content", "line", "column"),
    [
        (codecs.BOM_UTF8 + PATCH.encode(), 1, 1),
        (BUG.replace("\n", "\r").encode(), 2, 1),
        (f"# coding: latin-1\r'é'; {PATCH}".encode("latin-1"), 2, 6),
        (f"#!/bin/python\n# coding: gbk\n'模型'; {PATCH}".encode("gbk"), 3, 7),
        (f"'a\u2028b\x85'\n\f\n'😀'; {PATCH}".encode(), 3, 6),
        (f'{{"cells": 1}}\n{PATCH}'.encode(), 2, 1),
    ],
)
def test_encodings_and_line_ends(project, content, line, column):
    [finding] = mlint.lint_text(content)
    assert (finding.code, finding.line, finding.column) == ("ML201", line, column)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"# coding: nope\n", "unknown encoding: nope"),
        (b"# coding: rot13\n", "cannot decode the file as rot13"),
        (b"# caf\xe9\n", "byte 0xe9 is not utf-8"),
        (BUG.encode("utf-16"), "UTF-16"),
    ],
)
def test_what_cannot_be_decoded(project, content, cause):
    [finding] = mlint.lint_text(content)
    assert finding.code == "E902" and cause in finding.message


def test_the_size_limit_counts_code_and_not_outputs(project):
    padding = "#" * limits.CODE_BYTES
    outputs = {"cell_type": "code", "source": BUG, "outputs": [{"data": {"image/png": padding}}]}
    project.write({"a.py": BUG + padding, "b.ipynb": notebook(BUG + padding)})
    result = project.write({"c.ipynb": notebook(outputs)}).mlint()
    assert result.codes == ["ML000", "ML000", "ML201"]
    assert result.out.count("limit of 10 MiB") == 2
    assert project.mlint("-", stdin=BUG + padding).codes == ["ML000"]
    assert project.mlint("-", stdin=notebook(outputs)).codes == ["ML201"]
