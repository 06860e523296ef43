"""A Parameter or buffer lies in memory that NumPy owns, which can hang old torch at exit.

Nobody else is known to hold the array, so no values are at risk. But on torch 1.9.1 to 1.10.2, a
process that has exported such a model to ONNX hangs when it exits. `array.copy()` and `astype` do
not cure that. torch 1.11 does, so where `torch-version` is 1.11 or newer this is the opt-in ML305.

Store `.clone()`, or use `torch.tensor(array)`. The fix is safe when the array is made on the spot
and nothing else reads it.

Reported in microsoft/hummingbird#556.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.memory.aliases import Owner, aliases
from mlint.domains.memory.operations import TENSOR, Form
from mlint.domains.memory.sites import KEEPS_CONVERSION
from mlint.domains.memory.stores import Risk, Stored, clone_fix, made_at, stored_aliases
from mlint.toolkit import (
    Report,
    Scope,
    called,
    can_follow,
    cst,
    is_inside,
    is_target,
    parent,
    quote,
    rule,
    scope_of,
)


@rule("ML302", "numpy-backed-parameter", on=KEEPS_CONVERSION, fixes="mixed")
def check(scope: Scope) -> Iterator[Report]:
    for stored in stored_aliases(scope):
        if stored.risk is Risk.EXIT_HANG:
            lies = "lies" if stored.alias.is_certain else "may lie"
            yield Report(
                stored.sink.node,
                f"this Parameter or buffer {lies} in the NumPy memory of {quote(stored.culprit)}, "
                "so on torch 1.9.1 to 1.10.2 the process can hang at exit after an ONNX export",
                "store a `.clone()`, or set torch-version to 1.11 or newer",
                related=made_at(stored),
                fix=clone_fix(stored, safe=_is_sole_user(stored, scope)),
            )


def _is_sole_user(stored: Stored, scope: Scope) -> bool:
    """Whether nothing can tell a clone from the original: no variable still leads to the array."""
    sink, found = stored.sink, aliases(stored.sink.value, TENSOR)
    if not scope.is_function or any(alias.owner is not Owner.PRIVATE for alias in found):
        return False
    if not all(alias.is_whole or not alias.holder for alias in found):
        return False
    roots = {alias.root for alias in found}
    uses = [
        name
        for inner in scope.with_inner()
        for name in inner.all(cst.Name)
        if not is_target(name)
        and not is_inside(name, sink.value)
        and any(alias.root in roots for form in Form for alias in aliases(name, form))
    ]
    return not any(_may_outlive(use, sink.node, scope) for use in uses)


def _may_outlive(use: cst.Name, sink: cst.CSTNode, scope: Scope) -> bool:
    """A use after the store can see its writes; an earlier one may have handed the array on."""
    if scope_of(use) is not scope or can_follow(use, sink, same_pass=True):
        return True
    outer = parent(use)
    call = parent(outer) if isinstance(outer, cst.Arg) else None
    if call:
        return not called(call).startswith(("torch.", "numpy.", "len"))
    return not isinstance(
        outer, cst.Attribute | cst.Subscript | cst.BinaryOperation | cst.AugAssign
    )
