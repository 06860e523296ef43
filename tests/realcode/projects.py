"""The pinned wheels and repositories, by group."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.realcode import repositories, wheels

DATA = Path(__file__).parent


class Project(NamedTuple):
    pin: str

    @property
    def is_wheel(self):
        return "==" in self.pin

    @property
    def name(self):
        """What labels call it: `NAME==VERSION` or `OWNER/NAME`."""
        return self.pin.partition("@")[0]

    def unpacked(self, home, clones):
        """The folder with its files, which is made the first time."""
        name, _, commit = self.pin.replace("/", "+").replace("==", "-").partition("@")
        folder = home / (f"{name}-{commit[:12]}" if commit else name)
        if not folder.is_dir():
            home.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=home) as scratch:
                partial = Path(scratch, "files")
                if self.is_wheel:
                    wheels.unpack(self.pin, partial)
                else:
                    repositories.unpack(self.pin, partial, clones)
                # Renamed last, so that an interrupted run is not taken for a whole one.
                partial.rename(folder)
        return folder


def read_groups(data=DATA):
    groups = {}
    for listing in ("packages.txt", "repositories.txt"):
        for line in (data / listing).read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                group, pin = line.split()
                groups.setdefault(group, []).append(Project(pin))
    return groups
