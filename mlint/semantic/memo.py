"""What the analysis has learned while checking one file, and the questions that fill it.

Each check starts afresh, so a file's findings never depend on which files were checked before it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    from mlint.semantic.flow import Step
    from mlint.semantic.workspace import Workspace
    from mlint.syntax import cst
    from mlint.syntax.outline import Function, Outline

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Question = tuple[Callable[..., Any], tuple[Any, ...]]  # a function and its arguments

_MAX_DEPTH = 40
_UNASKED = object()
_current: ContextVar[Memo] = ContextVar("project")


class _TooDeep(BaseException):
    """Unwinds the stack so that a question can be answered from the bottom of it."""

    def __init__(self, question: _Question, on_cycle: Any) -> None:
        self.asked = question, on_cycle
        # They stay open meanwhile, so that a cycle ends where it would on an endless stack.
        self.interrupted: list[_Question] = []


class Memo:
    def __init__(
        self, outline: Outline, workspace: Workspace, torch_version: tuple[int, ...] | None
    ) -> None:
        self.outline = outline
        self.torch_version = torch_version
        self.dependencies: dict[str, str] = {}
        self.parents: dict[cst.CSTNode, cst.CSTNode] = {}
        self.steps: dict[cst.CSTNode, Step] = {}
        self.renamed: dict[cst.Name, str] = {}  # variables of comprehensions, lambdas and classes
        self.words: dict[Function, set[str]] = {}
        self._workspace = workspace
        self._outlines: dict[str, Outline | None] = {outline.path: outline}
        self.answers: dict[_Question, Any] = {}
        self._depth = 0

    @contextmanager
    def activated(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)
            self.answers.clear()

    def stamp(self, path: str) -> str:
        self.dependencies[path] = stamp = self._workspace.stamp(path)
        return stamp

    def read(self, path: str) -> Outline | None:
        if path not in self._outlines:
            self._outlines[path] = self._workspace.outline(path) if self.stamp(path) else None
        return self._outlines[path]

    def answer(self, question: _Question, on_cycle: Any) -> Any:
        """For a question that has not been asked before."""
        if self._depth >= _MAX_DEPTH:
            raise _TooDeep(question, on_cycle)
        if self._depth:
            return self._work_out(question, on_cycle)
        try:
            return self._work_out(question, on_cycle)
        except _TooDeep as deeper:
            pending = [_TooDeep(question, on_cycle), deeper.with_traceback(None)]
        try:
            while pending:
                try:
                    self._work_out(*pending[-1].asked)
                    self._forget(pending.pop().interrupted)
                except _TooDeep as deeper:
                    pending.append(deeper.with_traceback(None))
        finally:
            for unanswered in pending:
                self._forget(unanswered.interrupted)
        return self.answers[question]

    def _forget(self, questions: list[_Question]) -> None:
        for question in questions:
            del self.answers[question]

    def _work_out(self, question: _Question, on_cycle: Any) -> Any:
        self.answers[question] = on_cycle
        self._depth += 1
        try:
            self.answers[question] = answer = question[0](*question[1])
        except _TooDeep as deeper:
            deeper.interrupted.append(question)
            raise
        except BaseException:
            del self.answers[question]
            raise
        finally:
            self._depth -= 1
        return answer


def memo() -> Memo:
    return _current.get()


def query(on_cycle: object = None) -> Callable[[_Function], _Function]:
    """Make a recursive function of hashable, positional arguments safe on any input.

    Each question is answered once. One that needs its own answer gets `on_cycle`. A chain of
    questions may be any length, for it is worked off in pieces rather than on the stack; a piece
    can run twice, so the function must have no side effects.
    """

    def decorate(function: _Function) -> _Function:
        @wraps(function)
        def ask(*arguments: Any) -> Any:
            project, question = _current.get(), (function, arguments)
            answer = project.answers.get(question, _UNASKED)
            return project.answer(question, on_cycle) if answer is _UNASKED else answer

        return cast("_Function", ask)

    return decorate
