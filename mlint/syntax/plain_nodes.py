"""Imports libcst in half the time, with nodes that are quicker to make, hash and test for a class.

Its node classes are abstract, frozen dataclasses. That guards against mistakes and changes no
answer, and most of the import goes into writing methods for them that libcst then replaces. Only
for a worker process, where no other thread imports. Elsewhere, or where a plugin has imported
libcst first, the same code runs on libcst as it comes.
"""

from __future__ import annotations

import abc
import dataclasses
import sys
from abc import ABC
from dataclasses import dataclass
from typing import Any


def import_with_plain_nodes() -> None:
    vars(abc)["ABC"], vars(dataclasses)["dataclass"] = _AbstractUnlessNode(), _dataclass
    try:
        import libcst
    finally:
        vars(abc)["ABC"], vars(dataclasses)["dataclass"] = ABC, dataclass
    classes: list[Any] = [libcst.CSTNode]
    for cls in classes:
        classes += cls.__subclasses__()
        cls.__hash__, cls.__eq__ = object.__hash__, object.__eq__  # Its own do the same in Python.


class _AbstractUnlessNode:
    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[type, ...]:
        return () if _is_asked_for_a_node() else (ABC,)


def _dataclass(*cls: Any, **options: Any) -> Any:
    if _is_asked_for_a_node():
        options |= {"frozen": False, "eq": False, "repr": False}
    return dataclass(*cls, **options)


def _is_asked_for_a_node() -> bool:
    return bool(sys._getframe(2).f_globals["__name__"].startswith("libcst._nodes."))
