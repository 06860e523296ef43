"""Which way to go at the tests whose outcome cannot be known."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from mlint.syntax import cst

Turns = dict["cst.CSTNode", bool]
_Turn = tuple["cst.CSTNode", bool]

_MAX_PATHS = 48
_MAX_COMBINED_PATHS = 12


class Explorer:
    """Yields paths until every test has gone both ways, which takes few: not every combination."""

    def __init__(self) -> None:
        self.tries_combinations = False
        self._taken: set[_Turn] = set()
        self._fatal: set[_Turn] = set()
        self._forks: deque[tuple[Turns, int, _Turn]] = deque()

    def paths(self) -> Iterator[Turns]:
        """The start of each path. `choose` extends it while it is traced."""
        yield {}
        passed_over = []
        count = 1
        while self._forks and count < _MAX_PATHS:
            fork = self._forks.popleft()
            if fork[2] in self._taken:
                passed_over.append(fork)
            else:
                count += 1
                yield self._start(*fork)
        self._forks += passed_over
        while self._forks and self.tries_combinations and count < _MAX_COMBINED_PATHS:
            count += 1
            yield self._start(*self._forks.popleft())

    def choose(self, path: Turns, test: cst.CSTNode, likely: bool) -> bool:
        if test not in path:
            ways = [way for way in (likely, not likely) if (test, way) not in self._fatal]
            untried = [way for way in ways if (test, way) not in self._taken]
            way = (untried or ways or [likely])[0]
            self._forks.append((path, len(path), (test, not way)))
            self._taken.add((test, way))
            path[test] = way
        return path[test]

    def ended_in_raise(self, path: Turns) -> None:
        """Later paths avoid its last turn, so that they get past a run of argument checks."""
        self._fatal.update(list(path.items())[-1:])

    def _start(self, path: Turns, length: int, turn: _Turn) -> Turns:
        self._taken.add(turn)
        return dict([*list(path.items())[:length], turn])
