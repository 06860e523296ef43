"""`functools.singledispatch` on the exact class, at a third of its cost."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_Result = TypeVar("_Result")
_Function = TypeVar("_Function", bound=Callable[..., Any])


class by_class(Generic[_Result]):
    def __init__(self, default: Callable[..., _Result]) -> None:
        self._default = default
        self._cases: dict[type, Callable[..., _Result]] = {}

    def __call__(self, *arguments: Any) -> _Result:
        return self._cases.get(type(arguments[0]), self._default)(*arguments)

    def register(self, cls: type) -> Callable[[_Function], _Function]:
        def add(function: _Function) -> _Function:
            self._cases[cls] = function
            return function

        return add
