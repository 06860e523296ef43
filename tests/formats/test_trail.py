"""Related places are a trail: each format keeps their order, through cells and files."""

import json
import re

import pytest

from mlint.base.findings import Finding, Related, Span
from mlint.formats import json as json_format
from mlint.formats import pretty, sarif
from mlint.running.plain_data import from_plain, to_plain
from mlint.running.run import Results

STEPS = [
    ("n.ipynb", 3, 9),
    ("z.py", None, 7),
    ("z.py", None, 2),
    ("n.ipynb", 3, 1),
    ("n.ipynb", 1, 4),
]
LABELS = ["one", "two", "three", "four", "five"]


@pytest.fixture
def finding(project):
    related = tuple(
        Related(path, Span(line, 1, line, 5), label, cell, source_line="step()")
        for (path, cell, line), label in zip(STEPS, LABELS, strict=True)
    )
    made = Finding("n.ipynb", Span.at(5), "ML511", "bad", related=related, cell=3, source_line="x")
    stored = json.dumps(to_plain(made, str))
    return from_plain(json.loads(stored), made.path, str)  # As from the cache.


def test_pretty_names_each_change_of_file_or_cell(finding):
    shown = pretty.render([finding], color=False, width=80)
    assert re.findall(r"(?:> |---- )(.+)", shown) == [
        *("one", "z.py:7:1", "two", "three"),
        *("n.ipynb:1:1 [cell 3]", "four", "n.ipynb:4:1 [cell 1]", "five"),
    ]


def test_json(finding):
    [row] = json.loads(json_format.render(Results([finding])))
    assert [(each["path"], each["cell"], each["line"]) for each in row["related"]] == STEPS


def test_sarif(finding):
    [result] = json.loads(sarif.render(Results([finding])))["runs"][0]["results"]
    related = [(each["id"], each["message"]["text"]) for each in result["relatedLocations"]]
    assert related == list(enumerate(LABELS, 1))
    steps = [each["location"] for each in result["codeFlows"][0]["threadFlows"][0]["locations"]]
    assert [step["message"]["text"] for step in steps] == [
        *("[cell 3] bad", "[cell 3] one", "two", "three", "[cell 3] four", "[cell 1] five")
    ]
    assert steps[2]["physicalLocation"]["artifactLocation"] == {"uri": "z.py"}
