"""The limit on time for one file. It counts a worker's own work, and not the clock on the wall."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import Enum

SECONDS_PER_TICK = 0.5
# A worker that gets less of a processor than this, for the length of the limit, hangs.
_LEAST_SHARE = 0.01


class Sign(Enum):
    """What a worker says between its outcomes."""

    WORKING = 1
    OVERTIME = 2


class Meter:
    """In the worker: a thread that tells the pool of the processor time that a file is taking."""

    def __init__(self, send: Callable[[object], None], limit: float) -> None:
        self._send = send
        self._limit = limit
        self._lock = threading.Lock()
        self._started: float | None = None
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def measuring(self) -> Iterator[None]:
        """Signs are sent only within this, so they never cross an outcome in the pipe."""
        self._started = time.process_time()
        try:
            yield
        finally:
            with self._lock:
                self._started = None

    def _watch(self) -> None:
        told = 0.0
        while True:
            time.sleep(SECONDS_PER_TICK)
            with self._lock, suppress(OSError):
                now = time.process_time()
                if self._started is not None and now - told > self._limit * _LEAST_SHARE:
                    told = now
                    self._send(Sign.OVERTIME if now - self._started > self._limit else Sign.WORKING)


class Silence:
    """In the pool: how long a worker has said nothing, for it may be asleep, stuck or stopped."""

    def __init__(self) -> None:
        self.end()

    def end(self) -> None:
        self._seconds, self._last_look = 0.0, time.monotonic()

    def seconds(self) -> float:
        """Ask at each tick. A longer gap means that the pool itself was stopped, as by Ctrl-Z."""
        now = time.monotonic()
        self._seconds += min(now - self._last_look, 2 * SECONDS_PER_TICK)
        self._last_look = now
        return self._seconds
