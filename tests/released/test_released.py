"""What release 2eb983b promised. A later one may add to all of this, and change none of it."""

import json
import re
import sys
from xml.etree import ElementTree

import pytest

import mlint
from mlint.cli.command import parse
from tests.released.sample import BASELINED, OUTPUTS, PICKLES, RECORDED, REPORTED, with_plugin
from tests.support import ADVISORY, BROKEN, BUG, FIXABLE, PATCH, ROOT

FLAGS = """
    --select=ML1 --extend-select=ML1 --ignore=ML1 --extend-ignore=ML1 --strict --no-strict
    --per-file-ignores=a.py:ML1 --torch-version=1.10 --disable-noqa --list-rules --explain=ML101
    --exclude=a --extend-exclude=a --force-exclude --stdin-display-name=a.py --fix --unsafe-fixes
    --diff --baseline=b.json --update-baseline --no-baseline --format=pretty --output-file=out
    --color=auto --color=always --color=never --show-source --no-show-source --statistics --count
    -q -qq --quiet --exit-zero --config=c.toml --isolated -j2 --jobs=2 --jobs=auto --no-cache
    --cache-dir=cache --version
"""
CONFIG = """
select = ["ML2"]
extend-select = ["discarded-tensor-result"]
ignore = ["ML203"]
strict = true
exclude = ["skipped"]
extend-exclude = ["*_pb2.py"]
per-file-ignores = { "tests/*" = ["ML201"] }
baseline = "known.json"
torch-version = "2.1"
"""
SPAN = ("line", "column", "end_line", "end_column")


def recorded(name):
    return (RECORDED / name).read_bytes().decode()


