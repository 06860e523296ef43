"""Seeded fuzzing of everything that reads a user's file, other than Python's own parser."""

import json
import os
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import mlint
from mlint.base.findings import Edit, Span
from mlint.sources.notebook_json import NotebookJson
from mlint.sources.reading import open_source
from tests.support import BUG, PATCH, code_cell, notebook

fuzz = settings(
    max_examples=int(os.environ.get("MLINT_FUZZ_EXAMPLES", 100)),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)

CONFIG_KEYS = [
    "select",
    "extend-select",
    "ignore",
    "strict",
    "exclude",
    "extend-exclude",
    "per-file-ignores",
    "baseline",
    "torch-version",
    "other",
]
NOTEBOOK_KEYS = [
    "cells",
    "worksheets",
    "cell_type",
    "source",
    "input",
    "metadata",
    "kernelspec",
    "language",
]
BASELINE_KEYS = ["version", "findings", "path", "code", "scope", "statement"]
CONFIG = '[project]\ndependencies = ["torch>=1.9"]\n[tool.mlint]\nexclude = ["a/*", "[b]"]\n'
ENTRY = {"path": "a.py", "code": "ML201", "scope": "", "statement": PATCH}


def made_of(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=12).map("".join)


def json_values(keys, *words):
    leaves = st.booleans() | st.integers(0, 2) | st.sampled_from(words) | st.text(max_size=4)
    tables = st.sampled_from(keys)
    return st.recursive(leaves, lambda inner: st.lists(inner) | st.dictionaries(tables, inner))


@st.composite
def damaged(draw, text):
    data = bytearray(text.encode())
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        data[start : start + draw(st.integers(0, 4))] = draw(st.binary(max_size=3))
    return bytes(data)


CELLS = made_of(*"%!?\\\n\r\t ()'\"#=:\0\f\ud800", "%%", "%time ", "'''", "if x:", "pip a", "x")


def assert_sound(findings):
    for finding in findings:
        assert "report this bug" not in finding.message
        assert finding.line >= 1 and finding.column >= 1 and "\n" not in finding.message


@fuzz
@given(damaged(notebook("%ls\n" + BUG)) | json_values(NOTEBOOK_KEYS, "code", BUG).map(json.dumps))
def test_damaged_notebooks(project, content):
    project.write({"n.ipynb": content})
    assert_sound(mlint.lint_paths("n.ipynb"))


@fuzz
@given(CELLS, CELLS)
def test_no_cell_hides_its_neighbour(project, before, after):
    findings = mlint.lint_text(notebook(before, BUG, after, ensure_ascii=True))
    assert_sound(findings)
    assert [(f.code, f.line) for f in findings if f.cell == 2] == [("ML201", 2)]


@fuzz
@given(st.text(), st.sampled_from([None, 1, "\t"]), st.booleans())
def test_an_edit_changes_one_cell_and_nothing_else(code, indent, only_ascii):
    def saved(source):
        cells = [code_cell("y", outputs=[code]), source]
        return notebook(*cells, indent=indent, ensure_ascii=only_ascii)

    edited = open_source("n.ipynb", saved(f"x{code}")).edited([Edit(Span(1, 1, 1, 2), "z", 2)])
    assert json.loads(edited) == json.loads(saved(f"z{code}"))
    assert NotebookJson(edited).code == {1: "y", 2: f"z{code}"}


@fuzz
@given(made_of("# noqa", "# mlint: ignore", "-file", "ML201", "E9", *"[]:, \n\\'(#", "\n  "))
def test_suppression_comments(project, comment):
    text = f"{PATCH}  #{comment}"
    findings = mlint.lint_text(text, strict=True)
    assert_sound(findings)
    assert findings or "# noqa" in text or "# mlint: ignore" in text


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {as_toml(item)}' for key, item in value.items()) + "}"
    return f"[{', '.join(map(as_toml, value))}]" if isinstance(value, list) else json.dumps(value)


CONFIG_VALUES = json_values(CONFIG_KEYS, "ML2", "1.10", "[", "**/", "/", "..", "[z-a]", "")
TABLES = st.dictionaries(st.sampled_from(CONFIG_KEYS), CONFIG_VALUES, max_size=2)


@fuzz
@given(damaged(CONFIG) | TABLES.map(lambda table: f"tool.mlint = {as_toml(table)}"))
def test_configs(project, content):
    project.write({"pyproject.toml": content, "sub/a.py": ""})
    try:
        assert mlint.lint_paths(".") == []
    except mlint.UsageError as error:
        assert str(error).startswith(("pyproject.toml: ", "baseline "))


@fuzz
@given(made_of("torch", ">=", "==", "1.11", "-r ", "requirements.txt", *";\\\n[].*\0"))
def test_requirements_never_stop_a_run(project, content):
    project.write({"requirements.txt": content})
    assert [finding.code for finding in mlint.lint_text(BUG)] == ["ML201"]


@fuzz
@given(made_of("a.py", "**", *"*!/\\[]-\n\r #"))
def test_gitignore_never_stops_a_run(project, content):
    project.write({".gitignore": content + "\n!a.py\n", "a.py": "("})
    assert [finding.code for finding in mlint.lint_paths(".")] == ["E999"]


@pytest.mark.parametrize("text", [BUG, "("])
@fuzz
@given(
    damaged(json.dumps({"version": 1, "findings": [ENTRY]}))
    | json_values(BASELINE_KEYS, "a.py", "E999", "").map(json.dumps)
)
def test_baselines(project, text, content):
    project.configure('baseline = "b.json"').write({"b.json": content})
    with suppress(mlint.UsageError):
        codes = [finding.code for finding in mlint.lint_text(text, "a.py")]
        assert codes in ([["ML201"], []] if text == BUG else [["E999"]])
