"""libcst, imported on first use: importing it takes longer than linting most files does.

Use `cst.X` inside functions and annotations only.
"""

import sys
from abc import ABCMeta
from typing import TYPE_CHECKING, Any

_is_to_be_quickened = False


class _Plain(ABCMeta):
    __instancecheck__ = type.__instancecheck__


def quicken() -> None:
    """Let C do what the node classes do in Python, with the same answers.

    The analysis mostly looks nodes up and asks for their class. libcst's `__hash__` and `__eq__`
    go by identity, as `object`'s do, and its abstract classes have no virtual subclasses. Only for
    a process of mlint's own, before it has nodes, since their hashes change.
    """
    global _is_to_be_quickened
    _is_to_be_quickened = "libcst" not in sys.modules
    classes: list[Any] = [] if _is_to_be_quickened else [sys.modules["libcst"].CSTNode]
    for cls in classes:
        classes += cls.__subclasses__()
        cls.__hash__, cls.__eq__, cls.__class__ = object.__hash__, object.__eq__, _Plain


if TYPE_CHECKING:
    from libcst import *  # noqa: F403
else:

    def __getattr__(name):
        # From Python 3.15, `dataclass` looks up each annotation in search of a ClassVar.
        if name.startswith("__") or sys._getframe(1).f_globals.get("__name__") == "dataclasses":
            raise AttributeError(name)
        import libcst

        if _is_to_be_quickened:
            quicken()
        # CPython speeds up the lookups in a module only if it has no `__getattr__`.
        globals().update({each: getattr(libcst, each) for each in libcst.__all__})
        globals().pop("__getattr__", None)
        return getattr(libcst, name)
