import re
import signal
import subprocess
import sys
import time

import pytest

import mlint
from mlint.cli.arguments import SECTIONS
from tests.support import ADVISORY, BROKEN, BUG, ROOT, linux_only, posix_only, script


def test_a_clean_run_is_silent(project):
    result = project.write({"a.py": "x = 1\n"}).mlint()
    assert (result.status, result.out, result.err) == (0, "", "")


def test_findings_are_sorted_and_bad_files_do_not_stop_the_rest(project):
    project.write({"z.py": BUG, "pkg/b.py": BROKEN, "a.py": b"x = 1\n'\xff'\n"})
    result = project.mlint("z.py", "pkg", "missing.py", "a.py", "./z.py")
    assert result.found == [
        "a.py:2:1 E902",
        "missing.py:1:1 E902",
        "pkg/b.py:1:5 E999",
        "z.py:2:1 ML201",
    ]
    assert (result.status, result.err) == (1, "")


def test_no_selection_hides_a_file_that_was_not_checked(project):
    project.write({"a.py": BROKEN})
    result = project.mlint("a.py", "gone.py", "--select=ML201", "--ignore=E999,E902,ML000")
    assert result.codes == ["E999", "E902"]


def test_options_go_anywhere_and_exit_zero_still_reports(project):
    result = project.write({"a.py": ADVISORY}).mlint("--strict", "a.py", "--exit-zero", "-j", "1")
    assert (result.status, result.codes) == (0, ["ML204"])


@pytest.mark.parametrize(("name", "shown"), [(None, "stdin"), ("", "stdin"), ("p/q.py", "p/q.py")])
def test_standard_input(project, name, shown):
    flags = [] if name is None else ["--stdin-display-name", name]
    assert project.mlint("-", *flags, stdin=BUG).found == [f"{shown}:2:1 ML201"]
    assert not (project.root / ".mlint_cache").exists()


def test_python_dash_m_does_not_import_the_checked_project(project):
    trap = "open('ran', 'w')\n"
    project.write({"a.py": BUG, "click.py": trap, "libcst.py": trap, "signal.py": trap})
    assert project.run(sys.executable, "-m", "mlint").found == ["a.py:2:1 ML201"]
    assert not (project.root / "ran").exists()


def test_code_with_nothing_for_the_rules_imports_nothing_heavy(project):
    env = {"PYTHONPROFILEIMPORTTIME": "1"}
    profile = project.mlint("-", stdin="import torch\nx = 1\n", env=env).err
    imported = {line.split("|")[-1].strip() for line in profile.splitlines()}
    assert "mlint.syntax.outline" in imported
    assert not imported & {"libcst", "rich", "yaml", "importlib.metadata"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--selct=ML1"], "--select"),
        (["--select=ML2O1"], "--select: unknown rule 'ML2O1'; did you mean 'ML201'?"),
        (["--ignore=global-modul-patch"], "did you mean 'global-module-patch'?"),
        (["--explain", "ML2011"], "did you mean 'ML201'?"),
        (["--jobs=-1"], "expected a number of processes"),
        (["--format=jsn"], "did you mean 'json'?"),
        (["--format=%(line)d"], "unknown field 'line'"),
        (["--format=%(path)d"], "bad template"),
        (["--format=%(path)s %"], "bad template"),
        (["--format=%s"], "bad template"),
        (["--torch-version=new"], "--torch-version: expected a version"),
        (["--per-file-ignores=a.py"], "expected PATTERN:RULES"),
        (["--config=none.toml"], "none.toml: cannot be read"),
        (["--config=a.toml", "--isolated"], "--config cannot be used with --isolated"),
        (["--update-baseline", "--isolated"], "needs --baseline"),
        (["--prune-baseline"], "there is no baseline"),
        (["--fail-on=errors"], '--fail-on: expected "error" or "warning"'),
        (["--show-settings", "b.py"], "b.py: no such file"),
        (["check", "--fix", "."], "there is no subcommand; run `mlint --fix .`"),
        (["rule", "ML101"], "run `mlint --explain ML101`"),
        (["-", "a.py"], "- cannot be used with other paths"),
        (["--output-file=a.py/out"], "cannot write a.py/out"),
    ],
)
def test_bad_usage(project, arguments, message):
    result = project.write({"a.py": ""}).mlint(*arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_folder_may_have_the_name_of_a_subcommand(project):
    assert project.write({"check/a.py": BROKEN}).mlint("check").paths == ["check/a.py"]


def test_version(project):
    assert project.mlint("--version").out == f"mlint {mlint.__version__}\n"


def test_every_flag_is_in_the_help_and_the_manual(project):
    manual = (ROOT / "docs" / "command-line.md").read_text()
    shown = project.mlint("--help").out
    for option in (option for options in SECTIONS.values() for option in options):
        for name in option.opts + option.secondary_opts:
            assert name in shown and re.search(f"`{name}[` ]", manual), name


def test_list_rules(project):
    rows = [line.split()[:4] for line in project.mlint("--list-rules").out.splitlines()]
    assert rows == sorted(rows)
    assert ["ML201", "global-module-patch", "default", "error"] in rows
    assert ["ML001", "unused-suppression", "opt-in", "warning"] in rows
    assert {row[0] for row in rows if row[2] == "always"} == {"E902", "E999", "ML000"}


@pytest.mark.parametrize("name", ["ML201", "ml201", "global-module-patch"])
def test_explain_shows_the_example(project, name):
    text = project.mlint("--explain", name).out
    assert text.startswith("# ML201 global-module-patch\n")
    for example in ("bug.py", "fixed.py"):
        assert (ROOT / "examples" / "ML201" / example).read_text().strip() in text


def test_a_folder_with_nothing_to_check_is_mentioned(project):
    result = project.write({"notes.txt": ""}).mlint()
    assert (result.status, result.out) == (0, "")
    assert "no Python files" in result.err


def start(project, *arguments, **more):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **more}
    return subprocess.Popen([script("mlint"), *arguments], env=project.env, **pipes)


@posix_only
def test_a_closed_pipe_is_quiet(project):
    with start(project.write({"a.py": BROKEN})) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


@linux_only
def test_a_full_disk_is_a_clear_error(project):
    with open("/dev/full", "w") as full, start(project.write({"a.py": BROKEN}), stdout=full) as run:
        assert b"No space left" in run.stderr.read()
        assert run.wait() == 2


@posix_only
def test_ctrl_c_is_quiet_and_stops_the_workers(project):
    project.add_plugin().write({"a.py": "fault('hang')\n"})
    with start(project, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        while not (project.root / "hanging").exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        # A worker that lived on would hold these pipes open.
        assert process.communicate(timeout=120) == (b"", b"")
        assert process.returncode == 130
