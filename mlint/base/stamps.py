"""Tells whether a file has changed, without reading it."""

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
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
