"""libcst, imported on first use: importing it takes longer than linting most files does.

Use `cst.X` inside functions and annotations only.
"""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from libcst import *  # noqa: F403
else:

    def __getattr__(name):
        # From Python 3.15, `dataclass` looks up each annotation in search of a ClassVar.
        if name.startswith("__") or sys._getframe(1).f_globals.get("__name__") == "dataclasses":
            raise AttributeError(name)
        import libcst

        globals()[name] = value = getattr(libcst, name)
        return value
