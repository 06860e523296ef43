"""A throwaway project, and the installed commands to run in it."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PATCH = "torch.nn.Module.__getattr__ = hook"
BUG = f"import torch\n{PATCH}\n"  # ML201 at 2:1.
ADVISORY = "import torch\ntorch.nn.Module.forward = hook\n"  # The opt-in ML204 at 2:1.
BROKEN = "x = (\n"  # E999 at 1:5.
# ML302, with a related place and a safe fix. ML305 from torch 1.11.
FIXABLE = """\
import numpy as np
import torch
def make():
    tensor = torch.from_numpy(np.ones(3))
    weight = torch.nn.Parameter(tensor)
"""

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX system")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def script(name):
    path = shutil.which(name, path=sysconfig.get_path("scripts"))
    assert path, f"{name} is not installed beside {sys.executable}; run scripts/test"
    return path


def notebook(*cells, language="python", **layout):
    """The JSON of a notebook. A string is a code cell."""
    rows = [code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    metadata = {"kernelspec": {"language": language, "name": language}}
    document = {"cells": rows, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(document, **{"indent": 1, "ensure_ascii": False, **layout}) + "\n"


def code_cell(source, **fields):
    lines = re.findall(r"[^\n]*\n|[^\n]+", source)
    return {"cell_type": "code", "metadata": {}, "outputs": [], "source": lines, **fields}


def markdown_cell(source):
    return {"cell_type": "markdown", "metadata": {}, "source": [source]}


@dataclass
class Result:
    status: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode()

    @property
    def found(self):
        """`path:line:column CODE` for each line of the default format."""
        rows = [re.match(r"(.+?:\d+:\d+): (\w+) \S", line) for line in self.out.splitlines()]
        assert all(rows), self.out
        return [f"{row[1].replace(os.sep, '/')} {row[2]}" for row in rows]

    @property
    def paths(self):
        return [row.rsplit(":", 2)[0] for row in self.found]

    @property
    def codes(self):
        return [row.split()[-1] for row in self.found]

    @property
    def json(self):
        return json.loads(self.raw)


class Project:
    def __init__(self, root):
        self.root = root
        unwanted = ("MLINT_", "NO_COLOR", "GIT_", "PYTHONIOENCODING", "COLUMNS")
        self.env = {key: value for key, value in os.environ.items() if not key.startswith(unwanted)}

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            # The cache does not trust a file that was written a moment ago.
            modified = path.stat().st_mtime - 60
            os.utime(path, (modified, modified))
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def configure(self, settings):
        return self.write({"pyproject.toml": f"[tool.mlint]\n{settings}\n"})

    def add_plugin(self, target="mlint_test_plugin", name="test"):
        """Lay out the metadata that pip would, which is far quicker than pip."""
        site = self.root.parent / "site"
        info = site / f"{name}-1.0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[mlint.rules]\n{name} = {target}\n")
        self.env["PYTHONPATH"] = os.pathsep.join([str(site), str(ROOT / "tests" / "plugin")])
        return self

    def run(self, *command, stdin=b"", cwd=".", env=None, **more):
        done = subprocess.run(
            command,
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=self.root / cwd,
            env={**self.env, **(env or {})},
            timeout=600,
            **more,
        )
        result = Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))
        assert not re.search("Traceback|internal error", result.err), result.err[-2000:]
        return result

    def mlint(self, *arguments, **more):
        return self.run(script("mlint"), *arguments, **more)

    def mlint_after(self, setup, *arguments, **more):
        """The command, in a process that has first run some Python."""
        code = f"{setup}\nfrom mlint.cli.main import main\nmain()"
        return self.run(sys.executable, "-c", code, *arguments, **more)

    def mlint_unprivileged(self, *arguments):
        """Root ignores permissions, unless it gives up the capability to."""
        if os.geteuid() != 0:
            return self.mlint(*arguments)
        drop = ("setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all")
        if not shutil.which("setpriv") or self.run(*drop, "true").status:
            pytest.skip("permissions do not bind root, and setpriv cannot make them")
        return self.run(*drop, script("mlint"), *arguments)
