"""Worker processes that may crash or hang at the cost of one file."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from mlint.base import limits
from mlint.checking.check import Outcome, Target
from mlint.running.watchdog import SECONDS_PER_TICK, Sign, Silence
from mlint.running.worker import work

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

# Neighbouring files import the same modules, so a worker gets them together, and workers start
# from both ends.
_LARGEST_BATCH = 256
# Each worker pays for importing libcst, which a few files do not repay.
_FILES_PER_WORKER = 4
_MOST_STARTED_EARLY = 2
_NEARLY_DONE = 12  # files
_SECONDS_TO_GATHER = 0.04


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def _working_directory_not_importable() -> Iterator[None]:
    """Or a spawned worker would run the project's own `signal.py` in place of Python's."""
    was_set = "PYTHONSAFEPATH" in os.environ
    os.environ.setdefault("PYTHONSAFEPATH", "1")
    try:
        yield
    finally:
        if not was_set:
            del os.environ["PYTHONSAFEPATH"]


class _Worker:
    def __init__(self, others: Sequence[_Worker]) -> None:
        import multiprocessing

        # A fork is far quicker, but it can deadlock in a process that has threads.
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        may_fork = multiprocessing.get_start_method(allow_none=True) in (None, "fork")
        method = "fork" if can_fork and may_fork else "spawn"
        context: Any = multiprocessing.get_context(method)
        self.connection: Connection
        self.connection, theirs = context.Pipe()
        inherited = [each.connection for each in (self, *others)] if method == "fork" else []
        arguments = (theirs, inherited, limits.SECONDS_PER_FILE)
        self._process = context.Process(target=work, args=arguments, daemon=True)
        with _working_directory_not_importable():
            self._process.start()
        theirs.close()
        self.batch: deque[Target] = deque()
        self.silence = Silence()

    def give(self, round_number: int, tracks_paths: bool, targets: list[Target]) -> None:
        self.batch.extend(targets)
        with suppress(OSError):  # If it has died, reading its answer will tell.
            self.connection.send((round_number, tracks_paths, targets))
        self.silence.end()

    def cause_of_death(self) -> str:
        self._process.join(5)
        status = self._process.exitcode or 0
        if status >= 0:
            return f"the worker process exited with status {status}"
        name = next((each.name for each in signal.Signals if each == -status), f"signal {-status}")
        hint = ", perhaps for lack of memory" if name in ("SIGKILL", "SIGABRT") else ""
        return f"the worker process died of {name}{hint}"

    def is_alive(self) -> bool:
        return bool(self._process.is_alive())

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.connection.close()


def _let_answers_gather(busy: Sequence[_Worker]) -> None:
    """Waking for each answer takes a worker's core away. Only Linux has pipes that hold many."""
    if sys.platform == "linux" and all(len(worker.batch) > _NEARLY_DONE for worker in busy):
        time.sleep(_SECONDS_TO_GATHER)


def _time_limit() -> str:
    return f"the limit of {limits.SECONDS_PER_FILE} seconds"


_started_early: list[_Worker] = []


def start_early(files: int) -> None:
    """Workers for the next pool, which import the rules while this process reads its flags."""
    for _ in range(min(_MOST_STARTED_EARLY, _workers_for(files, available_cores()))):
        _started_early.append(_Worker(_started_early))


def _workers_for(files: int, jobs: int) -> int:
    return min(jobs, -(-files // _FILES_PER_WORKER))


class Pool:
    """Workers start when there is work for them, and live until `close`."""

    def __init__(self, jobs: int, tracks_paths: bool = True) -> None:
        self._tracks_paths = tracks_paths  # Only then do outcomes have their dependencies.
        # Windows cannot wait on more than 64 pipes at once.
        self._jobs = min(jobs, 60) if sys.platform == "win32" else jobs
        self._workers, _started_early[:] = _started_early[:], []
        for worker in self._workers[jobs:]:
            self._dismiss(worker)
        self._round = 0

    def check(self, targets: Sequence[Target]) -> Iterator[tuple[Target, Outcome]]:
        """Each outcome as it arrives. Each call sees the imported files as they are then."""
        from multiprocessing.connection import wait

        self._round += 1
        for worker in [each for each in self._workers if each.batch or not each.is_alive()]:
            self._dismiss(worker)
        waiting = deque(targets)
        wanted = _workers_for(len(targets), self._jobs)
        while busy := self._hand_out(waiting, wanted):
            connections = [worker.connection for worker in busy]
            if not (ready := wait(connections, 0)):
                _let_answers_gather(busy)
                ready = wait(connections, SECONDS_PER_TICK)
            for worker in busy:
                if worker.connection in ready:
                    yield from self._receive(worker, waiting)
                elif worker.silence.seconds() >= limits.SECONDS_PER_FILE:
                    cause = f"it hung for longer than {_time_limit()}"
                    yield self._give_up(worker, waiting, cause)

    def close(self) -> None:
        for worker in list(self._workers):
            self._dismiss(worker)

    def _hand_out(self, waiting: deque[Target], wanted: int) -> list[_Worker]:
        """Put idle workers to work, and return all that are busy."""
        while waiting and len(self._workers) < wanted:
            self._workers.append(_Worker(self._workers))
        for number, worker in enumerate(self._workers):
            if waiting and not worker.batch:
                # Batches shrink towards the end, so that the workers finish together.
                size = max(1, min(_LARGEST_BATCH, len(waiting) // (3 * wanted)))
                take = waiting.pop if number % 2 else waiting.popleft
                worker.give(self._round, self._tracks_paths, [take() for _ in range(size)])
        return [worker for worker in self._workers if worker.batch]

    def _receive(self, worker: _Worker, waiting: deque[Target]) -> list[tuple[Target, Outcome]]:
        try:
            answer: Outcome | Sign = worker.connection.recv()
        except (EOFError, OSError):
            return [self._give_up(worker, waiting, worker.cause_of_death())]
        if answer is Sign.OVERTIME:
            return [self._give_up(worker, waiting, f"it took longer than {_time_limit()}")]
        worker.silence.end()
        return [] if answer is Sign.WORKING else [(worker.batch.popleft(), answer)]

    def _give_up(
        self, worker: _Worker, waiting: deque[Target], cause: str
    ) -> tuple[Target, Outcome]:
        culprit = worker.batch.popleft()
        waiting.extendleft(reversed(worker.batch))
        self._dismiss(worker)
        return culprit, Outcome.failure(culprit.path, cause, "the other files were still checked")

    def _dismiss(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        worker.stop()
