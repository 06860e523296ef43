"""A digest of the code that decides what is found: mlint, its plugins, libcst and Python.

It rests on content alone, since CI installs mlint afresh for each run.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from hashlib import blake2b
from importlib.util import find_spec

from mlint.catalog.registry import registry
from mlint.running.inputs import digest


def code_key() -> str:
    packages = [[*_files_of(package)] for package in sorted(registry().packages)]
    state = [sys.version, sys.platform, sorted(registry().rules), packages, _release_of("libcst")]
    return blake2b(ascii(state).encode(), digest_size=12).hexdigest()


def _files_of(package: str) -> Iterator[tuple[str, str | None]]:
    """Data files too, since a plugin may keep its tables in them."""
    module = sys.modules[package]
    if not hasattr(module, "__path__"):
        yield package, digest(module.__file__ or "")
    for root in getattr(module, "__path__", ()):
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith(("__", ".")))
            for path in filter(os.path.isfile, (os.path.join(folder, n) for n in sorted(names))):
                yield path.removeprefix(root), digest(path)


def _release_of(package: str) -> list[str]:
    """The name of its metadata folder, which is far quicker to find than through importlib."""
    spec = find_spec(package)
    site = os.path.dirname(os.path.dirname(spec.origin)) if spec and spec.origin else ""
    names = os.listdir(site) if os.path.isdir(site) else []
    return sorted(name for name in names if name.lower().startswith(f"{package}-"))
