"""Tells whether a file may have changed, without reading it."""

from __future__ import annotations

import os
import stat

FOLDER = "folder"


def stamp(path: str) -> str:
    """Changes whenever what is at `path` does. Empty when no file or folder is there."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ""
    if stat.S_ISDIR(status.st_mode):
        return FOLDER
    if not stat.S_ISREG(status.st_mode):
        return ""
    return f"{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_size}:{status.st_ino}"


def is_of_file(mark: str) -> bool:
    return mark not in ("", FOLDER)


def has_settled(mark: str, moment: float) -> bool:
    """Whether an edit at `moment` would change a file's stamp. Some disks count in seconds."""
    modified = int(mark.partition(":")[0])
    tick = 0.02 if modified % 10**9 else 2.0
    return abs(moment - modified / 10**9) > tick
