"""Answers recursive questions once each, to a fixed point, on a stack of bounded depth."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

Question = tuple[Callable[..., Any], tuple[Any, ...]]  # a function and its arguments

_MAX_DEPTH = 50
_MAX_ROUNDS = 20  # Only a question whose answer can shrink again needs this.


class _TooDeep(BaseException):
    """Unwinds Python's stack. The questions on it are taken up again, the innermost first."""


class _Attempt:
    """A question whose answer is not final: it is being worked out, or lies on such a cycle."""

    question: Question
    answer: Any
    position: int
    earliest: int  # the position of the first attempt that it relies on
    was_read = is_unsettled = False
    round, reads = 1, 0


class Solver:
    """Finds fixed points: each strongly connected set of questions is redone until it holds."""

    def __init__(self) -> None:
        self.answers: dict[Question, Any] = {}
        # What each answer rests on, as bits that its subquestions have added with `note`.
        self.reads: dict[Question, int] = {}
        self._distinct_reads: dict[int, int] = {}  # They are long, and many are equal.
        self.all_reads = 0  # of the outermost questions
        self._attempts: dict[Question, _Attempt] = {}  # in the order of their positions
        self._running: list[_Attempt] = []
        self._guesses: dict[Question, Any] = {}  # from the last round
        self._depth = 0

    def answer(self, question: Question, start: Any) -> Any:
        """For a question that has no final answer yet."""
        attempts, running = self._attempts, self._running
        if attempt := attempts.get(question):
            attempt.was_read = True
            asker = running[-1]
            asker.earliest = min(asker.earliest, attempt.position)
            return attempt.answer
        attempt = _Attempt()
        attempt.question = question
        attempt.answer = self._guesses.pop(question, start) if self._guesses else start
        attempt.position = attempt.earliest = len(attempts)
        attempts[question] = attempt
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
                self._attempts, self._running, self._guesses = {}, [], {}
        return attempt.answer

    def note(self, reads: int) -> None:
        if self._running:
            self._running[-1].reads |= reads
        else:
            self.all_reads |= reads

    def _work_out(self, attempt: _Attempt) -> None:
        function, arguments = attempt.question
        self._depth += 1
        try:
            answer = function(*arguments)
            is_last = len(self._attempts) == attempt.position + 1
            if attempt.was_read or attempt.earliest < attempt.position or not is_last:
                while not self._accept(attempt, answer):
                    answer = function(*arguments)
            else:  # It lies on no cycle, as most do.
                self._running.pop()
                self._attempts.popitem()
                self.answers[attempt.question] = attempt.answer = answer
                if attempt.reads:
                    self.reads[attempt.question] = self._shared(attempt.reads)
        except Exception:
            del self._running[self._running.index(attempt) :]
            self._withdraw(attempt.position)
            raise
        finally:
            self._depth -= 1

    def _accept(self, attempt: _Attempt, answer: Any) -> bool:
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
            self._guesses.update(self._withdraw(attempt.position + 1))
            attempt.was_read = attempt.is_unsettled = False
            attempt.round += 1
            return False
        self._running.pop()
        reads = self._shared(attempt.reads)
        for question, final in self._withdraw(attempt.position):
            self.answers[question], self.reads[question] = final, reads
        return True

    def _shared(self, reads: int) -> int:
        return self._distinct_reads.setdefault(reads, reads)

    def _withdraw(self, position: int) -> list[tuple[Question, Any]]:
        withdrawn = []
        while len(self._attempts) > position:
            question, attempt = self._attempts.popitem()
            withdrawn.append((question, attempt.answer))
        return withdrawn
