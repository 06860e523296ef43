"""What shows that shared memory matters to someone else. It makes a finding an error."""

from __future__ import annotations

from typing import NamedTuple

from mlint.domains.memory.aliases import aliases, arguments_for
from mlint.domains.memory.arrays import may_have_dtype
from mlint.domains.memory.mentions import later_use
from mlint.domains.memory.owners import Alias
from mlint.domains.memory.writes import refills
from mlint.semantic.definitions import owner_of
from mlint.semantic.flow import can_follow
from mlint.semantic.memo import memo, query
from mlint.semantic.scopes import scope_of, scopes_with
from mlint.syntax import cst
from mlint.syntax.outline import Outline
from mlint.values.calls import method_name
from mlint.values.classes import attribute_reads
from mlint.values.inference import infer
from mlint.values.model import ALONE
from mlint.values.names import called, self_attribute

_MAX_CALLERS_DEEP = 4
_HANGING_TORCH = ((1, 9), (1, 10))
_EXIT_HANG_FIXED_IN = (1, 11)


class Witness(NamedTuple):
    """A related place."""

    node: cst.CSTNode
    note: str


def other_user(alias: Alias, event: cst.CSTNode, must_write: bool = False) -> Witness | None:
    """Who is seen to have the original after `event`: here, or in a caller in this file."""
    pending = [(alias, event, 0)]
    for original, node, depth in pending:
        if found := _writer(original, node) if must_write else _user(original, node):
            return found
        if depth < _MAX_CALLERS_DEEP and len(pending) < 64:
            pending += ((*given, depth + 1) for given in _given_for(original, alias))
    return None


def _user(alias: Alias, event: cst.CSTNode) -> Witness | None:
    origin = alias.origin
    if alias.is_mapped or alias.is_frame or alias.is_global:
        kind = "a mapped file" if alias.is_mapped else "a frame" if alias.is_frame else "a global"
        return Witness(alias.culprit, f"it is the memory of {kind}")
    if use := later_use(alias, event):
        return Witness(use, "the same memory is used again here")
    if (name := self_attribute(origin)) and (cls := owner_of(scope_of(origin))):
        # Any method but the constructor can run again.
        reads = (each for each in attribute_reads(cls, name) if scope_of(each).name != "__init__")
        return next((Witness(each, "the object uses it again here") for each in reads), None)
    return None


def _writer(alias: Alias, event: cst.CSTNode) -> Witness | None:
    scopes = [scope_of(event)]
    if (name := self_attribute(alias.origin)) and (cls := owner_of(scopes[0])):
        scopes += (scope_of(each) for each in attribute_reads(cls, name))
    for scope in dict.fromkeys(scopes):
        for write in refills(scope).get(alias.memory, ()):
            if can_follow(write, event) if scope is scopes[0] else scope.name != "__init__":
                return Witness(write, "the array is written here")
    return None


def _given_for(alias: Alias, first: Alias) -> list[tuple[Alias, cst.Call]]:
    """What each call in this file passes for it, unless its dtype forces a copy."""
    return [
        (original if alias.is_whole else original._replace(is_whole=False), call)
        for given, call in (arguments_for(alias.parameter) if alias.parameter else ())
        if not first.dtype or any(may_have_dtype(each, first.dtype) for each in infer(given, ALONE))
        for original in aliases(given, first.original_form)
    ]


def can_hang_at_exit() -> bool:
    return (memo().torch_version or ()) < _EXIT_HANG_FIXED_IN


def uses_hanging_torch() -> bool:
    return (memo().torch_version or ())[:2] in _HANGING_TORCH


@query()
def onnx_export(outline: Outline) -> Witness | None:
    for scope in (each for word in ("export", "to_onnx") for each in scopes_with(outline, word)):
        for call in scope.calls:
            if called(call) == "torch.onnx.export" or method_name(call) == "to_onnx":
                return Witness(call, "a model is exported to ONNX here")
    return None
