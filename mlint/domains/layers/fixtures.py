"""Models that are written for tests, where what they learn does not matter."""

from __future__ import annotations

from pathlib import PurePath

from mlint.semantic.memo import memo
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst


def is_in_test_package(node: cst.CSTNode) -> bool:
    """A file's own name does not tell: in research code, `test_model.py` evaluates a model."""
    folders = PurePath(scope_of(node).outline.path).parents
    named = (each for each in folders if each.name in ("tests", "testing"))
    return any(_is_package(each) or _is_package(each.parent) for each in named)


def _is_package(folder: PurePath) -> bool:
    return bool(memo().index.read(str(folder / "__init__.py")))
