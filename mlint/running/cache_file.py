"""The cache on disk: one JSON file for each installation of mlint and each project."""

from __future__ import annotations

import json
import os
import re
import zlib
from typing import Any

from mlint.base.atomic import write_atomically
from mlint.running.code_key import code_key

_PREFIX = "results-"
_OURS = re.compile(_PREFIX + r"[0-9a-f]{32}\.json")
# A hook's installation and a developer's own may share a folder, and so may several checkouts.
_FILES_KEPT = 4
_MARKERS = {
    ".gitignore": "# Made by mlint.\n*\n",
    "CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55\n",
}


class CacheFile:
    """Its methods raise OSError or ValueError when the disk or the file is not as it should be."""

    def __init__(self, folder: str, root: str) -> None:
        self._folder = folder
        self._stem = os.path.join(folder, _PREFIX + code_key())
        self._path = f"{self._stem}{zlib.crc32(os.fsencode(root)):08x}.json"

    def read(self) -> Any:
        """A checkout in a new place starts from the file that was written last."""
        paths = [path for path in self._oldest_first() if path.startswith(self._stem)]
        with open(paths[-1] if paths and self._path not in paths else self._path, "rb") as file:
            data = file.read()
        checksum, body = data[1:11], data[12:-1]
        if int(checksum) != zlib.crc32(body):
            raise ValueError("the cache is damaged")
        return json.loads(body)

    def write(self, content: object) -> None:
        body = json.dumps(content, separators=(",", ":")).encode()
        self._prepare_folder()
        write_atomically(self._path, b"[%10d,%s]" % (zlib.crc32(body), body))
        others = [path for path in self._oldest_first() if path != self._path]
        for path in others[: 1 - _FILES_KEPT]:
            os.unlink(path)

    def _oldest_first(self) -> list[str]:
        names = filter(_OURS.fullmatch, os.listdir(self._folder))
        paths = (os.path.join(self._folder, name) for name in names)
        return sorted(filter(os.path.isfile, paths), key=os.path.getmtime)

    def _prepare_folder(self) -> None:
        os.makedirs(self._folder, exist_ok=True)
        # A .gitignore in a folder that holds the user's own files would hide those too.
        names = os.listdir(self._folder)
        if all(name in _MARKERS or name.startswith((_PREFIX, ".mlint-")) for name in names):
            for name in _MARKERS.keys() - names:
                write_atomically(os.path.join(self._folder, name), _MARKERS[name].encode())
