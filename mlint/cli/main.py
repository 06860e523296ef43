"""The `mlint` command."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable
from typing import NoReturn

_INTERRUPTED = 130
_BAD_USAGE = 2


def main() -> NoReturn:
    exit_with(_run)


def exit_with(command: Callable[[], int]) -> NoReturn:
    """Run a command so that no traceback reaches the user.

    Commands import what they need themselves, which makes an early Ctrl-C quiet too.
    """
    # This process only hands out work and collects plain results.
    gc.disable()
    try:
        # An editor or a commit is waiting, and its files are hardly in the cache.
        if files := sum(each == "-" or each.endswith((".py", ".ipynb")) for each in sys.argv[1:]):
            from mlint.running.pool import start_early

            start_early(files)
        sys.exit(command())
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except Exception as error:
        _complain(error)
        sys.exit(_BAD_USAGE)
    finally:
        gc.freeze()  # Or Python searches the heap for cycles on its way out.


def _complain(error: Exception) -> None:
    from contextlib import suppress

    from mlint.base.errors import UsageError
    from mlint.cli.streams import tell

    if isinstance(error, UsageError | OSError):
        message = f"error: {error}"
    else:
        message = f"internal error: {type(error).__name__}: {error}; please report this bug"
    with suppress(UsageError):
        tell(message)


def _run() -> int:
    from mlint.cli.command import execute, parse

    return execute(parse("mlint"))
