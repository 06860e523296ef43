"""What the analysis has learned while checking one file, and the questions that fill it.

What is kept between files depends on outlines alone, so a file's findings never depend on which
files were checked before it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar, cast

from mlint.semantic.solver import UNASKED, Attempt, Solver

if TYPE_CHECKING:
    from mlint.semantic.flow import Step
    from mlint.semantic.index import Index
    from mlint.semantic.scopes import Scope
    from mlint.syntax import cst
    from mlint.syntax.outline import Outline

_Function = TypeVar("_Function", bound=Callable[..., Any])

# How libcst trees are made: drafted or parsed one definition at a time, or a file as a whole.
Trees = Literal["drafted", "parsed", "whole"]

_current: ContextVar[Memo] = ContextVar("memo")


class Links(NamedTuple):
    """What a libcst node has no room for."""

    parents: dict[cst.CSTNode, cst.CSTNode]
    steps: dict[cst.CSTNode, Step]
    renamed: dict[cst.Name, str]  # variables of comprehensions, lambdas and classes


class Memo(Solver):
    def __init__(
        self,
        outline: Outline,
        index: Index,
        torch_version: tuple[int, ...] | None = None,
        selects: bool = True,
        trees: Trees = "parsed",
    ) -> None:
        super().__init__()
        self.outline = outline
        self.torch_version = torch_version
        self.selects = selects  # If not, every site matches everywhere.
        self.trees = trees
        self.index = index
        self.parents, self.steps, self.renamed = self.links = Links({}, {}, {})
        self.scopes: list[Scope] = []  # the outermost ones that have been made
        self.interned: dict[tuple[Any, ...], Any] = {}

    def adopt(self, scope: Scope) -> Scope:
        """Make an outermost scope known. One that is kept for later files has links of its own."""
        self.scopes.append(scope)
        if scope.links is not self.links:
            self.parents.update(scope.links.parents)
            self.steps.update(scope.links.steps)
            self.renamed.update(scope.links.renamed)
        return scope

    @contextmanager
    def activated(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)
            self.answers.clear()
            self.interned.clear()
            for scope in self.scopes:
                if scope.links is self.links:
                    scope.take_apart()


memo: Callable[[], Memo] = _current.get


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
            known = memo()
            table = known.answers[function]
            answer = table.get(arguments, UNASKED)
            if answer is UNASKED:
                return known.answer(function, arguments, table, start)
            return known.guess(answer) if type(answer) is Attempt else answer

        return cast("_Function", ask)

    return decorate


def remembered(function: _Function) -> _Function:
    """A cheaper `query`, for a function that never leads back to itself or to `infer`."""

    @wraps(function)
    def ask(*arguments: Any) -> Any:
        table = memo().answers[function]
        answer = table.get(arguments, UNASKED)
        if answer is UNASKED:
            answer = table[arguments] = function(*arguments)
        return answer

    @wraps(function)
    def ask_of_one(argument: Any) -> Any:
        table = memo().answers[function]
        answer = table.get(argument, UNASKED)
        if answer is UNASKED:
            answer = table[argument] = function(argument)
        return answer

    return cast("_Function", ask_of_one if function.__code__.co_argcount == 1 else ask)


def lasting_query(start: object = None) -> Callable[[_Function], _Function]:
    """A query that asks only of outlines and other such queries. Its answers serve many files."""

    def decorate(function: _Function) -> _Function:
        @wraps(function)
        def ask(*arguments: Any) -> Any:
            index = memo().index
            table = index.answers[function]
            entry = table.get(arguments, UNASKED)
            if entry is UNASKED:
                index.answer(function, arguments, table, start)
                entry = table[arguments]
                if type(entry) is Attempt:
                    return entry.answer
            elif type(entry) is Attempt:
                return index.guess(entry)
            answer, reads = entry
            if reads:
                index.note(reads)
            return answer

        return cast("_Function", ask)

    return decorate
