"""The command on a real pseudo-terminal."""

import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.support import BUG, FIXABLE, posix_only, script

pytestmark = posix_only


def on_terminal(project, *arguments, env=None, command=None):
    ours, theirs = os.openpty()
    with subprocess.Popen(
        [*(command or [script("mlint")]), *arguments],
        stdout=theirs,
        stderr=theirs,
        env={**project.env, "TERM": "xterm", "PYTHONIOENCODING": "utf-8", **(env or {})},
    ):
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while piece := os.read(ours, 4096):
                shown += piece
    os.close(ours)
    return shown.decode().replace("\r\n", "\n")


def test_excerpt_related_place_remedy_and_summary(project):
    shown = on_terminal(project.write({"a.py": FIXABLE}), "--color=never")
    assert re.match(r"a\.py:5:\d+: ML302 numpy-backed-parameter\n", shown)
    assert re.search(r" 5 \| +weight = torch\.nn\.Parameter\(tensor\)\n   \| +\^+\n", shown)
    assert re.search(r" 4 \| +tensor = torch\.from_numpy.*\n   \| +-+ \w", shown)
    for part in ("help: ", "Found 1 finding", "--fix would fix 1.", "--strict has more rules"):
        assert part in shown


def test_strict_is_not_suggested_twice(project):
    project.write({"a.py": ""})
    assert on_terminal(project) == "No findings in 1 file.\n--strict has more rules to offer.\n"
    assert on_terminal(project, "--strict") == "No findings in 1 file.\n"
    assert on_terminal(project.configure("strict = true")) == "No findings in 1 file.\n"


@pytest.mark.parametrize(
    ("flags", "env", "colored"),
    [
        ([], {}, True),
        ([], {"NO_COLOR": "1"}, False),
        (["--color=always"], {"NO_COLOR": "1"}, True),
        (["--format=default"], {}, True),
        (["--explain=ML201"], {}, True),
    ],
)
def test_color(project, flags, env, colored):
    assert ("\033[" in on_terminal(project.write({"a.py": BUG}), *flags, env=env)) == colored


def test_source_and_paths_are_never_markup_or_escapes(project):
    line = "torch.nn.Module.__getattr__ = hook  # [/bold] :smile: \033[2J\u202e"
    shown = on_terminal(project.write({"[red]\033[1m.py": line}), "--color=never")
    assert "\033" not in shown and "\u202e" not in shown
    assert "[red]\\x1b[1m.py:1:1" in shown and "[/bold] :smile: \\x1b[2J\\u202e" in shown


def test_the_underline_follows_tabs_and_wide_characters(project):
    project.write({"a.py": "if x:\n\t模型 = 1; torch.nn.Module.__getattr__ = hook\n"})
    assert "\n   |               ^^^" in on_terminal(project, "--color=never")


def test_a_long_line_is_cut_around_the_culprit(project):
    project.write({"a.py": "x = 1; " * 90 + "torch.nn.Module.__getattr__ = hook" + "; y" * 90})
    lines = on_terminal(project, "--color=never", env={"COLUMNS": "80"}).splitlines()
    source, underline = (line for line in lines if " | " in line)
    assert len(source) <= 80 and source.index("torch") == underline.index("^")


def test_rules_are_listed_by_family_and_errors_are_wrapped(project):
    env = {"COLUMNS": "60"}
    shown = on_terminal(project.add_plugin(), "--list-rules", env=env)
    assert shown.startswith("ML1: Recursion\n  ML101 recursion-on-str ")
    assert "\nFrom plugin 'test' (mlint_test_plugin)\n  XY100 " in shown
    assert on_terminal(project, "check", "src", env=env) == (
        "mlint: error: 'check' is not a path, and there is no\n  subcommand; run `mlint src`\n"
    )


def test_a_long_run_shows_progress(project):
    setup = "import mlint.cli.progress as p, mlint.cli.main as m; p._SECONDS_BEFORE_SHOWN = 0"
    project.write({"a.py": "", "b.py": ""})
    shown = on_terminal(project, command=[sys.executable, "-c", f"{setup}; m.main()"])
    assert "Checking" in shown and "1/2" in shown and "No findings in 2 files." in shown
