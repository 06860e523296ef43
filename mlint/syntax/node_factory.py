"""Makes libcst nodes without their validation, which takes most of a constructor's time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import MISSING, fields
from typing import Any

from mlint.syntax import cst
from mlint.syntax.trees import LAYOUT


class _Factory:
    """`make.Name("x")` is `cst.Name("x")`, except that it raises when asked for its layout."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        setattr(self, name, maker := _maker(getattr(cst, name)))
        return maker


def _maker(cls: Any) -> Callable[..., Any]:
    """Written out as `dataclasses` does it: a loop over the fields would triple the cost."""
    scope = {"_new": object.__new__, "_set": object.__setattr__, "_kind": cls}
    is_frozen = cls.__dataclass_params__.frozen
    store = "_set(_node, '{0}', {0})" if is_frozen else "_node.{0} = {0}"
    parameters, lines = [], []
    for field in (each for each in fields(cls) if not LAYOUT.fullmatch(each.name)):
        default = field.default_factory() if field.default_factory is not MISSING else field.default
        scope[f"_{field.name}"] = default
        parameters.append(field.name if default is MISSING else f"{field.name}=_{field.name}")
        lines.append(store.format(field.name))
    body = "; ".join(["_node = _new(_kind)", *lines, "return _node"])
    exec(f"def make({', '.join(parameters)}): {body}", scope)
    maker: Callable[..., Any] = scope["make"]
    return maker


make: Any = _Factory()
