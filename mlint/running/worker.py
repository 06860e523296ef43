"""The life of one worker process."""

from __future__ import annotations

import gc
import os
import signal
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from mlint.base import limits
from mlint.checking.check import check, import_rules
from mlint.running.watchdog import Meter

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_FILES_BETWEEN_WEIGHINGS = 16
_TOLERATED_BLOCKS = 1_200_000  # about 100 MB of small objects
_CHARACTERS_PER_BLOCK = 8  # in outlines, and in the answers about them
_LARGE_BLOCK = 24_000_000  # bytes


def work(connection: Connection, inherited: list[Connection], seconds_per_file: float) -> None:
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
    # Once it has freed a large block, glibc keeps twice as much for reuse, and does not give the
    # parser's memory back to the system after each file. This one is never touched.
    bytes(_LARGE_BLOCK)
    meter = Meter(connection.send, seconds_per_file)
    with suppress(EOFError, OSError):
        run_on_deep_stack(lambda: _answer(connection, meter))


def _answer(connection: Connection, meter: Meter) -> None:
    from mlint.semantic.workspace import Workspace
    from mlint.syntax import cst

    cst.quicken()
    import_rules()
    current_round, workspace, collector = None, Workspace(), _Collector()
    while True:
        round_number, tracks_paths, targets = connection.recv()
        if round_number != current_round:
            current_round = round_number
            workspace.refresh(tracks_paths)
        for target in targets:
            with meter.measuring():
                outcome = check(target, workspace)
            connection.send(outcome)
            collector.after_file(workspace.size)


class _Collector:
    """A check leaves next to no cycles, so the heap is searched only when much of it must be waste.

    That is so when outlines have been let go.
    """

    def __init__(self) -> None:
        self._files = self._blocks_in_use = self._characters = 0

    def after_file(self, outlined_characters: int) -> None:
        self._files += 1
        has_shrunk, self._characters = outlined_characters < self._characters, outlined_characters
        if self._files % _FILES_BETWEEN_WEIGHINGS and not has_shrunk:
            return
        expected = _TOLERATED_BLOCKS + outlined_characters // _CHARACTERS_PER_BLOCK
        if sys.getallocatedblocks() > max(expected, 2 * self._blocks_in_use):
            gc.collect()
            self._blocks_in_use = sys.getallocatedblocks()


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
