"""Errors and warnings: where they show, and which of them fail a run."""

import pytest

import mlint
from tests.support import ADVISORY, BROKEN, BUG

BOTH = "fragile()\nfragile('seen')\n"


def test_every_format_shows_the_level_of_the_finding_and_the_cache_keeps_it(project):
    project.add_plugin().write({"a.py": BOTH})
    levels = ["warning", "error"]
    assert [row["level"] for row in project.mlint("--format=json").json] == levels
    # From here on the rule cannot run, so the findings come from the cache.
    no_checks = "import mlint.running.pool as pool; pool.Pool.check = None"

    def cached(name):
        return project.mlint_after(no_checks, f"--format={name}")

    assert cached("%(level)s").out.split() == levels
    assert cached("default").out == "a.py:1:1: XY400 fragile; stop\na.py:2:1: XY400 fragile; stop\n"
    assert [line.split()[0] for line in cached("github").out.splitlines()] == [
        "::warning",
        "::error",
    ]
    assert [row["severity"] for row in cached("gitlab").json] == ["minor", "major"]
    [run] = cached("sarif").json["runs"]
    assert [result["level"] for result in run["results"]] == levels
    rule = run["tool"]["driver"]["rules"][run["results"][1]["ruleIndex"]]
    assert rule["defaultConfiguration"] == {"level": "warning"}
    assert "Usual level: warning." in rule["help"]["text"]
    pretty = cached("pretty").out
    assert pretty.index("  warning: fragile\n") < pretty.index("  error: fragile\n")
    assert "Found 2 findings in 1 of 1 file: 1 error and 1 warning." in pretty


@pytest.mark.parametrize(
    ("text", "level"),
    [
        (BUG, "error"),
        (ADVISORY, "warning"),
        (BROKEN, "error"),
        ("x = 1  # mlint: ignore[ML201]", "warning"),
    ],
)
def test_the_level_in_the_api(project, text, level):
    assert [finding.level for finding in mlint.lint_text(text, strict=True)] == [level]


@pytest.mark.parametrize(
    ("text", "config", "flags", "status"),
    [
        (ADVISORY, "", ["--fail-on=error"], 0),
        (ADVISORY + BUG, "", ["--fail-on=error"], 1),
        (ADVISORY, 'fail-on = "error"', ["--diff"], 0),
        (ADVISORY, 'fail-on = "error"', ["--fail-on=warning"], 1),
    ],
)
def test_fail_on(project, text, config, flags, status):
    result = project.configure(config).write({"a.py": text}).mlint("--strict", *flags)
    assert result.status == status
    assert "--diff" in flags or "ML204" in result.codes


def test_each_file_follows_its_own_fail_on(project):
    project.write({"a.py": ADVISORY, "lax/b.py": ADVISORY})
    project.write({"lax/pyproject.toml": '[tool.mlint]\nfail-on = "error"'})
    assert project.mlint("--strict", "lax").status == 0
    result = project.mlint("--strict")
    assert (result.status, result.err) == (1, "mlint: 1 warning does not fail the run (ML204).\n")
