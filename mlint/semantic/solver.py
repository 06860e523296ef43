"""Answers recursive questions once each, to a fixed point, on a stack of bounded depth."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import Any

_Answers = dict[tuple[Any, ...], Any]  # of one function by its arguments, with its attempts

_MAX_DEPTH = 50
_MAX_ROUNDS = 20  # Only a question whose answer can shrink again needs this.


class _TooDeep(BaseException):
    """Unwinds Python's stack. The questions on it are taken up again, the innermost first."""


class Attempt:
    """A question whose answer is not final: it is being worked out, or lies on such a cycle."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    table: _Answers
    answer: Any
    position: int
    earliest: int  # the position of the first attempt that it relies on
    was_read: bool
    reads: int  # what it rests on, as bits that its subquestions have added with `note`
    is_unsettled = False
    round = 1


UNASKED = object()


class Solver:
    """Finds fixed points: each strongly connected set of questions is redone until it holds."""

    def __init__(self, keeps_reads: bool = False) -> None:
        """With `keeps_reads`, a table has each final answer in a pair with its reads."""
        self.answers: dict[Callable[..., Any], _Answers] = defaultdict(dict)
        self.all_reads = 0  # of the outermost questions
        self._keeps_reads = keeps_reads
        self._distinct_reads: dict[int, int] = {}  # They are long, and many are equal.
        self._attempts: list[Attempt] = []  # by their positions
        self._running: list[Attempt] = []
        self._guesses: dict[object, Any] = {}  # from the last round
        self._depth = 0

    def guess(self, attempt: Attempt) -> Any:
        """The answer so far, for a question that is asked again before it is settled."""
        attempt.was_read = True
        asker = self._running[-1]
        asker.earliest = min(asker.earliest, attempt.position)
        return attempt.answer

    def answer(
        self, function: Callable[..., Any], arguments: tuple[Any, ...], table: _Answers, start: Any
    ) -> Any:
        """For a question that is not in its table."""
        attempts, running = self._attempts, self._running
        table[arguments] = attempt = Attempt()
        attempt.function, attempt.arguments, attempt.table = function, arguments, table
        attempt.answer = self._guesses.pop((function, arguments), start) if self._guesses else start
        attempt.position = attempt.earliest = len(attempts)
        attempt.was_read, attempt.reads = False, 0
        attempts.append(attempt)
        running.append(attempt)
        if self._depth >= _MAX_DEPTH:
            raise _TooDeep
        if self._depth:
            self._work_out(attempt)
            return attempt.answer
        try:
            while running:
                try:  # noqa: SIM105
                    self._work_out(running[-1])
                except _TooDeep:
                    pass
        finally:
            if attempts or self._guesses:
                self._withdraw(0)
                self._running, self._guesses = [], {}
        return attempt.answer

    def note(self, reads: int) -> None:
        if not self._running:
            self.all_reads |= reads
        elif (asker := self._running[-1]).reads is not reads:
            asker.reads = asker.reads | reads if asker.reads else reads

    def _work_out(self, attempt: Attempt) -> None:
        function, arguments = attempt.function, attempt.arguments
        self._depth += 1
        try:
            answer = function(*arguments)
            is_last = self._attempts[-1] is attempt
            if attempt.was_read or attempt.earliest < attempt.position or not is_last:
                while not self._accept(attempt, answer):
                    answer = function(*arguments)
            else:  # It lies on no cycle, as most do.
                self._running.pop()
                self._attempts.pop()
                attempt.answer = answer
                self._settle(attempt, attempt.reads)
        except Exception:
            del self._running[self._running.index(attempt) :]
            self._withdraw(attempt.position)
            raise
        finally:
            self._depth -= 1

    def _accept(self, attempt: Attempt, answer: Any) -> bool:
        """False if the cycle that starts at `attempt` has to go round again."""
        if attempt.was_read and answer != attempt.answer:
            attempt.is_unsettled = True
        attempt.answer = answer
        if attempt.earliest < attempt.position:
            self._running.pop()
            asker = self._running[-1]
            asker.earliest = min(asker.earliest, attempt.earliest)
            asker.reads |= attempt.reads
            asker.is_unsettled |= attempt.is_unsettled
            return True
        if attempt.is_unsettled and attempt.round < _MAX_ROUNDS:
            for each in self._withdraw(attempt.position + 1):
                self._guesses[each.function, each.arguments] = each.answer
            attempt.was_read = attempt.is_unsettled = False
            attempt.round += 1
            return False
        self._running.pop()
        for each in self._withdraw(attempt.position):
            self._settle(each, attempt.reads)
        return True

    def _settle(self, attempt: Attempt, reads: int) -> None:
        entry = attempt.answer
        if self._keeps_reads:
            entry = entry, self._distinct_reads.setdefault(reads, reads)
        attempt.table[attempt.arguments] = entry

    def _withdraw(self, position: int) -> list[Attempt]:
        withdrawn = self._attempts[position:]
        del self._attempts[position:]
        for each in withdrawn:
            del each.table[each.arguments]
        return withdrawn
