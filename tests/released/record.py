"""Fill recorded/ from a release: `python -m tests.released.record PATH_TO_ITS_MLINT`.

What is there came from commit 2eb983b. Never record it again to make a test pass.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.released.sample import BASELINED, OUTPUTS, RECORDED, REPORTED, with_plugin
from tests.support import Project


def record(mlint, folder):
    old = Project(folder / "old").write(BASELINED)
    old.run(mlint, "--baseline=baseline.json", "--update-baseline")
    yield "baseline.json", old.read("baseline.json")
    rows = (line.split()[:3] for line in old.run(mlint, "--list-rules").out.splitlines())
    yield "rules.txt", "".join(" ".join(row) + "\n" for row in rows)

    project = with_plugin(Project(folder / "project").write({**REPORTED, ".git/HEAD": ""}))
    for name, flags in OUTPUTS.items():
        output = project.run(mlint, *flags).out
        if name == "sarif.json":
            # Of the rules, keep the plugin's, which is the first. The help of the rest may change.
            log = json.loads(output)
            del log["runs"][0]["tool"]["driver"]["rules"][1:]
            output = json.dumps(log, indent=2) + "\n"
        yield name, output


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for name, text in record(sys.argv[1], Path(scratch)):
            (RECORDED / name).write_bytes(text.encode())
