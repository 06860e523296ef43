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
from copy import copy
from dataclasses import dataclass, fields, make_dataclass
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
    return _node_class if _is_asked_for_a_node() and not cls else dataclass(*cls, **options)


def _node_class(cls: Any) -> Any:
    cls.__init__, cls.__doc__ = _first_init, cls.__name__  # Else `dataclass` works a docstring out.
    return dataclass(cls, init=False, eq=False, repr=False)


def _first_init(node: Any, *arguments: Any, **keywords: Any) -> None:
    """Drafts need no constructors, so each is written when libcst first calls it."""
    cls, listed = type(node), [(each.name, each.type, copy(each)) for each in fields(node)]
    hooks = {"__post_init__": cls.__post_init__} if hasattr(cls, "__post_init__") else {}
    model = make_dataclass("Node", listed, namespace=hooks, eq=False, repr=False)
    cls.__init__ = vars(model)["__init__"]
    cls.__init__(node, *arguments, **keywords)


def _is_asked_for_a_node() -> bool:
    return bool(sys._getframe(2).f_globals["__name__"].startswith("libcst._nodes."))
