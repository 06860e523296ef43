"""A progress bar that appears only once a run has become long."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BEFORE_SHOWN = 1.0
_SECONDS_BETWEEN_FRAMES = 0.1


class ProgressBar:
    def __init__(self, *, enabled: bool, color: bool) -> None:
        self._next_frame = time.monotonic() + _SECONDS_BEFORE_SHOWN if enabled else float("inf")
        self._color = color
        self._bar: Progress | None = None

    def update(self, done: int, total: int) -> None:
        if done == total:
            self.close()
        elif time.monotonic() >= self._next_frame:
            self._next_frame = time.monotonic() + _SECONDS_BETWEEN_FRAMES
            self._bar = self._bar or self._start()
            self._bar.update(self._bar.task_ids[0], completed=done, total=total, refresh=True)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def _start(self) -> Progress:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress

        console = Console(stderr=True, color_system="auto" if self._color else None)
        # No refresh thread: a process that has threads cannot safely fork a new worker.
        bar = Progress(
            "Checking",
            BarColumn(),
            MofNCompleteColumn(),
            console=console,
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        bar.add_task("", total=None)
        bar.start()
        return bar
