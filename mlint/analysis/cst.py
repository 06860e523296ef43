"""libcst, imported on first use: importing it takes longer than linting most files does.

Use `cst.X` inside functions and annotations only.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from libcst import *  # noqa: F403
else:

    def __getattr__(name):
        if name.startswith("__"):
            raise AttributeError(name)
        import libcst

        globals()[name] = value = getattr(libcst, name)
        return value
