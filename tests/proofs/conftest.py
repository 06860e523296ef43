"""The interpreters that have the frameworks. `scripts/prove` makes them and names them here."""

import os

import pytest


def interpreter(framework):
    python = os.environ.get(f"MLINT_{framework.upper()}_PYTHON")
    if not python:
        pytest.skip(f"needs real {framework}: scripts/prove installs it and runs this proof")
    return python


@pytest.fixture(scope="session")
def torch_python():
    return interpreter("torch")


@pytest.fixture(scope="session")
def mxnet_python():
    return interpreter("MXNet")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("MLINT_FORBID_SKIPS") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA skipped proof proves nothing, so this run fails.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
