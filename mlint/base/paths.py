"""Path arithmetic."""

from __future__ import annotations

import os


def lineage(path: str) -> list[str]:
    """An absolute path and all its folders, innermost first."""
    paths = [path]
    while (parent := os.path.dirname(paths[-1])) != paths[-1]:
        paths.append(parent)
    return paths


def project_top(folder: str) -> str | None:
    """The nearest folder, at or above an absolute one, that has a pyproject.toml or a .git."""
    markers = ("pyproject.toml", ".git")
    folders = lineage(folder)
    return next(
        (f for f in folders if any(os.path.exists(os.path.join(f, m)) for m in markers)), None
    )


def absolute(path: str, folders: dict[str, str]) -> str:
    """As `os.path.abspath` of a file, and much quicker for the next one in its folder."""
    folder, separator, name = path.rpartition(os.sep)
    if name in ("", os.curdir, os.pardir) or os.altsep:
        return os.path.abspath(path)
    if (folder := folder + separator) not in folders:
        folders[folder] = os.path.join(os.path.abspath(folder), "")
    return folders[folder] + name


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
