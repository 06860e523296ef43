"""Path arithmetic."""

from __future__ import annotations

import os


def lineage(path: str) -> list[str]:
    """An absolute path and all its folders, innermost first."""
    paths = [path]
    while (parent := os.path.dirname(paths[-1])) != paths[-1]:
        paths.append(parent)
    return paths


def is_within(path: str, folder: str) -> bool:
    """Whether one absolute path is the other, or lies below it."""
    return path == folder or path.startswith(os.path.join(folder, ""))


def portable(path: str, start: str = os.curdir) -> str:
    """`path` as seen from `start`, with forward slashes."""
    try:
        path = os.path.relpath(path, start)
    except ValueError:  # On another Windows drive.
        path = os.path.abspath(path)
    return path.replace(os.sep, "/")


def shortened(path: str) -> str:
    """An absolute path, made relative if it lies below the working directory."""
    return os.path.relpath(path) if is_within(path, os.getcwd()) else path
