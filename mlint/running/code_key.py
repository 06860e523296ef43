"""A digest of the code that decides what is found: mlint, its plugins, libcst and Python."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from hashlib import blake2b
from importlib.util import find_spec

from mlint.catalog.registry import registry


def code_key() -> str:
    files = [path for package in sorted(registry().packages) for path in _files_of(package)]
    # Any install of a parser rewrites its first file, and finding that does not import it.
    parsers = map(find_spec, ("libcst", "ast_serialize"))
    files += [parser.origin for parser in parsers if parser and parser.origin]
    state = [sys.version, sorted(registry().rules), *map(_state_of, files)]
    return blake2b(ascii(state).encode(), digest_size=16).hexdigest()


def _files_of(package: str) -> Iterator[str]:
    """Data files too, since a plugin may keep its tables in them."""
    module = sys.modules[package]
    if not hasattr(module, "__path__"):
        yield module.__file__ or ""
    for root in getattr(module, "__path__", ()):
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith(("__", ".")))
            yield from (os.path.join(folder, name) for name in sorted(names))


def _state_of(path: str) -> tuple[object, ...]:
    try:
        status = os.stat(path)
    except OSError:
        return (path,)
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
