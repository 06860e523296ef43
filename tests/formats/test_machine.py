"""Each format is read back by a library that knows nothing of mlint, where there is one."""

import re

import pytest
from junitparser import JUnitXml
from sarif import loader

from tests.support import BUG, FIXABLE, PATCH, markdown_cell, notebook, posix_only

NOTEBOOK = notebook(markdown_cell("intro"), BUG)
NOTEBOOK_LINE = next(n for n, line in enumerate(NOTEBOOK.split("\n"), 1) if PATCH in line)


def test_json(project):
    project.write({"a.py": FIXABLE, "n.ipynb": NOTEBOOK})
    result = project.mlint("--format=json", "--count")
    script, cell = result.json
    assert result.err == "2\n"
    assert list(cell) == [
        *("path", "cell", "line", "column", "end_line", "end_column"),
        *("code", "name", "message", "related", "fix", "fingerprint", "level"),
    ]
    assert list(cell.values())[:8] == ["n.ipynb", 2, 2, 1, 2, 28, "ML201", "global-module-patch"]
    assert (script["cell"], script["related"][0]["line"], script["fix"]["safe"]) == (None, 4, True)
    assert any("clone" in edit["text"] for edit in script["fix"]["edits"])


def test_sarif(project):
    project.write({"src/a b.py": FIXABLE, "src/n.ipynb": NOTEBOOK})
    project.mlint("--format=sarif", "--output-file=../out.sarif", cwd="src")
    log = loader.load_sarif_file("out.sarif")
    assert [(r["Tool"], r["Code"], r["Location"], r["Line"]) for r in log.get_records()] == [
        ("mlint", "ML302", "src/a%20b.py", 5),
        ("mlint", "ML201", "src/n.ipynb", NOTEBOOK_LINE),
    ]
    [run] = log.data["runs"]
    rules = run["tool"]["driver"]["rules"]
    for rule in rules:
        assert 0 < len(rule["shortDescription"]["text"]) <= 1024
        assert 0 < len(rule["fullDescription"]["text"]) <= 1024
    first = run["results"][0]
    assert rules[first["ruleIndex"]]["help"]["text"] == project.mlint("--explain=ML302").out
    assert first["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 4


@pytest.mark.parametrize("name", ["json", "sarif", "gitlab"])
def test_fingerprints_are_distinct_and_survive_moved_lines(project, name):
    def fingerprints(text):
        output = project.write({"a.py": text}).mlint(f"--format={name}").out
        return re.findall(r'"(?:fingerprint|primaryLocationLineHash)": "(\w+)"', output)

    before = fingerprints(BUG + BUG)
    assert len(set(before)) == 2
    assert fingerprints(f"\n\n{BUG}x = 1\n{BUG.replace(' = ', '=')}") == before


def test_github(project):
    project.write({"n.ipynb": NOTEBOOK})
    assert project.mlint("--format=github").out.startswith(
        f"::error title=mlint ML201 (global-module-patch),file=n.ipynb,line={NOTEBOOK_LINE},col=6,"
        f"endLine={NOTEBOOK_LINE},endColumn=33::n.ipynb:2:1: ML201 [cell 2] "
    )


def test_gitlab(project):
    [issue] = project.write({"n.ipynb": NOTEBOOK}).mlint("./n.ipynb", "--format=gitlab").json
    assert (issue["check_name"], issue["severity"]) == ("ML201", "major")
    assert issue["description"].startswith("ML201 [cell 2] ")
    lines = {"begin": NOTEBOOK_LINE, "end": NOTEBOOK_LINE}
    assert issue["location"] == {"path": "n.ipynb", "lines": lines}


def test_junit(project):
    [suite] = JUnitXml.fromstring(project.write({"a.py": BUG + BUG}).mlint("--format=junit").raw)
    assert (suite.tests, suite.failures) == (2, 2)
    assert [(case.classname, case.result[0].type) for case in suite] == [("a.py", "ML201")] * 2


def test_a_clean_run_still_gives_a_document(project):
    project.write({"a.py": ""})
    assert project.mlint("--format=json").json == project.mlint("--format=gitlab").json == []
    assert project.mlint("--format=sarif").json["runs"][0]["results"] == []
    [suite] = JUnitXml.fromstring(project.mlint("--format=junit").raw)
    assert (suite.tests, suite.failures) == (1, 0)


@posix_only
def test_text_from_the_source_stays_text(project):
    name, said = "a,b:%0A\n::error <é>.py", '<b>&"]]> 5% [x](y) {0} \x01'
    project.add_plugin().write({name: f"fault('say',\n{said!r})"})
    [row] = project.mlint("--format=json").json
    assert (row["path"], row["message"]) == (name, f"{said}; stop")

    [[case]] = JUnitXml.fromstring(project.mlint("--format=junit").raw)
    assert case.classname == name.replace("\n", "\\n")
    assert case.result[0].message == f"{said[:-1]}\\x01; stop"

    [annotation] = project.mlint("--format=github").out.splitlines()
    assert ",file=a%2Cb%3A%250A%0A%3A%3Aerror <é>.py,line=1,endLine=2::" in annotation
    assert " 5%25 " in annotation

    [result] = project.mlint("--format=sarif").json["runs"][0]["results"]
    assert r"\[x\](y) {{0}}" in result["message"]["text"]
