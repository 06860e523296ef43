"""The life of one worker process."""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from mlint.base import limits
from mlint.checking.check import check, import_rules
from mlint.running.watchdog import Meter

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_FILES_BETWEEN_WEIGHINGS = 100
_TOLERATED_BLOCKS = 1_500_000  # about 100 MB of small objects


def serve(connection: Connection, inherited: list[Connection], seconds_per_file: float) -> None:
    """Answer each batch of targets with one outcome per target, until the pipe closes."""
    from mlint.base.deep_stack import run_on_deep_stack

    # A forked worker holds the parent's ends of the pipes, which would keep it alive as an orphan.
    for other in inherited:
        other.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _keep_off_stdout()
    _limit_resources()
    gc.freeze()
    gc.disable()
    meter = Meter(connection.send, seconds_per_file)
    with suppress(EOFError, OSError):
        run_on_deep_stack(lambda: _answer(connection, meter))


def _answer(connection: Connection, meter: Meter) -> None:
    from mlint.semantic.workspace import Workspace
    from mlint.syntax import cst

    cst.quicken()
    import_rules()
    current_round, workspace, collections = None, Workspace(), _collections()
    while True:
        round_number, targets = connection.recv()
        if round_number != current_round:
            current_round, workspace = round_number, Workspace()
        for target in targets:
            with meter.measuring():
                outcome = check(target, workspace)
            connection.send(outcome)
            next(collections)


def _collections() -> Iterator[None]:
    """Each step collects one file's garbage, and older garbage when the heap has grown.

    Collecting while a tree grows is waste, and collecting late scatters the heap.
    """
    limit = _TOLERATED_BLOCKS
    while True:
        for _ in range(_FILES_BETWEEN_WEIGHINGS):
            gc.collect(0)
            yield
        if sys.getallocatedblocks() > limit:
            gc.collect()
            limit = max(_TOLERATED_BLOCKS, 2 * sys.getallocatedblocks())


def _keep_off_stdout() -> None:
    """A plugin's `print` must not end up in a report, or in the language server's stream."""
    with suppress(OSError):
        os.dup2(2, 1)
    sys.stdout = sys.stderr


def _limit_resources() -> None:
    if sys.platform != "linux":
        return
    import resource

    wanted = {resource.RLIMIT_DATA: limits.WORKER_MEMORY_BYTES, resource.RLIMIT_CORE: 0}
    for kind, limit in wanted.items():
        soft, hard = resource.getrlimit(kind)
        if soft == resource.RLIM_INFINITY or soft > limit:
            resource.setrlimit(kind, (limit, hard))
