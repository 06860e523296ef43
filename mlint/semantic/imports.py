"""Finds the file that an import names, by looking around the importing file.

Installed packages are never consulted, so the answer is the same on every machine.
"""

from __future__ import annotations

import os
import sys

from mlint.base.stamps import FOLDER
from mlint.facts.bases import KNOWN_PACKAGES
from mlint.facts.names import CONVENTIONS, FRAMEWORKS
from mlint.semantic.memo import lasting_query, memo
from mlint.syntax.outline import Outline
from mlint.syntax.spellings import Import

_SHORTHANDS = frozenset(CONVENTIONS)
_PROJECT_MARKERS = ("pyproject.toml", "setup.py", ".git")
_INSTALLED = ("site-packages", "dist-packages")
_MAX_LEVELS = 4  # above the outermost package, in search of the project's root


def is_outside(package: str) -> bool:
    return package in FRAMEWORKS or package in sys.stdlib_module_names


def imports_any(outline: Outline, packages: frozenset[str]) -> bool:
    """As `Imports`, but for the analysis: it holds with selection off too."""
    return not packages.isdisjoint(_packages_of(outline))


@lasting_query()
def _packages_of(outline: Outline) -> set[str]:
    digests = [outline.digest, *(function.digest for function in outline.functions)]
    imports = [each for named in outline.members.values() for each in named if type(each) is Import]
    imports += outline.star_imports + [each for digest in digests for _, each in digest.imports]
    found = {each.parts[0] for each in imports if each.parts}
    return found.union(outline.members, *(_SHORTHANDS & digest.names for digest in digests))


@lasting_query()
def top_level_module(folder: str, name: str) -> Outline | None:
    """What `import name` means in a file of `folder`."""
    if is_outside(name):
        return None
    roots = _roots(folder, name)
    for root in roots:
        if found := _regular_module(root, name):
            return found
    if name not in KNOWN_PACKAGES:
        for root in roots:
            if found := package(os.path.join(root, name)):
                return found
    return None


@lasting_query()
def submodule(outline: Outline, name: str) -> Outline | None:
    folder, file = os.path.split(outline.path)
    if file != "__init__.py":
        return None
    return _regular_module(folder, name) or package(os.path.join(folder, name))


@lasting_query()
def package(folder: str) -> Outline | None:
    """The `__init__.py` of `folder`, or an empty one if it has none."""
    if memo().index.stamp(folder) != FOLDER:
        return None
    path = os.path.join(folder, "__init__.py")
    return memo().index.read(path) or Outline(path, "")


def _regular_module(folder: str, name: str) -> Outline | None:
    path = os.path.join(folder, name)
    if memo().index.stamp(path) == FOLDER and (
        found := memo().index.read(os.path.join(path, "__init__.py"))
    ):
        return found
    return memo().index.read(f"{path}.py")


def _roots(folder: str, name: str) -> list[str]:
    """The folders that would be on `sys.path`, likeliest first."""
    stamp = memo().index.stamp
    root, outermost = folder, ""
    while stamp(os.path.join(root, "__init__.py")) and os.path.dirname(root) != root:
        root, outermost = os.path.split(root)
    if name == outermost:
        return [root]
    roots = []
    for _ in range(_MAX_LEVELS + 1):
        if os.path.basename(root) in _INSTALLED:
            break
        roots.append(root)
        if stamp(source := os.path.join(root, "src")):
            roots.append(source)
        if any(stamp(os.path.join(root, marker)) for marker in _PROJECT_MARKERS):
            break
        root = os.path.dirname(root)
    # A file that is run as a script sees its neighbours, even inside a package.
    return list(dict.fromkeys([*roots, folder]))
