"""Read a file, and tell a notebook from a script."""

from __future__ import annotations

import os
import re
import stat

from mlint.base import limits
from mlint.base.errors import reason
from mlint.sources.script import Script
from mlint.sources.source import Refused, Source, require_size

_JSON_OBJECT = re.compile(r'\ufeff?\s*\{\s*"')


def read_bytes(path: str) -> bytes:
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            os.listdir(path)  # A folder gets here when it could not be listed. This says why.
        if not stat.S_ISREG(status.st_mode):
            # Opening a pipe could wait for ever.
            raise Refused("E902", "not a regular file", "to check a stream, pipe it to `mlint -`")
        limit = limits.NOTEBOOK_BYTES if path.endswith(".ipynb") else limits.CODE_BYTES
        require_size(status.st_size, limit, "the file")
        with open(path, "rb") as file:
            return file.read()
    except (OSError, ValueError) as error:
        dangles = isinstance(error, FileNotFoundError) and os.path.islink(path)
        cause = "the symbolic link leads nowhere" if dangles else reason(error)
        raise Refused("E902", f"{type(error).__name__}: {cause}") from None


def open_source(path: str, content: bytes | str | None = None) -> Source:
    """The file at `path`, or `content` standing in for it."""
    is_on_disk = content is None
    if content is None:
        content = read_bytes(path)
    head = content[:4096]
    is_json = _JSON_OBJECT.match(head if isinstance(head, str) else head.decode("utf-8", "replace"))
    is_named_notebook = path.endswith(".ipynb")
    if not is_json and not is_named_notebook:
        return Script(path, content)

    from mlint.sources.notebook import JoinedCells, Notebook
    from mlint.sources.notebook_json import is_notebook

    if is_named_notebook:
        # For a notebook, editors send the code of its cells under its name.
        return Notebook(path, content) if is_on_disk or is_json else JoinedCells(path, content)
    return Notebook(path, content) if is_notebook(content) else Script(path, content)
