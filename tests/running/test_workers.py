import os
import signal
import subprocess
import sys
import time

import pytest

from tests.support import BUG, ROOT, linux_only, posix_only

LIMIT = "import mlint.base.limits; mlint.base.limits.SECONDS_PER_FILE = 3"
SPAWN = "import multiprocessing; multiprocessing.set_start_method('spawn')"


def around(project, fault):
    files = {f"{name}.py": BUG if name in "ah" else "" for name in "abcdefgh"}
    return project.add_plugin().write({**files, "b.py": f"fault('{fault}')\n"})


@posix_only
@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("segfault", "died of SIGSEGV"),
        ("killed", "perhaps for lack of memory"),
        ("exit", "exited with status 3"),
        pytest.param("memory", "ran out of memory", marks=linux_only),
    ],
)
def test_a_dead_worker_costs_one_file(project, fault, cause, jobs):
    result = around(project, fault).mlint("--jobs", jobs)
    assert result.found == ["a.py:2:1 ML201", "b.py:1:1 ML000", "h.py:2:1 ML201"]
    assert cause in result.out and result.err == ""


def test_the_time_limit_ends_both_endless_work_and_a_hang(project):
    files = {"a.py": "fault('hang')", "b.py": "x = (", "e.py": "fault('work', 600, 0)"}
    result = project.add_plugin().write({"c.py": "", "d.py": "", **files}).mlint_after(LIMIT, "-j2")
    assert result.codes == ["ML000", "E999", "ML000"]
    hang, _, work = result.out.splitlines()
    assert "hung for longer than the limit of 3 seconds" in hang and "took longer than" in work


@posix_only
def test_time_in_which_a_worker_does_not_run_is_not_counted(project):
    # It gets a small share of a processor, as on a busy machine, and then Ctrl-Z stops it.
    project.add_plugin().write({"a.py": f"{BUG}fault('work', 0.4, 0.01)"})
    command = [sys.executable, "-c", f"{LIMIT}\nfrom mlint.cli.main import main\nmain()"]
    options = {"env": project.env, "stdout": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen(command, **options) as run:
        while run.poll() is None and not os.path.exists("working"):
            time.sleep(0.01)
        os.killpg(run.pid, signal.SIGSTOP)
        time.sleep(3.5)
        os.killpg(run.pid, signal.SIGCONT)
        output = run.stdout.read()
    assert b"ML201" in output and b"ML000" not in output


@posix_only
def test_standard_input_is_protected_too(project):
    assert project.add_plugin().mlint("-", stdin="fault('segfault')").found == ["stdin:1:1 ML000"]


def test_spawned_workers(project):
    result = around(project, "exit").mlint_after(SPAWN, "--jobs=2")
    assert result.found == ["a.py:2:1 ML201", "b.py:1:1 ML000", "h.py:2:1 ML201"]


@pytest.mark.skipif(sys.version_info < (3, 11), reason="Python 3.10 has no safe path mode")
def test_a_spawned_worker_does_not_import_the_checked_project(project):
    project.write({"a.py": BUG, "signal.py": "open('ran', 'w')\n"})
    assert project.mlint_after(f"import sys; del sys.path[0]; {SPAWN}").codes == ["ML201"]
    assert not (project.root / "ran").exists()


def test_what_a_rule_prints_stays_out_of_the_report(project):
    result = project.add_plugin().mlint("-", "--format=json", stdin="fault('print')")
    assert (result.json, result.err) == ([], "noise\n")


def test_jobs_cache_and_start_method_never_change_the_output(project):
    arguments = (str(ROOT / "examples"), "--strict", "--format=json")
    expected = project.mlint(*arguments, "--jobs=1", "--no-cache")
    assert expected.json and not (project.root / ".mlint_cache").exists()
    assert project.mlint_after(SPAWN, *arguments, "--jobs=2", "--no-cache") == expected
    assert project.mlint(*arguments, "--jobs=5") == expected
    assert project.mlint(*arguments) == expected
