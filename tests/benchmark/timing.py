"""Time commands, and install the tools that mlint is compared with."""

import ast
import gc
import os
import subprocess
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile

from mlint.running.pool import available_cores
from tests.support import ROOT

INSTALLED = ROOT / ".venv-mlint" / "bin"


@dataclass
class Timing:
    seconds: float
    megabytes: float
    """The most that the command or any one of its workers held."""
    output: bytes


def timed(*command, cwd, stdin=os.devnull):
    with open(stdin, "rb") as source, TemporaryFile() as output, TemporaryFile() as notes:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdin=source, stdout=output, stderr=notes)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            notes.seek(0)
            raise SystemExit(f"{command[0]} exited with {process.returncode}: {notes.read()}")
        output.seek(0)
        unit = 1 if sys.platform == "darwin" else 1024
        return Timing(seconds, usage.ru_maxrss * unit / 1e6, output.read())


def typical(repeats, *command, **where):
    """The median time, after one run to warm the disk cache."""
    timed(*command, **where)
    return median(timed(*command, **where).seconds for _ in range(repeats))


def parse_time(folder):
    """How long CPython takes merely to parse every file, on the cores that mlint would use."""
    start = time.perf_counter()
    with ProcessPoolExecutor(available_cores()) as pool:
        list(pool.map(_parse, sorted(folder.rglob("*.py")), chunksize=32))
    return time.perf_counter() - start


def _parse(path):
    gc.disable()
    warnings.simplefilter("ignore")
    with suppress(SyntaxError):
        ast.parse(path.read_bytes())


def install_mlint():
    """As a user would. An editable install starts more slowly, and may have no bytecode."""
    subprocess.run([sys.executable, "-m", "venv", INSTALLED.parent], check=True)
    subprocess.run([INSTALLED / "pip", "install", "--quiet", f"{ROOT}[lsp]"], check=True)


def peer(name):
    """Each tool gets its own environment, or flake8 would run the others as plugins."""
    folder = ROOT / f".venv-{name}"
    command = folder / "bin" / name
    if not command.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([Path(folder, "bin", "pip"), "install", "--quiet", name], check=True)
    return command
