"""What the analysis has learned while checking one file, and the questions that fill it.

Each check starts afresh, so a file's findings never depend on which files were checked before it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import wraps
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

if TYPE_CHECKING:
    from mlint.semantic.flow import Step
    from mlint.semantic.scopes import Scope
    from mlint.semantic.workspace import Workspace
    from mlint.syntax import cst
    from mlint.syntax.outline import Outline

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Question = tuple[Callable[..., Any], tuple[Any, ...]]  # a function and its arguments

# How libcst trees are made: drafted or parsed one definition at a time, or a file as a whole.
Trees = Literal["drafted", "parsed", "whole"]

_MAX_DEPTH = 50
_MAX_ROUNDS = 20  # Only a question whose answer can shrink again needs this.
_UNASKED = object()
_current: ContextVar[Memo] = ContextVar("memo")


class _TooDeep(BaseException):
    """Unwinds Python's stack. The questions on it are taken up again, the innermost first."""


class _Attempt:
    """A question whose answer is not final: it is being worked out, or lies on such a cycle."""

    __slots__ = ("answer", "earliest", "is_unsettled", "position", "question", "round", "was_read")

    def __init__(self, question: _Question, position: int, guess: Any) -> None:
        self.question, self.answer = question, guess
        self.position = self.earliest = position  # of the first attempt that it relies on
        self.was_read = self.is_unsettled = False
        self.round = 1


class Solver:
    """Finds fixed points: each strongly connected set of questions is redone until it holds."""

    def __init__(self) -> None:
        self.answers: dict[_Question, Any] = {}
        self._attempts: dict[_Question, _Attempt] = {}  # in the order of their positions
        self._running: list[_Attempt] = []
        self._guesses: dict[_Question, Any] = {}  # from the last round
        self._depth = 0

    def answer(self, question: _Question, start: Any) -> Any:
        """For a question that has no final answer yet."""
        if attempt := self._attempts.get(question):
            attempt.was_read = True
            asker = self._running[-1]
            asker.earliest = min(asker.earliest, attempt.position)
            return attempt.answer
        guess = self._guesses.pop(question, start) if self._guesses else start
        self._attempts[question] = attempt = _Attempt(question, len(self._attempts), guess)
        self._running.append(attempt)
        if self._depth >= _MAX_DEPTH:
            raise _TooDeep
        if self._depth:
            self._work_out(attempt)
            return attempt.answer
        try:
            while self._running:
                with suppress(_TooDeep):
                    self._work_out(self._running[-1])
        finally:
            self._attempts, self._running, self._guesses = {}, [], {}
        return attempt.answer

    def _work_out(self, attempt: _Attempt) -> None:
        function, arguments = attempt.question
        self._depth += 1
        try:
            while not self._accept(attempt, function(*arguments)):
                pass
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
            asker.is_unsettled |= attempt.is_unsettled
            return True
        if attempt.is_unsettled and attempt.round < _MAX_ROUNDS:
            self._guesses.update(self._withdraw(attempt.position + 1))
            attempt.was_read = attempt.is_unsettled = False
            attempt.round += 1
            return False
        self._running.pop()
        self.answers.update(self._withdraw(attempt.position))
        return True

    def _withdraw(self, position: int) -> list[tuple[_Question, Any]]:
        withdrawn = []
        while len(self._attempts) > position:
            question, attempt = self._attempts.popitem()
            withdrawn.append((question, attempt.answer))
        return withdrawn


class Memo(Solver):
    def __init__(
        self,
        outline: Outline,
        workspace: Workspace,
        torch_version: tuple[int, ...] | None = None,
        selects: bool = True,
        trees: Trees = "parsed",
    ) -> None:
        super().__init__()
        self.outline = outline
        self.torch_version = torch_version
        self.selects = selects  # If not, every site matches everywhere.
        self.trees = trees
        self.dependencies: dict[str, str] = {}
        self.parents: dict[cst.CSTNode, cst.CSTNode] = {}
        self.steps: dict[cst.CSTNode, Step] = {}
        self.renamed: dict[cst.Name, str] = {}  # variables of comprehensions, lambdas and classes
        self.scopes: list[Scope] = []  # the outermost ones that have been made
        self.interned: dict[tuple[Any, ...], Any] = {}
        self._workspace = workspace
        self._outlines: dict[str, Outline | None] = {outline.path: outline}

    @contextmanager
    def activated(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)
            self.answers.clear()
            for outline in filter(None, self._outlines.values()):
                outline.forget_indexes()

    def stamp(self, path: str) -> str:
        self.dependencies[path] = stamp = self._workspace.stamp(path)
        return stamp

    def read(self, path: str) -> Outline | None:
        if path not in self._outlines:
            self._outlines[path] = self._workspace.outline(path) if self.stamp(path) else None
        return self._outlines[path]


def memo() -> Memo:
    return _current.get()


def query(start: object = None) -> Callable[[_Function], _Function]:
    """Make a recursive function of hashable, positional arguments safe on any input.

    Each question is answered once. One that needs its own answer is given `start`, and its cycle
    is worked out again until no answer changes. So begin from the least answer, such as an empty
    set, and let more input never give less: then the order of asking makes no difference. A chain
    of questions may be any length. The function may run twice, so it must have no side effects.
    """

    def decorate(function: _Function) -> _Function:
        @wraps(function)
        def ask(*arguments: Any) -> Any:
            known, question = _current.get(), (function, arguments)
            answer = known.answers.get(question, _UNASKED)
            return known.answer(question, start) if answer is _UNASKED else answer

        return cast("_Function", ask)

    return decorate
