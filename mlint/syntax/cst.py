"""libcst, imported on first use: importing it takes longer than linting most files does.

Use `cst.X` inside functions and annotations only.
"""

import sys
from typing import TYPE_CHECKING

_is_quickened = False


def quicken() -> None:
    """Have the node classes made plain, if they are still to be made. See `plain_nodes`."""
    global _is_quickened
    _is_quickened = True


if TYPE_CHECKING:
    from libcst import *  # noqa: F403
else:

    def __getattr__(name):
        # From Python 3.15, `dataclass` looks up each annotation in search of a ClassVar.
        if name.startswith("__") or sys._getframe(1).f_globals.get("__name__") == "dataclasses":
            raise AttributeError(name)
        if _is_quickened and "libcst" not in sys.modules:
            from mlint.syntax.plain_nodes import import_with_plain_nodes

            import_with_plain_nodes()
        import libcst

        # CPython speeds up the lookups in a module only if it has no `__getattr__`.
        globals().update({each: getattr(libcst, each) for each in libcst.__all__})
        globals().pop("__getattr__", None)
        return getattr(libcst, name)
