"""libcst recurses over long sums, long chains of calls and long runs of `elif`."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from typing import TypeVar

from mlint.base.limits import MAX_NESTING

_Result = TypeVar("_Result")

_STACK_BYTES = 255 * 1024 * 1024  # reserved, not used; Windows refuses 256 MB
_FRAMES = 10 * MAX_NESTING
_FRAME_WORDS = 1 << 17
_THREAD_NAME = "mlint-deep-stack"
_one_at_a_time = threading.Lock()  # The recursion limit belongs to the whole process.


def run_on_deep_stack(function: Callable[[], _Result]) -> _Result:
    if threading.current_thread().name == _THREAD_NAME:
        return function()
    results: list[_Result] = []
    errors: list[BaseException] = []

    def run() -> None:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, _FRAMES))
        try:
            results.append(function())
        except BaseException as error:
            errors.append(error)
        finally:
            sys.setrecursionlimit(limit)

    # CPython keeps frames in small blocks, and maps and unmaps one each time that recursion crosses
    # an edge. A frame that claims this much gets a block with as much again to spare.
    run.__code__ = run.__code__.replace(co_stacksize=_FRAME_WORDS)
    with _one_at_a_time:
        thread = threading.Thread(target=run, name=_THREAD_NAME, daemon=True)
        size = threading.stack_size(_STACK_BYTES)
        try:
            thread.start()
        finally:
            threading.stack_size(size)
        thread.join()
    if errors:
        raise errors[0]
    return results[0]