def without_additions(new, old):
    """`new`, less the fields that `old` does not have."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: without_additions(new[key], old[key]) for key in new if key in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return [without_additions(*pair) for pair in zip(new, old, strict=True)]
    return new


def as_data(name, text):
    if name.endswith(".xml"):
        elements = ElementTree.fromstring(text).iter()
        return [[each.tag, each.attrib, (each.text or "").strip()] for each in elements]
    if not name.endswith(".json"):
        return text
    data = json.loads(text)
    if name == "sarif.json":
        driver = data["runs"][0]["tool"]["driver"]
        driver["version"] = type(driver["version"])
        driver["rules"] = [rule for rule in driver["rules"] if rule["id"] == "AC100"]
        driver["rules"][0]["help"] = list(driver["rules"][0]["help"])
    return data


def test_flags(monkeypatch):
    for flag in FLAGS.split():
        monkeypatch.setattr(sys, "argv", ["mlint", flag, "a.py"])
        assert parse("mlint").paths == ("a.py",), flag


@pytest.mark.parametrize(
    ("text", "flags", "status"),
    [
        ("", [], 0),
        (BUG, [], 1),
        (ADVISORY, ["--strict"], 1),
        (BROKEN, ["--select=ML1"], 1),
        (BUG, ["--exit-zero"], 0),
        (BUG, ["--no-such-flag"], 2),
    ],
)
def test_exit_codes(project, text, flags, status):
    assert project.mlint("-", *flags, stdin=text).status == status


def test_config_keys(project):
    project.configure(CONFIG).write({"known.json": recorded("baseline.json")})
    project.write(dict.fromkeys(["skipped/a.py", "a_pb2.py", "tests/a.py", "b.py"], BUG))
    project.write({"a.py": ADVISORY, "n.ipynb": BASELINED["n.ipynb"]})
    found = [(each.path, each.code) for each in mlint.lint_paths(".")]
    assert found == [("a.py", "ML204"), ("b.py", "ML201")]


def test_rule_codes_and_names(project):
    rows = [line.split() for line in project.mlint("--list-rules").out.splitlines()]
    assert all(re.fullmatch(r"[A-Z]+\d+", row[0]) for row in rows)
    assert set(recorded("rules.txt").splitlines()) <= {" ".join(row[:3]) for row in rows}


def test_output_formats(project):
    with_plugin(project).write(REPORTED)
    for name, flags in OUTPUTS.items():
        old, new = as_data(name, recorded(name)), as_data(name, project.mlint(*flags).out)
        assert without_additions(new, old) == old, name


def test_a_fix_in_json(project):
    [row] = project.mlint("-", "--format=json", "--select=ML302", stdin=FIXABLE).json
    assert row["fix"].keys() >= {"title", "safe", "edits"}
    assert row["fix"]["edits"][0].keys() >= {"cell", *SPAN, "text"}


def test_the_hook_and_the_commands():
    assert "- id: mlint\n" in (ROOT / ".pre-commit-hooks.yaml").read_text()
    declared = re.findall(r'^([\w-]+) = "mlint\.', (ROOT / "pyproject.toml").read_text(), re.M)
    assert {"mlint", "mlint-flake8", "mlint-lsp", "ML"} <= set(declared)


def test_the_api(project):
    options = {"select": ["ML302"], "extend_select": [], "ignore": [], "strict": False}
    options |= {"torch_version": "1.10", "isolated": True}
    [finding] = mlint.lint_text(text=FIXABLE, path="a.py", **options)
    project.write({"a.py": FIXABLE})
    assert mlint.lint_paths(paths=["a.py"], jobs=None, **options) == [finding]
    assert isinstance(finding, mlint.Finding)
    assert (finding.path, finding.line, finding.cell, finding.code) == ("a.py", 5, None, "ML302")
    assert finding.message == f"{finding.problem}; {finding.remedy}"
    assert finding.column == finding.span.column
    for value, attributes in (
        (finding.span, SPAN),
        (finding.related[0], ("path", "span", "cell", "message")),
        (finding.fix, ("title", "safe", "edits")),
        (finding.fix.edits[0], ("span", "cell", "text")),
    ):
        assert set(attributes) <= set(dir(value))
    with pytest.raises(mlint.UsageError):
        mlint.lint_text("", select=["Q1"])


def test_a_plugin(project):
    source = f"{PICKLES}def sing():\n    assert canary()\ndef hush():\n    other()\n"
    result = with_plugin(project).mlint("-", "--select=AC", "--strict", stdin=source)
    assert result.out.splitlines() == [
        "stdin:5:12: AC100 `pickle.loads` runs code; use json",
        "stdin:7:5: AC200 the FunctionDef `sing` asserts; raise",
        "stdin:7:12: AC300 seen; leave it",
    ]


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        (f"{PATCH}  # mlint: ignore", True),
        (f"{PATCH}  # mlint: ignore[ML201] a reason", True),
        (f"{PATCH}  # mlint: ignore[ML1, global-module-patch]", True),
        (f"{PATCH}  # mlint: ignore[ML101]", False),
        (f"{PATCH}(\n)  # mlint: ignore[ML2]", True),
        (f"{PATCH}\n# mlint: ignore-file", True),
        (f"{PATCH}\n# mlint: ignore-file[ML2]", True),
        (f"{PATCH}\n# mlint: ignore-file[ML3]", False),
        (f"{PATCH}  # noqa", True),
        (f"{PATCH}  # noqa: E501,ML201", True),
        (f"{PATCH}  # noqa: E501", False),
        (f"{PATCH}\n# flake8: noqa", True),
    ],
)
def test_suppression_comments(project, text, hidden):
    codes = [finding.code for finding in mlint.lint_text(f"import torch\n{text}\n")]
    assert codes == ([] if hidden else ["ML201"])


def test_a_baseline_that_the_release_wrote(project):
    codes = sorted(row["code"] for row in json.loads(recorded("baseline.json"))["findings"])
    project.write({**BASELINED, "known.json": recorded("baseline.json")})
    assert sorted(each.code for each in mlint.lint_paths(".", select=codes)) == codes
    project.configure('baseline = "known.json"')
    assert mlint.lint_paths(".", select=codes) == []
