"""Replace a file so that a reader sees all of the old content or all of the new."""

from __future__ import annotations

import os
from contextlib import suppress


def write_atomically(path: str, data: bytes, *, replacing: bytes | None = None) -> None:
    """Write through symlinks, keeping owner and permissions.

    With `replacing`, raise OSError unless that is still what the file holds.
    """
    path = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(path), f".mlint-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if os.path.exists(path):
                _copy_permissions(path, temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if replacing is not None:
            with open(path, "rb") as current:
                if current.read() != replacing:
                    raise OSError("it changed while mlint was working on it")
        os.replace(temporary, path)
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def _copy_permissions(original: str, copy: str) -> None:
    import shutil

    if hasattr(os, "chown"):
        status = os.stat(original)
        # Anyone may be able to keep the group; only root can keep another user's ownership.
        for owner in (-1, status.st_uid):
            with suppress(OSError):
                os.chown(copy, owner, status.st_gid)
    shutil.copystat(original, copy)
