"""Downloads and unpacks the pinned wheels. Nothing in them is installed or run."""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

GROUPS = Path(__file__).with_name("packages.txt")


def pins_by_group():
    groups = {}
    for line in GROUPS.read_text().splitlines():
        if line and not line.startswith("#"):
            group, pin = line.split()
            groups.setdefault(group, []).append(pin)
    return groups


def unpacked(pin, home):
    """The folder with the Python files of `name==version`."""
    folder = home / pin.replace("==", "-")
    if folder.is_dir():
        return folder
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home) as scratch:
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        options = ["--ignore-requires-python", "--dest", scratch]
        done = subprocess.run([*pip, *options, pin], capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"cannot download {pin}:\n{done.stderr}")
        [wheel] = Path(scratch).glob("*.whl")
        with zipfile.ZipFile(wheel) as archive:
            sources = [name for name in archive.namelist() if name.endswith(".py")]
            archive.extractall(Path(scratch, "sources"), sources)
        # Renamed last, so that an interrupted download is not taken for a whole one.
        Path(scratch, "sources").rename(folder)
    return folder
