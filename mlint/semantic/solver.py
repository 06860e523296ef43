"""Answers recursive questions once each, to a fixed point, on a stack of bounded depth."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import Any

_Answers = dict[tuple[Any, ...], Any]  # of one function by its arguments, with its attempts

_MAX_DEPTH = 50
_MAX_ROUNDS = 20  # Only a question whose answer can shrink again needs this.

UNASKED = object()


class _TooDeep(BaseException):
    """Unwinds Python's stack. The questions on it are taken up again, the innermost first."""


class Attempt:
    """A question whose answer is not final: it is being worked out, or lies on such a cycle."""

    # A function, its arguments, its table, and the answer to start from.
    question: tuple[Callable[..., Any], tuple[Any, ...], _Answers, Any]
    position: int  # in the order of asking
    reads = 0  # what it rests on, as bits that its subquestions have added with `note`
    # Most lie on no cycle, and never set the rest.
    earliest: int | None = None  # the position of the first attempt that it relies on
    answer: Any = UNASKED
    was_read = is_unsettled = False
    round = 1

    def rely_on(self, position: int) -> None:
        self.earliest = min(position, self.position if self.earliest is None else self.earliest)

    def withdraw(self) -> None:
        _, arguments, table, _ = self.question
        del table[arguments]


class Solver:
    """Finds fixed points: each strongly connected set of questions is redone until it holds."""

    def __init__(self, keeps_reads: bool = False) -> None:
        """With `keeps_reads`, a table has each final answer in a pair with its reads."""
        self.answers: dict[Callable[..., Any], _Answers] = defaultdict(dict)
        self.all_reads = 0  # of the outermost questions
        self._keeps_reads = keeps_reads
        self._distinct_reads: dict[int, int] = {}  # They are long, and many are equal.
        self._asked = 0
        self._running: list[Attempt] = []
        self._waiting: list[Attempt] = []  # worked out, for the rest of their cycle
        self._guesses: dict[object, Any] = {}  # from the last round
        self._most_running = _MAX_DEPTH  # that Python's stack has room for

    def guess(self, attempt: Attempt) -> Any:
        """The answer so far, for a question that is asked again before it is settled."""
        if attempt.answer is UNASKED:
            function, arguments, _, start = attempt.question
            attempt.answer = self._guesses.pop((function, arguments), start)
        attempt.was_read = True
        self._running[-1].rely_on(attempt.position)
        return attempt.answer

    def answer(
        self, function: Callable[..., Any], arguments: tuple[Any, ...], table: _Answers, start: Any
    ) -> Any:
        """For a question that is not in its table."""
        running = self._running
        table[arguments] = attempt = Attempt()
        attempt.question = function, arguments, table, start
        attempt.position = self._asked = self._asked + 1
        running.append(attempt)
        if len(running) > self._most_running:
            raise _TooDeep
        try:
            answer = function(*arguments)
            if attempt.earliest is not None or attempt.reads:
                return self._conclude(attempt, answer)
        except _TooDeep:
            if attempt is not running[0]:
                raise
            return self._in_pieces(attempt)
        except BaseException:
            self._abandon(attempt)
            raise
        running.pop()
        table[arguments] = (answer, 0) if self._keeps_reads else answer
        return answer

    def note(self, reads: int) -> None:
        if not self._running:
            self.all_reads |= reads
        elif (asker := self._running[-1]).reads is not reads:
            asker.reads = asker.reads | reads if asker.reads else reads

    def forget(self, reads: int) -> None:
        """The answers that rest on any of these. Only between questions."""
        stale = {each for each in self._distinct_reads if each & reads}
        for table in self.answers.values() if stale else ():
            for arguments in [key for key, (_, bits) in table.items() if bits & reads]:
                del table[arguments]
        for each in stale:
            del self._distinct_reads[each]

    def _in_pieces(self, outermost: Attempt) -> Any:
        running = self._running
        try:
            while running:
                attempt, self._most_running = running[-1], len(running) + _MAX_DEPTH - 1
                function, arguments, _, _ = attempt.question
                try:  # noqa: SIM105
                    answer = self._conclude(attempt, function(*arguments))
                except _TooDeep:
                    pass
        finally:
            self._most_running = _MAX_DEPTH
            if running:
                self._abandon(outermost)
        return answer

    def _conclude(self, attempt: Attempt, answer: Any) -> Any:
        """Go round the cycle that starts at `attempt`, if one does, until it holds."""
        function, arguments, _, _ = attempt.question
        while attempt.earliest is not None:
            attempt.is_unsettled |= attempt.was_read and answer != attempt.answer
            attempt.answer = answer
            if attempt.earliest < attempt.position:
                self._waiting.append(self._running.pop())
                asker = self._running[-1]
                asker.rely_on(attempt.earliest)
                asker.reads |= attempt.reads
                asker.is_unsettled |= attempt.is_unsettled
                return answer
            if not attempt.is_unsettled or attempt.round >= _MAX_ROUNDS:
                for each in self._waiting_for(attempt):
                    self._settle(each, each.answer, attempt.reads)
                break
            for each in self._waiting_for(attempt):
                self._guesses[each.question[:2]] = each.answer
                each.withdraw()
            attempt.was_read = attempt.is_unsettled = False
            attempt.round += 1
            answer = function(*arguments)
        self._settle(self._running.pop(), answer, attempt.reads)
        if not self._running:
            self._guesses.clear()
        return answer

    def _settle(self, attempt: Attempt, answer: Any, reads: int) -> None:
        _, arguments, table, _ = attempt.question
        if self._keeps_reads:
            answer = answer, self._distinct_reads.setdefault(reads, reads)
        table[arguments] = answer

    def _waiting_for(self, attempt: Attempt) -> list[Attempt]:
        """Takes those that were asked after it."""
        taken = []
        while self._waiting and self._waiting[-1].position > attempt.position:
            taken.append(self._waiting.pop())
        return taken

    def _abandon(self, attempt: Attempt) -> None:
        """Forget it, and all that was not settled on the way from it."""
        depth = self._running.index(attempt)
        for each in (*self._running[depth:], *self._waiting_for(attempt)):
            each.withdraw()
        del self._running[depth:]
        if not self._running:
            self._guesses.clear()
