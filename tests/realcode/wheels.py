"""Downloads and unpacks a pinned wheel. Nothing in it is installed or run."""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path


def unpack(pin, folder):
    """Write the Python files of `NAME==VERSION` to `folder`."""
    with tempfile.TemporaryDirectory() as scratch:
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        options = ["--ignore-requires-python", "--dest", scratch]
        done = subprocess.run([*pip, *options, pin], capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"cannot download {pin}:\n{done.stderr}")
        [wheel] = Path(scratch).glob("*.whl")
        with zipfile.ZipFile(wheel) as archive:
            sources = [name for name in archive.namelist() if name.endswith(".py")]
            archive.extractall(folder, sources)
