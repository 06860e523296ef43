import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.proofs.example_pairs", "tests.proofs.generated_fixes")

from tests.proofs.frameworks import FRAMEWORKS, Framework  # noqa: E402


@pytest.fixture(scope="session")
def framework():
    """`framework("torch").run(program)`. With `preload=False`, each program imports it anew."""
    started = {}

    def named(name, preload=True):
        environment, modules = FRAMEWORKS[name]
        folder = os.environ.get("MLINT_FRAMEWORKS")
        if not folder:
            pytest.skip(f"needs real {name}: scripts/prove installs it and runs this proof")
        if (name, preload) not in started:
            python = Path(folder, environment, "bin", "python").absolute()
            started[name, preload] = Framework(python, modules.split() if preload else [])
        return started[name, preload]

    yield named
    for each in started.values():
        each.close()


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("MLINT_FORBID_SKIPS") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA skipped proof proves nothing, so this run fails.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
